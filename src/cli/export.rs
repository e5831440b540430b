use std::path::PathBuf;

use anyhow::{Result, ensure};

use super::output::{Content, write_bytes};
use super::page::{self, Load};
use super::selection::ScoresArgs;
use super::{any_model, progress, site};
use crate::api::jobs::export::{Disclosure, finder, load};
use crate::api::support::encoder_part::PageEncoder;
use crate::api::support::page_recognition;
use hare_core::scores::text_parts::TextParts;

/// Write the viewer, with scores or a model inside it, as one offline file or as a static site
#[derive(clap::Args)]
#[command(after_help = "Examples:
  hare export scores.json -o report.html
  hare export scores.json --no-text -o figures.html
  hare export scores.json --site public/
  hare export --encoder sentence-transformers/all-MiniLM-L6-v2 -o hare.html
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
    #[command(flatten)]
    disclosure: Disclosure,
    /// A model with no encoder, or a list of terms. The page then scores whatever files are opened in it
    #[arg(long, value_name = "MODEL", conflicts_with_all = ["scores", "no_text"])]
    model: Option<PathBuf>,
    /// Put in the model's training examples too, to explain its segments. They are training text
    #[arg(long, requires = "model")]
    examples: bool,
    #[command(flatten)]
    encoder: PageEncoder,
    #[command(flatten)]
    input: ScoresArgs,
}

pub fn run(args: &Args) -> Result<()> {
    let read = [args.scores.clone(), args.model.as_deref().map(any_model::files).unwrap_or_default()].concat();
    let guard = args.input.guard(&read)?.file(args.output.as_ref(), Content::Viewer)?;
    page::check()?;
    ensure!(!args.disclosure.no_text || args.encoder.encoder.is_none(), "with --no-text there is nothing to encode");
    let mut inside = Load { parts: args.encoder.parts()?, ..Load::default() };
    inside.parts.extend(page_recognition::parts(&args.input.read)?);
    if let Some(path) = &args.model {
        let model = any_model::portable(path, args.input.reading().encoding.as_deref())?;
        inside.finder = Some(finder(&model, args.examples)?);
    }
    if let Some(folder) = &args.site {
        site::check(folder, &Load { data: (!args.scores.is_empty()).then(Vec::new), ..inside.clone() }, guard)?;
    }
    let mut apart = None;
    if let Some(data) = page::submission(&args.scores)? {
        ensure!(!args.disclosure.no_text, "--no-text is for scores files; make one with `hare kd score --scores`");
        args.input.no_effect("on an eHealth-KD export");
        progress::say("The export holds the full text of the inputs.");
        inside.data = Some(data);
    } else if args.scores.is_empty() {
        args.input.no_effect("without scores");
    } else {
        let mut scores = load(&args.scores, &args.input, args.disclosure)?;
        apart = args.site.as_ref().and_then(|_| TextParts::split(&mut scores));
        inside.data = Some(page::gzipped(&scores)?);
    }
    match &args.output {
        Some(path) => write_bytes(path, page::single_file(&inside)?.as_bytes()),
        None => site::write(&args.site.clone().unwrap_or_default(), inside, apart),
    }
}
