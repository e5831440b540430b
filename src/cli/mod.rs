//! The command line: a file for each command, which parses, calls the library and prints.

mod agree;
mod cache;
mod compare;
mod convert;
mod cv;
mod encode;
mod eval;
mod export;
mod find;
mod journal;
mod kd;
mod kd_score;
mod merge;
mod predict;
mod rank;
mod report;
mod results;
mod simulate;
mod site;
mod stats;
mod train;
mod tune;
mod tune_plot;
mod view;

use std::ffi::OsString;
use std::process::ExitCode;

use anyhow::Result;
use clap::{CommandFactory, Parser, Subcommand};

use crate::api::support::values::{keyword, within};
use crate::api::support::{
    account, any_model, inputs, marks, model_errors, model_folder, output, page, progress, reading, recipe, remedies,
    selection, training_data,
};

/// Find where a topic appears in a pile of documents.
#[derive(Parser)]
#[command(name = "hare", version, max_term_width = 110, after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

const EXAMPLES: &str = "Examples:
  hare demo
  hare find notes.csv --query falls -o scores.json
  hare train labelled/ -o model
  hare predict model notes.csv -o scores.json
  hare view scores.json";

#[derive(Subcommand)]
enum Command {
    Find(find::Args),
    Results(results::Args),
    Report(report::Args),
    Agree(agree::Args),
    Train(train::Args),
    Predict(predict::Args),
    Cv(cv::Args),
    Tune(tune::Args),
    Eval(eval::Args),
    Rank(rank::Args),
    Compare(compare::Args),
    Simulate(simulate::Args),
    Stats(stats::Args),
    Convert(convert::Args),
    Merge(merge::Args),
    View(view::Args),
    Export(export::Args),
    Demo(view::DemoArgs),
    #[command(subcommand)]
    Kd(kd::Command),
    Encode(encode::Args),
    Cache(cache::Args),
    /// Print the licences of HARE and of the work of others that it holds
    #[command(after_help = "Example:\n  hare notices > NOTICES.txt")]
    Notices,
    /// Print a completion script for a shell
    #[command(after_help = "Example:\n  hare completions bash > ~/.local/share/bash-completion/completions/hare")]
    Completions {
        shell: clap_complete::Shell,
    },
}

fn run(command: Command) -> Result<()> {
    match command {
        Command::Find(args) => find::run(&args),
        Command::Results(args) => results::run(&args),
        Command::Report(args) => report::run(&args),
        Command::Agree(args) => agree::run(&args),
        Command::Train(args) => train::run(&args),
        Command::Predict(args) => predict::run(&args),
        Command::Cv(args) => cv::run(&args),
        Command::Tune(args) => tune::run(&args),
        Command::Eval(args) => eval::run(&args),
        Command::Rank(args) => rank::run(&args),
        Command::Compare(args) => compare::run(&args),
        Command::Simulate(args) => simulate::run(&args),
        Command::Stats(args) => stats::run(&args),
        Command::Convert(args) => convert::run(&args),
        Command::Merge(args) => merge::run(&args),
        Command::View(args) => view::run(&args),
        Command::Export(args) => export::run(&args),
        Command::Demo(args) => view::demo(&args),
        Command::Kd(command) => kd::run(&command),
        Command::Encode(args) => encode::run(&args),
        Command::Cache(args) => cache::run(&args),
        Command::Notices => output::print(page::own_notices()),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "hare", &mut script);
            output::print(String::from_utf8_lossy(&script))
        }
    }
}

pub fn main() -> ExitCode {
    ExitCode::from(status_of(std::env::args_os()))
}

/// Runs the command, whose first argument is its own name.
pub fn status_of(arguments: impl IntoIterator<Item = OsString>) -> u8 {
    let Err(error) = run(Cli::parse_from(arguments).command).and_then(|()| account::close()) else { return 0 };
    account::save_after_failure();
    let mut causes = error.chain().filter_map(|cause| cause.downcast_ref::<std::io::Error>());
    // The reader of a pipe, such as `head`, has had enough.
    if causes.any(|cause| cause.kind() == std::io::ErrorKind::BrokenPipe) {
        return 0;
    }
    progress::say(format_args!("error: {}", remedies::explain(&error)));
    1
}
