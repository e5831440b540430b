use std::path::PathBuf;

use anyhow::Result;
use serde_json::json;

use super::inputs::{self, ReadArgs};
use super::output::{print, print_table};
use super::{keyword, progress};
use hare_core::analysis::metrics::ratio;
use hare_core::analysis::statistics::{GoldCounts, Statistics};
use hare_core::corpus::tokens::Breaks;
use hare_core::corpus::wrapping::suitable_breaks;
use hare_core::report::table::{Cell, Table};

/// Count a corpus's documents, tokens and gold, as the paper's Table 1 does
#[derive(clap::Args)]
#[command(after_help = "Example:\n  hare stats train.jsonl dev.jsonl")]
pub struct Args {
    #[arg(required = true)]
    corpus: Vec<PathBuf>,
    /// What a gold segment never crosses [default: paragraph for hard-wrapped text, else line]
    #[arg(long, ignore_case = true, value_parser = keyword::<Breaks>())]
    breaks: Option<Breaks>,
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    read: ReadArgs,
}

pub fn run(args: &Args) -> Result<()> {
    args.read.guard(&args.corpus)?;
    let reading = args.read.reading();
    let mut statistics = Statistics::default();
    for document in inputs::documents(inputs::sources(&args.corpus, &reading)?, &reading) {
        let document = document?;
        statistics.add(&document, args.breaks.unwrap_or_else(|| suitable_breaks([document.text.as_str()])));
    }
    progress::report(&reading.notices);
    let Statistics { documents, labelled_documents: labelled, tokens, any_label, labels } = statistics;
    let mut table =
        Table::new(["Label", "Documents", "Tokens", "Segments", "Tokens per document", "Segments per document"]);
    table.rows.push(row("Any label", &any_label, labelled));
    table.rows.extend(labels.iter().map(|(name, counts)| row(name, counts, labelled)));
    let mean = ratio(tokens, documents);
    if args.json {
        return print(json!({
            "documents": documents,
            "labelled_documents": labelled,
            "tokens": tokens,
            "tokens_per_document": mean,
            "gold": table,
        }));
    }
    print(format_args!(
        "{documents} documents ({labelled} labelled), {tokens} tokens, {:.1} per document",
        mean.unwrap_or(0.0)
    ))?;
    if labelled > 0 {
        print("")?;
        print_table(&table)?;
    }
    Ok(())
}

fn row(name: &str, counts: &GoldCounts, labelled_documents: usize) -> Vec<Cell> {
    vec![
        name.into(),
        counts.documents.into(),
        counts.tokens.into(),
        counts.segments.into(),
        ratio(counts.tokens, labelled_documents).into(),
        ratio(counts.segments, labelled_documents).into(),
    ]
}
