use std::path::PathBuf;

use anyhow::{Result, ensure};

use super::output::{Content, write_bytes};
use super::selection::{ScoresArgs, no_scores};
use super::{page, progress, site};
use hare_core::scores::collection::Collection;
use hare_core::scores::text_parts::TextParts;
use hare_core::scores::{Scores, anonymous};

/// Write the viewer, with scores inside it, as one offline file or as a static site
#[derive(clap::Args)]
#[command(after_help = "Examples:
  hare export scores.json -o report.html
  hare export scores.json --no-text -o figures.html
  hare export scores.json --site public/")]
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
    /// Leave out text, ids and metadata, to share figures alone
    #[arg(long, requires = "scores")]
    no_text: bool,
    #[command(flatten)]
    input: ScoresArgs,
}

fn load(args: &Args) -> Result<Scores> {
    let mut scores = args.input.load(&args.scores, Collection::keeping_rival_sets_apart())?;
    ensure!(!scores.sets.is_empty(), no_scores(&args.scores[0]));
    if args.no_text {
        anonymous::strip(&mut scores);
        progress::say("The export holds scores, gold, and the names of sets and labels, but no text, ids or metadata.");
    } else {
        let count = scores.documents.len();
        progress::say(format_args!(
            "The export holds the full text of {count} documents. To share figures alone, pass --no-text."
        ));
    }
    Ok(scores)
}

pub fn run(args: &Args) -> Result<()> {
    let guard = args.input.guard(&args.scores)?.file(args.output.as_ref(), Content::Viewer)?;
    page::check()?;
    if let Some(folder) = &args.site {
        site::check(folder, !args.scores.is_empty(), guard)?;
    }
    let (data, apart) = match page::submission(&args.scores)? {
        Some(data) => {
            ensure!(!args.no_text, "--no-text is for scores files; make one with `hare kd score --scores`");
            args.input.no_effect("on an eHealth-KD export");
            progress::say("The export holds the full text of the inputs.");
            (Some(data), None)
        }
        None if args.scores.is_empty() => {
            args.input.no_effect("without scores");
            (None, None)
        }
        None => {
            let mut scores = load(args)?;
            let apart = args.site.as_ref().and_then(|_| TextParts::split(&mut scores));
            (Some(page::gzipped(&scores)?), apart)
        }
    };
    match &args.output {
        Some(path) => write_bytes(path, page::single_file(data.as_deref())?.as_bytes()),
        None => site::write(&args.site.clone().unwrap_or_default(), data, apart),
    }
}
