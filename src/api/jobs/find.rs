//! Scores documents from a few words, or from a review's marks.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Result, anyhow, bail, ensure};
use hare_core::corpus::Document;
use hare_core::corpus::offsets::TextIndex;
use hare_core::passages::Unit;
use hare_core::scores::{ScoredDocument, Scores};
use hare_core::search::query::Query;
use hare_review::learner::{Annotator, Model, Pile, TrainingSet, is_plain, set_info};
use hare_review::topic::Topic;
use hare_review::workspace::{Clock, Command, Seat, Workspace};

use crate::api::support::examples::ExampleArgs;
use crate::api::support::inputs::{self, ReadArgs};
use crate::api::support::output::Guard;
use crate::api::support::values::keyword;
use crate::api::support::{any_model, marks, meaning, progress};

/// How many of the best units are shown, and how many characters of each.
const PREVIEWS: usize = 3;
const PREVIEW_CHARS: usize = 100;
const NAME_CHARS: usize = 40;
/// Past this many, queries are counted and not listed.
const QUERIES_TOLD: usize = 10;

#[derive(clap::Args)]
pub struct FindOptions {
    /// Documents in any format that HARE reads; - is standard input
    #[arg(required = true)]
    pub corpus: Vec<PathBuf>,
    /// Words, "phrases" and -exclusions; AND, OR, NOT, brackets, * and NEAR/5; or a pasted passage. May be repeated
    #[arg(long, value_name = "TEXT", required_unless_present_any = ["marks", "terms", "like", "papers", "decisions"], allow_hyphen_values = true)]
    pub query: Vec<String>,
    /// A list of terms, each of which is then a query
    #[arg(long, value_name = "FILE")]
    pub terms: Option<PathBuf>,
    /// Marks saved by the page. It then learns from their topic's verdicts and words too
    #[arg(long, value_name = "FILE")]
    pub marks: Vec<PathBuf>,
    /// Which of their topics, where several have marks on these documents
    #[arg(long, value_name = "NAME", requires = "marks")]
    pub topic: Option<String>,
    /// What is ranked [default: the topic's; document for a pile of abstracts, else passage]
    #[arg(long, ignore_case = true, value_parser = keyword::<Unit>())]
    pub unit: Option<Unit>,
    /// Find by meaning too, with a sentence encoder such as sentence-transformers/all-MiniLM-L6-v2
    #[arg(long, value_name = "HUB_NAME|DIR")]
    pub encoder: Option<String>,
    /// The annotation set's name [default: the query]
    #[arg(long)]
    pub name: Option<String>,
    #[command(flatten)]
    pub examples: ExampleArgs,
    #[command(flatten)]
    pub read: ReadArgs,
}

impl FindOptions {
    pub fn guard(&self) -> Result<Guard> {
        self.read.guard(self.corpus.iter().chain(&self.marks).chain(&self.terms).chain(&self.examples.papers))
    }
}

/// Those that were typed, and then those of the list.
fn queries(args: &FindOptions) -> Result<Vec<String>> {
    args.query.iter().try_for_each(|query| ensure_searchable(query))?;
    let Some(path) = &args.terms else { return Ok(args.query.clone()) };
    let list = any_model::term_list(&inputs::existing_file(path)?, args.read.reading().encoding.as_deref())?;
    let listed = list.queries().map_err(|cause| anyhow!("{}: {cause}", path.display()))?;
    Ok([args.query.clone(), listed].concat())
}

