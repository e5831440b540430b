//! The command line's words for what can be done about a file that was refused or read with a warning.

use super::model_errors;
use hare_formats::input::error::{ReadError, listed};
use hare_formats::input::notices::Notice;
use hare_formats::input::remedy::{Remedy, TagColumn};

fn words(remedy: &Remedy) -> String {
    match remedy {
        Remedy::NameFormat => "name it with --from".to_owned(),
        Remedy::ChooseFormat { .. } => "choose one with --from".to_owned(),
        Remedy::ReadAs(format) => format!("read the file with --from {format}"),
        Remedy::NameEncoding => "if you know its encoding, name that with --encoding".to_owned(),
        Remedy::NameTextColumn { .. } => "name it with --text-column".to_owned(),
        Remedy::NameTextKey { candidates } => {
            format!("if it is under another key ({}), name that with --text-column", listed(candidates))
        }
        Remedy::NameIdColumn { .. } => "name it with --id-column".to_owned(),
        Remedy::NameSheet { candidates } => format!("choose one of {} with --sheet", listed(candidates)),
        Remedy::SeeAccount => "to list every file with what became of it, pass --account FILE".to_owned(),
        Remedy::NumberRows => "to number the rows and keep these ids as a column, pass --id-column ''".to_owned(),
        Remedy::AddTitle => "to read titles too, pass --with-title".to_owned(),
        Remedy::NameTags => "list the names in order, as in --tag-names O,B-PER,I-PER".to_owned(),
        Remedy::ChooseTagColumns { candidates } => {
            let described = |column: &TagColumn| format!("{} has {}", column.number, listed(&column.labels));
            let columns: Vec<String> = candidates.iter().map(described).collect();
            format!("choose one or more with --tag-columns ({})", columns.join("; "))
        }
        Remedy::NameOffsets => "to say what the offsets count, pass --offsets".to_owned(),
        Remedy::TakeEmptyAsUnlabelled => "if nobody read them, pass --empty-as-unlabelled".to_owned(),
        Remedy::RecogniseScans => "to recognise the text, pass --ocr".to_owned(),
        Remedy::MergeScoresFiles => "join scores files with `hare merge`".to_owned(),
    }
}

/// An error with its causes, and the remedy if it is a reader's or the tagger's and has one.
pub fn explain(error: &anyhow::Error) -> String {
    let worded = |cause| model_errors::reword(cause).unwrap_or_else(|| cause.to_string());
    let message = error.chain().map(worded).collect::<Vec<_>>().join(": ");
    match error.chain().find_map(|cause| cause.downcast_ref::<ReadError>()?.remedy()) {
        Some(remedy) => format!("{message}; {}", words(remedy)),
        None => message,
    }
}

pub fn explain_notice(notice: &Notice) -> String {
    match &notice.remedy {
        Some(Remedy::NameTextColumn { .. }) => format!("{notice}; choose one with --text-column"),
        Some(Remedy::ReadAs(format)) => format!("{notice}; for scores, pass --from {format}"),
        Some(remedy) => format!("{notice}; {}", words(remedy)),
        None => notice.to_string(),
    }
}
