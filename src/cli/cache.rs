use anyhow::Result;

use super::output::print;
use hare_model::pretrained::cache::Cache;
use hare_model::pretrained::sentence_vectors;

/// Show or clear the caches of encoder features and of vectors, which derive from your text
#[derive(clap::Args)]
#[command(after_help = "Set HARE_CACHE to keep them elsewhere.\n\nExample:\n  hare cache clear")]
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
    let features = Cache::new(Cache::default_folder()?, 0);
    tend(&features, &args.action, |count| format!("the features of {count} documents"))?;
    tend(&sentence_vectors::default_cache()?, &args.action, |count| format!("{count} files of vectors"))
}

/// `content` describes that many files.
fn tend(cache: &Cache, action: &Action, content: impl Fn(usize) -> String) -> Result<()> {
    let files = cache.files();
    let megabytes = files.iter().map(|file| file.size).sum::<u64>() as f64 / 1e6;
    if *action == Action::Clear {
        for file in &files {
            std::fs::remove_file(&file.path)?;
        }
    }
    let verb = if *action == Action::Clear { "Removed" } else { "Holding" };
    print(format_args!("{verb} {} ({megabytes:.1} MB) in {}", content(files.len()), cache.folder().display()))
}
