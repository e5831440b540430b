use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::slice;

use anyhow::{Result, bail, ensure};
use hare_core::corpus::Document;
use hare_core::corpus::gold::LabelFilter;
use hare_formats::stored::marks::is_marks;
use hare_formats::stored::project::is_project;
use hare_review::agreement::{Comparing, Rater, compare_corpora};
use hare_review::log::Log;
use hare_review::report::agreement::AgreementReport;
use hare_review::team::name_of;
use hare_review::topic::Topic;
use hare_review::workspace::Workspace;

use super::inputs;
use super::output::{print, print_table};
use super::reading::ReadArgs;
use super::{marks, progress};

/// Measure how far two reviewers or two labelled corpora agree
///
/// Only what both reviewed counts, and what was left out is said.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  hare agree first/ second/
  hare agree first-marks.json second-marks.json --corpus notes.csv --json")]
pub struct Args {
    /// Marks or a project saved by the page, or a labelled corpus in any format
    first: PathBuf,
    /// Another of the same kind
    second: PathBuf,
    /// The documents that two files of marks are on. Without them, only verdicts are compared
    #[arg(long, value_name = "CORPUS", num_args = 1..)]
    corpus: Vec<PathBuf>,
    /// Which topic of the marks, where they share several
    #[arg(long, value_name = "NAME")]
    topic: Option<String>,
    /// Whose marks to take from the first file and from the second, where one holds several reviewers'
    #[arg(long, value_name = "FIRST,SECOND", value_delimiter = ',')]
    reviewers: Vec<String>,
    /// Only these labels of two corpora [default: all]
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    labels: Vec<String>,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    read: ReadArgs,
}

fn holds_marks(path: &Path) -> bool {
    let file = inputs::named_file(path);
    path.is_file() && (is_marks(&file) || is_project(&file))
}

fn of_corpora(args: &Args) -> Result<AgreementReport> {
    let is_for_marks = !args.corpus.is_empty() || args.topic.is_some() || !args.reviewers.is_empty();
    ensure!(!is_for_marks, "--corpus, --topic and --reviewers are for marks, and these are corpora");
    let read = |path: &PathBuf| inputs::corpus(slice::from_ref(path), &args.read.reading());
    let corpora = [read(&args.first)?, read(&args.second)?];
    for label in &args.labels {
        let has_label = |own: &Document| own.gold.iter().any(|gold| gold.spans.iter().any(|span| span.label == *label));
        ensure!(corpora.iter().flatten().any(has_label), "neither corpus has the label {label:?}");
    }
    let topic = LabelFilter { labels: args.labels.clone(), any_label: args.labels.is_empty() };
    let (agreement, left_out) = compare_corpora([&corpora[0], &corpora[1]], &topic);
    let names = [&args.first, &args.second].map(|path| path.display().to_string());
    let mut report = AgreementReport::new([&names[0], &names[1]], &agreement, true);
    let [first, second] = corpora.each_ref().map(|corpus| {
        corpus
            .iter()
            .flat_map(|document| &document.gold)
            .flat_map(|gold| &gold.spans)
            .map(|span| &span.label)
            .collect::<HashSet<_>>()
    });
    if !first.is_empty() && !second.is_empty() && first.is_disjoint(&second) {
        report.notes.push(
            "The corpora share no label, so no span matches. Tokens are compared whatever their label.".to_owned(),
        );
    }
    report.notes.splice(0..0, left_out.sentences([&names[0], &names[1]]));
    Ok(report)
}

/// A topic is the same in both if its id is, or else its name.
fn shared_topic(logs: [&Log; 2], wanted: Option<&str>) -> Result<[Topic; 2]> {
    let [first, second] = logs.map(|log| {
        let mut topics = Topic::all(log);
        topics.retain(|topic| topic.deleted_by.is_none() && !log.reviewers(topic.id).is_empty());
        topics
    });
    let is_named = |topic: &Topic, name: &str| topic.name.to_lowercase() == name.trim().to_lowercase();
    let twin = |own: &Topic| {
        second
            .iter()
            .find(|other| other.id == own.id)
            .or_else(|| second.iter().find(|other| is_named(other, &own.name)))
    };
    let mut pairs: Vec<[Topic; 2]> = first.iter().filter_map(|own| Some([own.clone(), twin(own)?.clone()])).collect();
    let names = |topics: &[Topic]| topics.iter().map(|topic| topic.name.clone()).collect::<Vec<_>>();
    ensure!(
        !pairs.is_empty(),
        "the marks share no topic: one has {:?}, and the other {:?}; name them alike in the page",
        names(&first),
        names(&second)
    );
    let shared: Vec<String> = pairs.iter().map(|[own, _]| own.name.clone()).collect();
    pairs.retain(|pair| wanted.is_none_or(|name| pair.iter().any(|topic| is_named(topic, name))));
    ensure!(pairs.len() == 1, "the marks share the topics {shared:?}; choose one with --topic");
    Ok(pairs.remove(0))
}

