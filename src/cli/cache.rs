use anyhow::Result;

use super::output::print;
use hare_model::pretrained::cache::Cache;

/// Show or clear the cache of encoder features, which derive from your text
#[derive(clap::Args)]
#[command(after_help = "Set HARE_CACHE to keep it elsewhere.\n\nExample:\n  hare cache clear")]
pub struct Args {
    #[arg(default_value = "show")]
    action: Action,
}

#[derive(Clone, PartialEq, clap::ValueEnum)]
enum Action {
    Show,
    Clear,
}

pub fn run(args: &Args) -> Result<()> {
    let cache = Cache::new(Cache::default_folder()?, 0);
    let files = cache.files();
    let count = files.len();
    let megabytes = files.iter().map(|file| file.size).sum::<u64>() as f64 / 1e6;
    if args.action == Action::Clear {
        for file in &files {
            std::fs::remove_file(&file.path)?;
        }
    }
    let verb = if args.action == Action::Clear { "Removed" } else { "Holding" };
    print(format_args!("{verb} the features of {count} documents ({megabytes:.1} MB) in {}", cache.folder().display()))
}
