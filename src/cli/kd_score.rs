use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use serde_json::{Value, json};
use strum::VariantArray;

use super::inputs::files_under;
use super::output::{has_extension, print, print_table, table_json, write_bytes, write_scores};
use super::{page, progress};
use hare_core::kd::matching::{Counts, MatchKind, final_score};
use hare_core::kd::{Scenario, report, sentences};
use hare_core::scores::score::Score;
use hare_formats::input::file::File;
use hare_formats::input::notices::Notices;
use hare_formats::kd::bundle::{self, stored};
use hare_formats::kd::files;

/// Score a submission as the organisers do
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  hare kd score develop/gold submission --details\n  hare kd score develop submission --export report.html"
)]
pub struct Args {
    /// A folder of output_* files, flat or by scenario, or a folder that holds gold/ and input/
    gold: PathBuf,
    /// A folder that holds scenario1-ABC/, scenario2-BC/ and scenario3-C/
    submission: PathBuf,
    /// List every item with its text, and figures per class and relation
    #[arg(long)]
    details: bool,
    /// Rescore a submission that was made with --confidences
    #[arg(long, default_value_t = Score::HALF)]
    threshold: Score,
    /// Write gold and submission for the page: an offline viewer if FILE ends in .html, else a file to open in one
    #[arg(long, value_name = "FILE")]
    export: Option<PathBuf>,
    /// Write the key phrases as an ordinary scores file, with a document per sentence
    #[arg(long, value_name = "FILE")]
    scores: Option<PathBuf>,
    #[arg(long)]
    json: bool,
}

/// The files under a gold folder, and the texts in an `input` folder beside it.
fn gold_files(gold: &Path) -> Result<Vec<File>> {
    let beside = gold.join("../input");
    let texts = if beside.is_dir() { files_under(&beside)? } else { Vec::new() };
    Ok(texts.into_iter().filter(|file| !files::is_output(file)).chain(files_under(gold)?).collect())
}

fn summary_json(counts: &[Counts; 3]) -> Value {
    let mut summary = json!({"macro": final_score(counts)});
    for (scenario, counts) in Scenario::ALL.into_iter().zip(counts) {
        let (marks, prefix) = (counts.marks(scenario.subtasks()), scenario.subtasks().to_lowercase());
        for (name, figure) in [("prec", marks.precision), ("rec", marks.recall), ("f1", marks.f1)] {
            summary[format!("{prefix}_{name}")] = json!(figure);
        }
        for (&verdict, subtasks) in
            MatchKind::VARIANTS.iter().zip([&["A", "B", "C"][..], &["A"], &["A", "C"], &["B"], &["A", "C"]])
        {
            subtasks.iter().for_each(|subtask| {
                summary[format!("scenario{scenario}")][format!("{verdict}_{subtask}")] =
                    json!(counts.get(subtask, verdict))
            });
        }
    }
    summary
}

pub fn run(args: &Args) -> Result<()> {
    let notices = Notices::default();
    [&args.gold, &args.submission].iter().try_for_each(|folder| {
        if folder.is_dir() { Ok(()) } else { Err(anyhow::anyhow!("{} is not a folder", folder.display())) }
    })?;
    let bundle = bundle::from_folders(
        &args.gold.display().to_string(),
        &gold_files(&args.gold)?,
        &files_under(&args.submission)?,
        &notices,
    )?;
    progress::report(&notices);
    ensure!(
        args.threshold == Score::HALF || bundle.has_confidences(),
        "--threshold needs a submission from `hare kd predict --confidences`"
    );
    if let Some(path) = &args.export {
        let data = stored(&bundle);
        write_bytes(
            path,
            &if has_extension(path, "html") { page::single_file(Some(&data))?.into_bytes() } else { data },
        )?;
        progress::say("The export holds the full text of the inputs.");
    }
    if let Some(path) = &args.scores {
        let scores = sentences::as_scores(&bundle);
        ensure!(
            !scores.documents.is_empty(),
            "--scores needs the input_TOPIC.txt files, in the gold folder or in input/ beside it"
        );
        write_scores(path, &scores)?;
    }
    let counts = bundle.counts(args.threshold);
    let details = Scenario::ALL.into_iter().filter(|_| args.details).map(|scenario| {
        let judged = bundle.judge(scenario, args.threshold);
        (scenario, report::details(&judged, scenario), report::by_label(&judged, scenario))
    });
    if args.json {
        let mut summary = summary_json(&counts);
        for (scenario, items, labels) in details {
            summary["details"][format!("scenario{scenario}")] =
                json!({"items": table_json(&items), "labels": table_json(&labels)});
        }
        return print(summary);
    }
    for (scenario, items, labels) in details {
        print(format_args!("Scenario {scenario}\n"))?;
        [items, labels].iter().try_for_each(|table| print_table(table).and_then(|()| print("")))?;
    }
    print_table(&report::scenarios(&counts))?;
    print(format_args!("Final score: {:.3}", final_score(&counts)))
}