pub fn find(args: &FindOptions) -> Result<Scores> {
    let queries = queries(args)?;
    args.guard()?;
    let documents = inputs::corpus(&args.corpus, &args.read.reading())?;
    let files = args.marks.iter().map(|path| marks::read(path)).collect::<Result<_>>()?;
    let mut workspace = marks::workspace(documents, files)?;
    let marked = (!args.marks.is_empty()).then(|| marks::topic(&workspace, args.topic.as_deref())).transpose()?;
    marked.iter().for_each(|topic| marks::warn_of_unused(&workspace, topic));
    let taught = teach(args, &mut workspace, marked.clone())?;
    let reviewed = taught.map(|topic| review(args, &queries, &workspace, topic)).transpose()?;
    let mut pile = index(&mut workspace, reviewed.as_ref().map(|(topic, _)| topic.unit).or(args.unit))?;
    let (topic, training) = reviewed.unzip();
    let training = &training.unwrap_or(TrainingSet { queries, ..TrainingSet::default() });
    let has_meaning = args.encoder.is_some() && pile.suits_meaning();
    if let Some(name) = &args.encoder {
        pile = meaning::encode(&mut workspace, pile, training, name)?;
    }
    report_matches(&pile, training, has_meaning)?;
    let annotator = Annotator::new(Model::learn(&pile, training));
    let documents = workspace.into_documents();
    preview(&documents, &pile, annotator.model());

    let is_named = marked.is_some() || training.queries.is_empty();
    let name = args.name.clone().or_else(|| topic.as_ref().filter(|_| is_named).map(|topic| topic.name.clone()));
    let name = name.or_else(|| Some(inputs::named_file(args.terms.as_ref()?).title().to_owned()));
    let name = name.unwrap_or_else(|| one_line(&training.queries.join(" "), NAME_CHARS));
    let mut sets = [set_info(name, pile.unit(), &training.queries)];
    if let Some(topic) = marked {
        topic.describe_in(&mut sets[0]);
    }
    let scored = documents.into_iter().enumerate().map(|(index, document)| {
        let annotation = annotator.annotation(index, &document.text);
        ScoredDocument { annotations: vec![Some(annotation)], ..document.into() }
    });
    Ok(Scores { sets: sets.into(), documents: scored.collect() })
}

/// Gives the known examples to the topic of `--marks`, or else to a new one. `None` where there are neither.
fn teach(args: &FindOptions, workspace: &mut Workspace, marked: Option<Topic>) -> Result<Option<Topic>> {
    let mut seat = Seat { topic: marked.map(|topic| topic.id), ..Seat::default() };
    for examples in args.examples.examples(args.read.reading().encoding.as_deref())? {
        ensure!(
            !examples.are_whole_documents() || args.unit != Some(Unit::Passage),
            "--papers and --decisions are of whole documents, so leave out --unit passage"
        );
        let command = match seat.topic {
            Some(_) => Command::AddExamples(examples),
            None => Command::FindLike { examples, unit: args.unit },
        };
        workspace.apply(&mut seat, Clock::default(), command)?.taught.into_iter().for_each(progress::say);
    }
    Ok(seat.topic.and_then(|id| Topic::of(workspace.project().log(), id)))
}

/// The topic with the flags applied to it, and what it teaches.
fn review(
    args: &FindOptions,
    queries: &[String],
    workspace: &Workspace,
    mut topic: Topic,
) -> Result<(Topic, TrainingSet)> {
    topic.unit = args.unit.unwrap_or(topic.unit);
    for query in queries {
        topic.add_query(query.clone());
    }
    let training = workspace.training_set(&topic);
    let verdicts = training.judgements.len();
    ensure!(verdicts > 0 || topic.has_lead(), "no {} has a verdict in {:?}; give a --query", topic.unit, topic.name);
    if !args.marks.is_empty() {
        progress::say(format_args!("Verdicts in {:?} to learn from: {verdicts}.", topic.name));
    }
    Ok((topic, training))
}

pub fn ensure_searchable(query: &str) -> Result<()> {
    let parsed = Query::checked(query).map_err(|fault| anyhow!("the query cannot be read. {fault}"))?;
    if parsed.is_empty() && (!parsed.exclusions.is_empty() || parsed.expression.is_some()) {
        bail!("the query {query:?} only says what to leave out; add a word that the topic's text would use");
    }
    ensure!(!parsed.is_empty(), "the query is empty; give a few words that the topic's text would use");
    Ok(())
}

pub fn index(workspace: &mut Workspace, unit: Option<Unit>) -> Result<Arc<Pile>> {
    let has_text = workspace.project().documents().iter().any(|document| !document.text.trim().is_empty());
    ensure!(has_text, "the documents have no text; check --text-column");
    let unit = unit.unwrap_or_else(|| workspace.suited_unit());
    workspace.index(unit).map_err(|error| anyhow!("{error}; split them, and search each part"))
}