/// A file that has taken in the other's marks stands for the reviewer who is in it alone.
fn reviewers<'a>(args: &'a Args, names: [Vec<&'a str>; 2]) -> Result<[&'a str; 2]> {
    let beside = |own: &[&'a str], other: &str| own.iter().copied().filter(|name| *name != other).collect::<Vec<_>>();
    let chosen = match (&args.reviewers[..], &names[0][..], &names[1][..]) {
        ([first, second], ..) => [vec![first.trim()], vec![second.trim()]],
        ([_, ..], ..) => bail!("--reviewers takes two names, with a comma between"),
        (_, &[first], &[second]) => [vec![first], vec![second]],
        (_, &[first], second) => [vec![first], beside(second, first)],
        (_, first, &[second]) => [beside(first, second), vec![second]],
        (_, &[first, second], others) if others == [first, second] => [vec![first], vec![second]],
        _ => Default::default(),
    };
    match [&chosen[0][..], &chosen[1][..]] {
        [&[first], &[second]] if names[0].contains(&first) && names[1].contains(&second) => Ok([first, second]),
        _ => bail!(
            "the reviewers are {:?} in the first file and {:?} in the second; name two with --reviewers",
            names[0],
            names[1]
        ),
    }
}

fn of_marks(args: &Args) -> Result<AgreementReport> {
    ensure!(args.labels.is_empty(), "--labels is for corpora; for marks, use --topic");
    let paths = [args.first.clone(), args.second.clone()];
    let files = [marks::read(&paths[0])?, marks::read(&paths[1])?];
    let corpus = if args.corpus.is_empty() { marks::projects_among(&paths) } else { args.corpus.clone() };
    let documents = inputs::corpus(&corpus, &args.read.reading())?;
    let sides = Workspace::side_by_side(documents, files.map(|(_, marks)| marks));
    let logs = sides.each_ref().map(|side| side.project().log());
    let topics = shared_topic(logs, args.topic.as_deref())?;
    let names = reviewers(args, [0, 1].map(|side| logs[side].reviewers(topics[side].id)))?;
    let readers = [0, 1].map(|side| Rater { log: logs[side], topic: topics[side].id, reviewer: names[side] });

    let mut comparing = Comparing::default();
    let mut notes = Vec::new();
    if corpus.is_empty() {
        comparing.add_logs(&readers);
    } else {
        let catalog = sides[0].catalog(topics[0].unit);
        let both = [0, 1].map(|side| (sides[side].project(), readers[side]));
        for document in 0..both[0].0.documents().len() {
            comparing.add_marks(&both, &catalog, document);
        }
        for side in 0..2 {
            let count = topics[side].documents_marked_elsewhere(logs[side], both[side].0.records());
            notes.extend((count > 0).then(|| {
                format!("Documents of {} left out because the corpus lacks them: {count}.", paths[side].display())
            }));
        }
    }
    let shared = readers[0].shared_decisions(&readers[1]);
    notes.extend(
        (shared > 0).then(|| {
            format!("Decisions that are one and the same in both files, and so agree by themselves: {shared}.")
        }),
    );
    let label = |side: usize| {
        if names[0] == names[1] { paths[side].display().to_string() } else { name_of(names[side]).to_owned() }
    };
    let mut report = AgreementReport::new([&label(0), &label(1)], &comparing.finish(), !corpus.is_empty());
    report.notes.splice(0..0, notes);
    Ok(report)
}

pub fn run(args: &Args) -> Result<()> {
    args.read.guard([&args.first, &args.second].into_iter().chain(&args.corpus))?;
    let report = match [&args.first, &args.second].map(|path| holds_marks(path)) {
        [true, true] => of_marks(args)?,
        [false, false] => of_corpora(args)?,
        _ => bail!(
            "one of these is marks and the other a corpus; make a corpus of the marks with `hare results -o gold.jsonl`"
        ),
    };
    ensure!(report.documents > 0, "nothing was reviewed by both. {}", report.notes.join(" "));
    for note in &report.notes {
        progress::say(note);
    }
    if args.json { print(serde_json::json!(report)) } else { print_table(&report.table()) }
}
