//! What the user can tell a reader that is in doubt, and how the page asks for it.

use strum::VariantArray;

use hare_documents::registry::Reader;
use hare_formats::input::choices::Choices;
use hare_formats::input::counting::Offsets;
use hare_formats::input::encoding;
use hare_formats::input::remedy::{Remedy, TagColumn};
use hare_formats::{Format, ReadOptions};

/// It holds for the files that it was asked about, and for no others.
#[derive(Clone, PartialEq)]
pub enum Choice {
    Format(Format),
    Encoding(String),
    TextColumns(Vec<String>),
    IdColumn(String),
    /// `None` for all of them.
    Sheet(Option<String>),
    WithTitle(bool),
    TagNames(Vec<String>),
    TagColumns(Vec<usize>),
    Offsets(Offsets),
    EmptyIsUnlabelled,
}

impl Choice {
    pub fn apply(&self, options: &mut ReadOptions) {
        match self.clone() {
            Self::Format(format) => options.format = Some(format),
            Self::Encoding(label) => options.encoding = Some(label),
            Self::TextColumns(names) => options.text_columns = names,
            Self::IdColumn(name) => options.id_column = Some(name),
            Self::Sheet(name) => options.sheet = name,
            Self::WithTitle(on) => options.with_title = Some(on),
            Self::TagNames(names) => options.tag_names = names,
            Self::TagColumns(numbers) => options.tag_columns = numbers,
            Self::Offsets(offsets) => options.offsets = Some(offsets),
            Self::EmptyIsUnlabelled => options.empty_is_unlabelled = true,
        }
    }

    /// For the choices that one file can have apart from those beside it.
    pub fn apply_to_file(&self, choices: &mut Choices) {
        match self.clone() {
            Self::Encoding(label) => choices.encoding = Some(label),
            Self::TextColumns(names) => choices.text_columns = names,
            Self::IdColumn(name) => choices.id_column = Some(name),
            // Another sheet has other columns.
            Self::Sheet(name) => *choices = Choices { sheet: name, ..Choices::default() },
            Self::WithTitle(on) => choices.with_title = Some(on),
            _ => {}
        }
    }
}

#[derive(Clone)]
pub struct Answer {
    pub label: String,
    pub choice: Choice,
}

#[derive(Clone)]
pub enum Question {
    /// There is one thing to do.
    Button(Answer),
    Menu {
        label: &'static str,
        answers: Vec<Answer>,
    },
    /// The names of numbered tags, to be typed.
    TagNames,
    /// There is nothing to choose, only something to know.
    Advice(&'static str),
}

fn answer(label: impl Into<String>, choice: Choice) -> Answer {
    Answer { label: label.into(), choice }
}

fn format_name(format: Format) -> String {
    let name = match format {
        Format::Scores => "HARE scores",
        Format::Project => "HARE project",
        Format::Jsonl => "JSON Lines",
        Format::Text => "Plain text",
        Format::Knowtator => "Knowtator",
        Format::HareStandoff => "The original HARE's corpus",
        Format::HareTsv => "The original HARE's predictions",
        Format::Conll => "CoNLL",
        Format::Webanno => "WebAnno TSV",
        Format::Pubtator => "PubTator",
        Format::LabelStudio => "Label Studio",
        Format::HuggingFace => "Hugging Face output",
        Format::Xmi => "UIMA XMI",
        Format::Bioc => "BioC XML",
        other => return Reader::of_format(other).map_or_else(|| other.to_string(), |reader| reader.label.to_owned()),
    };
    name.to_owned()
}

fn formats(candidates: &[Format]) -> Question {
    let answers = candidates.iter().map(|&format| answer(format_name(format), Choice::Format(format)));
    Question::Menu { label: "Format", answers: answers.collect() }
}

fn encodings() -> Question {
    let encoding =
        |(label, used_for): (&str, &str)| answer(format!("{used_for} ({label})"), Choice::Encoding(label.to_owned()));
    Question::Menu { label: "Encoding", answers: encoding::COMMON.map(encoding).into() }
}

fn columns(label: &'static str, names: &[String], choice: fn(String) -> Choice) -> Question {
    Question::Menu { label, answers: names.iter().map(|name| answer(name, choice(name.clone()))).collect() }
}

fn tag_columns(candidates: &[TagColumn]) -> Question {
    const LABELS_SHOWN: usize = 4;
    let mut answers = Vec::new();
    for TagColumn { number, labels } in candidates {
        let examples = labels[..labels.len().min(LABELS_SHOWN)].join(", ");
        answers.push(answer(format!("Column {number}: {examples}"), Choice::TagColumns(vec![*number])));
    }
    let all = candidates.iter().map(|column| column.number).collect();
    answers.push(answer("All of them", Choice::TagColumns(all)));
    Question::Menu { label: "Column of tags", answers }
}

fn offsets() -> Question {
    let described = |offsets: Offsets| match offsets {
        Offsets::CodePoints => "Characters",
        Offsets::Utf16 => "UTF-16 units (an emoji is two)",
        Offsets::CodePointsCrlfAsOne => "Characters, with CRLF as one",
        Offsets::Utf16CrlfAsOne => "UTF-16 units, with CRLF as one",
    };
    let answers = Offsets::VARIANTS.iter().map(|&offsets| answer(described(offsets), Choice::Offsets(offsets)));
    Question::Menu { label: "Offsets count", answers: answers.collect() }
}

impl Question {
    /// `None` where there is nothing to offer.
    pub fn about(remedy: &Remedy) -> Option<Self> {
        let question = match remedy {
            Remedy::NameFormat => {
                let mut of_one_file = Format::VARIANTS.to_vec();
                of_one_file.retain(|format| {
                    !matches!(format, Format::Brat | Format::Knowtator | Format::HareStandoff | Format::Parquet)
                });
                formats(&of_one_file)
            }
            Remedy::ChooseFormat { candidates } => formats(candidates),
            Remedy::ReadAs(format) => {
                Self::Button(answer(format!("Read it as {}", format_name(*format)), Choice::Format(*format)))
            }
            Remedy::NameEncoding => encodings(),
            Remedy::NameTextColumn { candidates } => {
                columns("Text column", candidates, |name| Choice::TextColumns(vec![name]))
            }
            Remedy::NameTextKey { candidates } => {
                columns("Key of the text", candidates, |name| Choice::TextColumns(vec![name]))
            }
            Remedy::NameIdColumn { candidates } => columns("Id column", candidates, Choice::IdColumn),
            Remedy::NumberRows => {
                Self::Button(answer("Number the rows, and keep these ids as a column", Choice::IdColumn(String::new())))
            }
            Remedy::AddTitle => Self::Button(answer("Read the titles too", Choice::WithTitle(true))),
            Remedy::NameSheet { candidates } => columns("Sheet", candidates, |name| Choice::Sheet(Some(name))),
            Remedy::SeeAccount | Remedy::RecogniseScans => return None,
            Remedy::NameTags => Self::TagNames,
            Remedy::ChooseTagColumns { candidates } => tag_columns(candidates),
            Remedy::NameOffsets => offsets(),
            Remedy::TakeEmptyAsUnlabelled => Self::Button(answer("Take them as unlabelled", Choice::EmptyIsUnlabelled)),
            Remedy::MergeScoresFiles => {
                Self::Advice("If this is several scores files pasted together, open them as they were.")
            }
        };
        let is_empty = matches!(&question, Self::Menu { answers, .. } if answers.is_empty());
        (!is_empty).then_some(question)
    }
}
