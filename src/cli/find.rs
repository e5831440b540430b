use std::path::PathBuf;

use anyhow::Result;

use super::output::{Content, write_scores};
use crate::api::jobs::find::{FindOptions, find};

/// Score documents from a few words, with no model and no labels
///
/// The result is an annotation set like any other, for `hare rank`, `hare view` and the rest.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  hare find notes/ --query 'falls \"lost balance\" -denies' -o scores.json
  hare find notes/ --query '(fall* OR trip*) NEAR/5 stairs NOT denies' -o scores.json
  hare find notes/ --terms terms.txt -o scores.json
  hare find abstracts.csv --decisions included --papers known.txt --unlike 'animal study' -o scores.json
  hare find abstracts.csv --query 'beta blockers' --unit document | hare rank - --top 20")]
pub struct Args {
    /// The scores file, gzipped if it ends in .gz; - is standard output
    #[arg(short, long, value_name = "SCORES", default_value = "-")]
    output: PathBuf,
    #[command(flatten)]
    options: FindOptions,
}

pub fn run(args: &Args) -> Result<()> {
    args.options.guard()?.file(&args.output, Content::Scores)?;
    write_scores(&args.output, &find(&args.options)?)
}
