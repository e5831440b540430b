use std::path::PathBuf;

use anyhow::Result;
use serde_json::json;

use super::inputs::{self, ReadArgs};
use super::output::{print, print_table, table_json};
use super::{keyword, progress};
use hare_core::analysis::metrics::ratio;
use hare_core::analysis::statistics::{GoldCounts, Statistics};
use hare_core::corpus::tokens::Breaks;
use hare_core::report::table::Table;

/// Count a corpus's documents, tokens and gold, as the paper's Table 1 does
#[derive(clap::Args)]
#[command(after_help = "Example:\n  hare stats train.jsonl dev.jsonl")]
pub struct Args {
    #[arg(required = true)]
    corpus: Vec<PathBuf>,
    /// What a gold segment never crosses
    #[arg(long, default_value_t, ignore_case = true, value_parser = keyword::<Breaks>())]
    breaks: Breaks,
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    read: ReadArgs,
}

pub fn run(args: &Args) -> Result<()> {
    let (reading, mut statistics) = (args.read.reading(), Statistics::default());
    for document in inputs::documents(inputs::sources(&args.corpus, &reading)?, &reading) {
        statistics.add(&document?, args.breaks);
    }
    progress::report(&reading.notices);
    let Statistics { documents, labelled_documents: labelled, tokens, any_label, labels } = statistics;
    let row = |(name, counts): (&str, &GoldCounts)| {
        let averages = [counts.tokens, counts.segments].map(|count| ratio(count, labelled).into());
        [name.into(), counts.documents.into(), counts.tokens.into(), counts.segments.into()]
            .into_iter()
            .chain(averages)
            .collect()
    };
    let rows = [("Any label", &any_label)]
        .into_iter()
        .chain(labels.iter().map(|(name, counts)| (name.as_str(), counts)))
        .map(row);
    let table =
        Table::new(["Label", "Documents", "Tokens", "Segments", "Tokens per document", "Segments per document"])
            .with_rows(rows);
    let mean = ratio(tokens, documents);
    if args.json {
        let gold = table_json(&table);
        return print(
            json!({"documents": documents, "labelled_documents": labelled, "tokens": tokens, "tokens_per_document": mean, "gold": gold}),
        );
    }
    print(format_args!(
        "{documents} documents ({labelled} labelled), {tokens} tokens, {:.1} per document",
        mean.unwrap_or(0.0)
    ))?;
    if labelled > 0 { print("").and_then(|()| print_table(&table)) } else { Ok(()) }
}