/// Why a query finds nothing, and what to try.
pub fn no_match(pile: &Pile, text: &str) -> String {
    let query = Query::parse(text);
    let missing = pile.missing_words(&query);
    let without_exclusions = Query { exclusions: Vec::new(), ..query.clone() };
    let advice = if pile.has_match(&without_exclusions) {
        "the exclusions rule out every match, so drop one".to_owned()
    } else if let Some(expression) = query.expression.as_ref().filter(|_| missing.is_empty()) {
        format!("its words occur, but none meets {expression}")
    } else if missing.is_empty() {
        "its words occur, but not as quoted, so drop the quotes".to_owned()
    } else {
        format!("none has {}, so check the spelling or try other words", quoted(&missing))
    };
    format!("no {} matches {text:?}: {advice}", pile.unit())
}

fn quoted(words: &[String]) -> String {
    words.iter().map(|word| format!("{word:?}")).collect::<Vec<_>>().join(" or ")
}

/// Fails if there is nothing to learn from, since the order would then be arbitrary.
fn report_matches(pile: &Pile, training: &TrainingSet, has_meaning: bool) -> Result<()> {
    let queries: Vec<Query> = training.queries.iter().map(|text| Query::parse(text)).collect();
    let counts: Vec<usize> = queries.iter().map(|query| pile.search(query).len()).collect();
    let unmatched: Vec<&String> =
        training.queries.iter().zip(&counts).filter(|&(_, &count)| count == 0).map(|(text, _)| text).collect();
    if has_meaning && unmatched.iter().any(|text| is_plain(text)) && unmatched.len() == counts.len() {
        progress::say(format_args!("No {} matches the words, so meaning gives the order.", pile.unit()));
        return Ok(());
    }
    let has_example = training.examples.iter().any(|example| example.relevant);
    if training.judgements.is_empty() && !has_example && unmatched.len() == counts.len() {
        bail!(unmatched.iter().take(QUERIES_TOLD).map(|text| no_match(pile, text)).collect::<Vec<_>>().join("; "));
    }
    if counts.len() > QUERIES_TOLD {
        let matched = counts.len() - unmatched.len();
        progress::say(format_args!("Queries with a match: {matched} of {}.", counts.len()));
        if let Some(first) = unmatched.first() {
            progress::warn(format_args!("queries with no match: {} (such as {first})", unmatched.len()));
        }
        return Ok(());
    }
    for ((text, query), count) in training.queries.iter().zip(&queries).zip(counts) {
        if count == 0 {
            progress::warn(no_match(pile, text));
            continue;
        }
        let shown = one_line(text, NAME_CHARS);
        progress::say(format_args!("Matches for {shown:?}: {count} of {} {}s.", pile.units().len(), pile.unit()));
        query.expression.iter().for_each(|expression| progress::say(format_args!("  Read as: {expression}")));
        let missing = pile.missing_words(query);
        if !missing.is_empty() {
            progress::warn(format_args!("no {} has {}", pile.unit(), quoted(&missing)));
        }
    }
    Ok(())
}

fn preview(documents: &[Document], pile: &Pile, model: &Model) {
    // Under the mean of 0, a unit is only there for want of better.
    for unit in model.best(PREVIEWS).into_iter().filter(|&unit| model.scores()[unit] >= 0.0) {
        let place = pile.units()[unit];
        let document = &documents[place.document];
        let text = TextIndex::new(&document.text).slice(place.range);
        progress::say(format_args!("  {}: {}", one_line(&document.id, NAME_CHARS), one_line(text, PREVIEW_CHARS)));
    }
}

/// Users' text must not reach the terminal as escape codes.
fn one_line(text: &str, most_chars: usize) -> String {
    let words = text.split(|c: char| c.is_whitespace() || c.is_control()).filter(|word| !word.is_empty());
    let line = words.collect::<Vec<_>>().join(" ");
    match line.char_indices().nth(most_chars) {
        Some((end, _)) => format!("{}…", &line[..end]),
        None => line,
    }
}
