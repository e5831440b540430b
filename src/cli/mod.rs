//! The command line: arguments, files, progress, the local server and export.

mod account;
mod agree;
mod any_model;
mod cache;
mod compare;
mod convert;
mod cv;
pub mod embedded;
mod encode;
mod eval;
mod export;
mod find;
mod inputs;
mod journal;
mod kd;
mod kd_score;
mod marks;
mod merge;
mod model_errors;
mod model_folder;
mod output;
mod page;
mod predict;
mod progress;
mod rank;
mod reading;
mod recipe;
mod remedies;
mod report;
mod results;
mod reviewed;
mod selection;
mod set_choice;
mod settings;
mod simulate;
mod site;
mod stats;
mod train;
mod training_data;
mod tune;
mod tune_plot;
mod view;

use std::ffi::OsString;
use std::fmt::Display;
use std::process::ExitCode;
use std::str::FromStr;

use anyhow::Result;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{CommandFactory, Parser, Subcommand};
use strum::VariantArray;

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

/// Parses one of the core's enums, and lists its values in the help.
fn keyword<T>() -> impl TypedValueParser<Value = T>
where
    T: VariantArray + Display + FromStr<Err = strum::ParseError> + Clone + Send + Sync + 'static,
{
    PossibleValuesParser::new(T::VARIANTS.iter().map(T::to_string)).try_map(|name| name.parse::<T>())
}

/// Parses a number that must lie in `range`.
fn within<T>(range: std::ops::RangeInclusive<T>) -> impl Fn(&str) -> Result<T, String> + Clone
where
    T: FromStr + PartialOrd + Display + Clone,
{
    move |text| {
        let number = text.trim().parse().ok().filter(|number| range.contains(number));
        number.ok_or_else(|| format!("expected a number from {} to {}", range.start(), range.end()))
    }
}

fn key_and_value(text: &str) -> Result<(String, String), &'static str> {
    text.split_once('=').map(|(key, value)| (key.to_owned(), value.to_owned())).ok_or("expected KEY=VALUE")
}
