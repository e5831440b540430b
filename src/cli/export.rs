use std::path::PathBuf;

use anyhow::{Result, ensure};

use super::output::{Content, write_bytes};
use super::page::{self, Finder, Load};
use super::selection::{ScoresArgs, no_scores};
use super::{any_model, progress, site};
use hare_core::scores::collection::Collection;
use hare_core::scores::text_parts::TextParts;
use hare_core::scores::{Scores, anonymous};
use hare_model::model::Model;

/// Write the viewer, with scores or a model inside it, as one offline file or as a static site
#[derive(clap::Args)]
#[command(after_help = "Examples:
  hare export scores.json -o report.html
  hare export scores.json --no-text -o figures.html
  hare export scores.json --site public/
  hare export --model model -o finder.html")]
#[command(group = clap::ArgGroup::new("form").required(true))]
pub struct Args {
    /// With none, the viewer is empty and opens local files
    scores: Vec<PathBuf>,
    /// One self-contained HTML file
    #[arg(short, long, value_name = "FILE", group = "form")]
    output: Option<PathBuf>,
    /// A folder for any plain file server
    #[arg(long, value_name = "DIR", group = "form")]
    site: Option<PathBuf>,
    /// Leave out text, ids and metadata, and number the sets and labels, to share figures alone
    #[arg(long, requires = "scores")]
    no_text: bool,
    /// With --no-text, keep the names of sets and labels. They may be a query, a topic or a file's name
    #[arg(long, requires = "no_text")]
    keep_names: bool,
    /// A model with no encoder, or a list of terms. The page then scores whatever files are opened in it
    #[arg(long, value_name = "MODEL", conflicts_with_all = ["scores", "no_text"])]
    model: Option<PathBuf>,
    /// Put in the model's training examples too, to explain its segments. They are training text
    #[arg(long, requires = "model")]
    examples: bool,
    #[command(flatten)]
    pub input: ScoresArgs,
}

fn load(args: &Args) -> Result<Scores> {
    let mut scores = args.input.load(&args.scores, Collection::keeping_rival_sets_apart())?;
    ensure!(!scores.sets.is_empty(), no_scores(&args.scores[0]));
    if args.no_text {
        strip(&mut scores, args.keep_names);
    } else {
        let count = scores.documents.len();
        progress::say(format_args!(
            "The export holds the full text of {count} documents. To share figures alone, pass --no-text."
        ));
    }
    Ok(scores)
}

fn strip(scores: &mut Scores, keeps_names: bool) {
    anonymous::strip(scores);
    if keeps_names {
        progress::say("The export holds scores, gold, and the names of sets and labels, but no text, ids or metadata.");
        return;
    }
    progress::say("The export holds scores and gold, but no text, ids, metadata or names. In it:");
    for (number, name) in anonymous::number_names(scores) {
        progress::say(format_args!("  {number} is {name:?}"));
    }
}

/// Says what of the training text the page will give away.
pub fn finder(model: &Model, with_examples: bool) -> Result<Finder> {
    let finder = Finder::new(model, with_examples)?;
    match model.tagger() {
        Some(tagger) if with_examples => {
            progress::warn(format_args!(
                "the page holds {} spans of training text, word for word",
                tagger.examples.len()
            ));
        }
        Some(_) => progress::say("The page holds the model's weights, and none of its training text."),
        None => progress::say("The page holds the list of terms."),
    }
    Ok(finder)
}

pub fn run(args: &Args) -> Result<()> {
    let read = [args.scores.clone(), args.model.as_deref().map(any_model::files).unwrap_or_default()].concat();
    let guard = args.input.guard(&read)?.file(args.output.as_ref(), Content::Viewer)?;
    page::check()?;
    let mut inside = Load::default();
    if let Some(path) = &args.model {
        let model = any_model::portable(path, args.input.reading().encoding.as_deref())?;
        inside.finder = Some(finder(&model, args.examples)?);
    }
    if let Some(folder) = &args.site {
        site::check(folder, &Load { data: (!args.scores.is_empty()).then(Vec::new), ..inside.clone() }, guard)?;
    }
    let mut apart = None;
    if let Some(data) = page::submission(&args.scores)? {
        ensure!(!args.no_text, "--no-text is for scores files; make one with `hare kd score --scores`");
        args.input.no_effect("on an eHealth-KD export");
        progress::say("The export holds the full text of the inputs.");
        inside.data = Some(data);
    } else if args.scores.is_empty() {
        args.input.no_effect("without scores");
    } else {
        let mut scores = load(args)?;
        apart = args.site.as_ref().and_then(|_| TextParts::split(&mut scores));
        inside.data = Some(page::gzipped(&scores)?);
    }
    match &args.output {
        Some(path) => write_bytes(path, page::single_file(&inside)?.as_bytes()),
        None => site::write(&args.site.clone().unwrap_or_default(), inside, apart),
    }
}
