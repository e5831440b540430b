use std::path::PathBuf;

use anyhow::Result;
use hare_formats::stored::report_page;
use hare_review::report::methods::Methods;

use super::output::{Content, print, print_table, write_bytes};
use super::reviewed::ReviewArgs;

/// Report how a topic was reviewed, with every figure computed anew
#[derive(clap::Args)]
#[command(after_help = "Examples:
  hare report review.hare -o report.html
  hare report review.hare --topic Falls --json")]
pub struct Args {
    /// Save it as one HTML page to print
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Print the figures as JSON
    #[arg(long)]
    json: bool,
    /// Leave out the topic's name, its queries and the names of files, and number the codes and reviewers
    #[arg(long)]
    no_text: bool,
    #[command(flatten)]
    review: ReviewArgs,
}

fn print_sections(methods: &Methods) -> Result<()> {
    // Users' text must not reach the terminal as escape codes.
    let visible = |text: &str| text.replace(char::is_control, " ");
    print(visible(&methods.title()))?;
    for section in methods.sections() {
        print(format_args!("\n{}", section.title))?;
        for paragraph in &section.paragraphs {
            print(format_args!("  {}", visible(paragraph)))?;
        }
        for table in &section.tables {
            print_table(&table.0)?;
        }
    }
    Ok(())
}

pub fn run(args: &Args) -> Result<()> {
    args.review.guard()?.file(args.output.as_ref(), Content::Other)?;
    let (workspace, topics) = args.review.read(true)?;
    let results = workspace.results(topics, None);
    let mut methods = Methods::of(&results, &results.topics[0]);
    if args.no_text {
        methods = methods.without_text();
    }
    if let Some(path) = &args.output {
        write_bytes(path, report_page::write(&methods).as_bytes())?;
    }
    match (args.json, &args.output) {
        (true, _) => print(serde_json::json!(methods)),
        (false, None) => print_sections(&methods),
        (false, Some(_)) => Ok(()),
    }
}
