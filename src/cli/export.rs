use std::path::PathBuf;

use anyhow::{Result, ensure};

use super::output::{write_bytes, write_verbatim};
use super::selection::{ScoresArgs, no_scores};
use super::{page, progress};
use crate::scores::anonymous;
use crate::scores::collection::Collection;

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

fn data(args: &Args) -> Result<Vec<u8>> {
    let mut scores = args.input.load(&args.scores, Collection::default())?;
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
    page::gzipped(&scores)
}

pub fn run(args: &Args) -> Result<()> {
    page::check()?;
    let data = (!args.scores.is_empty()).then(|| data(args)).transpose()?;
    match (&args.output, &args.site) {
        (Some(path), _) => write_bytes(path, page::single_file(data.as_deref())?.as_bytes()),
        // The folder may hold other things, such as a CNAME, so files are replaced one by one.
        (_, folder) => page::site(data)?
            .iter()
            .try_for_each(|(name, content)| write_verbatim(&folder.clone().unwrap_or_default().join(name), content)),
    }
}
