use std::path::PathBuf;

use anyhow::Result;
use hare_formats::stored::report_page;
use hare_review::report::methods::Methods;

use super::output::{Content, print, print_table, write_bytes};
use crate::api::jobs::review::ReviewOptions;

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
    /// Only this topic
    #[arg(long, value_name = "NAME")]
    pub topic: Option<String>,
    #[command(flatten)]
    review: ReviewOptions,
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
    let methods = args.review.open()?.report(args.topic.as_deref(), args.no_text)?;
    if let Some(path) = &args.output {
        write_bytes(path, report_page::write(&methods).as_bytes())?;
    }
    match (args.json, &args.output) {
        (true, _) => print(serde_json::json!(methods)),
        (false, None) => print_sections(&methods),
        (false, Some(_)) => Ok(()),
    }
}
