use anyhow::Result;
use hare_core::analysis::pair::Contrast;
use hare_core::report::comparisons;

use super::output::{print, print_table};
use crate::api::jobs::compare::{CompareOptions, Comparison, as_json, compare};

/// Judge annotation sets side by side, and test the difference between the first two
///
/// Each set is at its recommended settings, except where a flag gives one for all.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  hare compare fast.json best.json --group-by patient
  hare compare scores.json --by note_type --errors 20 --find-best f2")]
pub struct Args {
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    options: CompareOptions,
}

pub fn run(args: &Args) -> Result<()> {
    let comparison = compare(&args.options, args.json)?;
    if args.json { print(as_json(comparison)) } else { print_text(&comparison) }
}

fn print_text(comparison: &Comparison) -> Result<()> {
    for table in &comparison.by_set {
        print_table(table)?;
        print("")?;
    }
    if let Some(contrast) = &comparison.contrast {
        let Contrast { first, second, documents, .. } = contrast;
        let unit = contrast.resampling.group_by.as_deref().unwrap_or("document");
        print(format_args!("{second:?} less {first:?} on {documents} documents, resampled by {unit}:"))?;
        print_table(&comparisons::differences(contrast))?;
        if let Some(reason) = comparisons::why_undecided(contrast) {
            print(reason)?;
        }
    }
    for extra in &comparison.extras {
        print(format_args!("\n{}:", extra.title))?;
        print_table(&extra.table)?;
    }
    Ok(())
}
