use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::output::{write_bytes, write_verbatim};
use super::selection::{ScoresArgs, no_scores};
use super::{page, progress};
use hare_core::scores::collection::Collection;
use hare_core::scores::text_parts::{self, TextParts};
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

/// The folder may hold other things, such as a CNAME, so files are replaced one by one.
fn write_site(folder: &Path, data: Option<Vec<u8>>, apart: Option<(TextParts, Vec<Vec<String>>)>) -> Result<()> {
    let (parts, texts) = apart.unzip();
    let mut written = Vec::new();
    for (parts, (number, texts)) in parts.iter().cycle().zip(texts.iter().flatten().enumerate()) {
        written.push(parts.file_name(number));
        write_bytes(&folder.join(&written[number]), &serde_json::to_vec(texts)?)?;
    }
    for (name, content) in page::site(data, parts.as_ref())? {
        write_verbatim(&folder.join(name), &content)?;
        written.push(name.to_owned());
    }
    // An earlier export's text must not be published with this one.
    for entry in std::fs::read_dir(folder)? {
        let name = entry?.file_name().to_string_lossy().into_owned();
        if name.starts_with(text_parts::PREFIX) && !written.contains(&name) {
            std::fs::remove_file(folder.join(name))?;
        }
    }
    Ok(())
}

pub fn run(args: &Args) -> Result<()> {
    page::check()?;
    let (data, apart) = match page::submission(&args.scores)? {
        Some(data) => {
            ensure!(!args.no_text, "--no-text is for scores files; make one with `hare kd score --scores`");
            progress::say("The export holds the full text of the inputs.");
            (Some(data), None)
        }
        None if args.scores.is_empty() => (None, None),
        None => {
            let mut scores = load(args)?;
            let apart = args.site.as_ref().and_then(|_| TextParts::split(&mut scores));
            (Some(page::gzipped(&scores)?), apart)
        }
    };
    match &args.output {
        Some(path) => write_bytes(path, page::single_file(data.as_deref())?.as_bytes()),
        None => write_site(&args.site.clone().unwrap_or_default(), data, apart),
    }
}
