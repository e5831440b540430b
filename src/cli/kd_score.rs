use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use serde_json::{Value, json};
use strum::VariantArray;

use super::inputs::files_under;
use super::output::{Consent, Content, Guard, inner_extension, print, print_table, write_bytes, write_scores};
use super::{page, progress};
use hare_core::kd::bundle::Bundle;
use hare_core::kd::matching::{Counts, MatchKind, final_score};
use hare_core::kd::{Scenario, report, sentences};
use hare_core::scores::score::Score;
use hare_formats::input::file::File;
use hare_formats::input::notices::Notices;
use hare_formats::kd::bundle::{self, CONFIDENCES, exported};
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
    #[command(flatten)]
    consent: Consent,
}

/// The files under a gold folder, and the texts in an `input` folder beside it.
fn gold_files(gold: &Path) -> Result<Vec<File>> {
    let beside = gold.join("../input");
    let texts = if beside.is_dir() { files_under(&beside)? } else { Vec::new() };
    Ok(texts.into_iter().filter(|file| !files::is_output(file)).chain(files_under(gold)?).collect())
}

/// The subtasks for which the organisers count a kind of match.
fn subtasks_with(kind: MatchKind) -> &'static [&'static str] {
    match kind {
        MatchKind::Correct => &["A", "B", "C"],
        MatchKind::Partial => &["A"],
        MatchKind::Incorrect => &["B"],
        MatchKind::Missing | MatchKind::Spurious => &["A", "C"],
    }
}

fn summary_json(counts: &[Counts; 3]) -> Value {
    let mut summary = json!({"macro": final_score(counts)});
    for (scenario, counts) in Scenario::ALL.into_iter().zip(counts) {
        let marks = counts.marks(scenario.subtasks());
        let prefix = scenario.subtasks().to_lowercase();
        for (name, figure) in [("prec", marks.precision), ("rec", marks.recall), ("f1", marks.f1)] {
            summary[format!("{prefix}_{name}")] = json!(figure);
        }
        for &kind in MatchKind::VARIANTS {
            for subtask in subtasks_with(kind) {
                summary[format!("scenario{scenario}")][format!("{kind}_{subtask}")] = json!(counts.get(subtask, kind));
            }
        }
    }
    summary
}

pub fn run(args: &Args) -> Result<()> {
    let notices = Notices::default();
    for folder in [&args.gold, &args.submission] {
        ensure!(folder.is_dir(), "{} is not a folder", folder.display());
    }
    check_outputs(args)?;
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
    write_outputs(args, &bundle)?;
    print_report(args, &bundle)
}

fn is_page(path: &Path) -> bool {
    matches!(inner_extension(path).as_str(), "html" | "htm")
}

fn check_outputs(args: &Args) -> Result<()> {
    let inputs = [&args.gold, &args.gold.join("../input"), &args.submission, &args.submission.join(CONFIDENCES)];
    let exported = if args.export.as_deref().is_some_and(is_page) { Content::Viewer } else { Content::Json };
    Guard::new(inputs, args.consent)
        .file(args.export.as_ref(), exported)?
        .file(args.scores.as_ref(), Content::Scores)?;
    Ok(())
}

fn write_outputs(args: &Args, bundle: &Bundle) -> Result<()> {
    if let Some(path) = &args.export {
        let data = exported(bundle);
        let content = if is_page(path) { page::single_file(&page::Load::of_data(data))?.into_bytes() } else { data };
        write_bytes(path, &content)?;
        progress::say("The export holds the full text of the inputs.");
        progress::no_effect([("--threshold", args.threshold != Score::HALF)], "on the export; set it on the page");
    }
    if let Some(path) = &args.scores {
        let mut scores = sentences::as_scores(bundle);
        for set in &mut scores.sets {
            set.recommended.threshold = args.threshold;
        }
        ensure!(
            !scores.documents.is_empty(),
            "--scores needs the input_TOPIC.txt files, in the gold folder or in input/ beside it"
        );
        write_scores(path, &scores)?;
    }
    Ok(())
}

fn print_report(args: &Args, bundle: &Bundle) -> Result<()> {
    let counts = bundle.counts(args.threshold);
    let mut summary = summary_json(&counts);
    let detailed = if args.details { &Scenario::ALL[..] } else { &[] };
    for &scenario in detailed {
        let judged = bundle.judge(scenario, args.threshold);
        let items = report::details(&judged, scenario);
        let labels = report::by_label(&judged, scenario);
        if args.json {
            summary["details"][format!("scenario{scenario}")] = json!({"items": items, "labels": labels});
        } else {
            print(format_args!("Scenario {scenario}\n"))?;
            for table in [items, labels] {
                print_table(&table)?;
                print("")?;
            }
        }
    }
    if args.json {
        return print(summary);
    }
    print_table(&report::scenarios(&counts))?;
    print(format_args!("Final score: {:.3}", final_score(&counts)))
}
