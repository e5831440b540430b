use std::path::PathBuf;

use anyhow::{Result, ensure};
use hare_documents::readers::references::to_ris;
use hare_formats::input::notices::Notices;
use hare_formats::stored::corrections::{self, Target};
use hare_formats::tables::excel;
use hare_review::export::Corrections;
use hare_review::report::results::Results;
use hare_review::report::results::tables::{NoSuchTable, TableName};

use super::output::{Content, has_extension, is_stream, receipt, write_bytes, write_table};
use super::{keyword, progress};
use crate::api::jobs::review::{ReviewOptions, table};

/// Give what a review found, as the page's Results view does
#[derive(clap::Args)]
#[command(after_help = "Examples:
  hare results review.hare -o results.xlsx
  hare results notes.csv --marks marks.json --table documents --group-by patient -o patients.csv
  hare results review.hare --topic Falls -o gold.jsonl")]
pub struct Args {
    /// A workbook of every table (.xlsx), one table (.csv, .tsv), the screened records (.ris), or one topic's marks
    /// as gold (.jsonl); - is CSV on standard output
    #[arg(short, long, value_name = "FILE", default_value = "-")]
    output: PathBuf,
    /// Only this table [default for CSV: passages, or documents with --group-by]
    #[arg(long, ignore_case = true, value_parser = keyword::<TableName>())]
    table: Option<TableName>,
    /// Give a row for each value of this column, such as a patient's number
    #[arg(long, value_name = "COLUMN")]
    group_by: Option<String>,
    /// Only this topic
    #[arg(long, value_name = "NAME")]
    pub topic: Option<String>,
    #[command(flatten)]
    review: ReviewOptions,
}

fn gold(results: &Results, notices: &Notices) -> Vec<u8> {
    let tally = &results.topics[0].tally;
    let corrections = Corrections::of(tally, |index| results.documents[index].clone());
    for warning in corrections.warnings(&tally.topic) {
        progress::say(warning);
    }
    corrections::write(&corrections.documents, &tally.topic.name, Target::Jsonl, notices).1
}

pub fn run(args: &Args) -> Result<()> {
    let is = |extension| has_extension(&args.output, extension);
    let is_table = is("csv") || is("tsv") || is_stream(&args.output);
    ensure!(
        is_table || is("xlsx") || is("ris") || is("jsonl"),
        "the output must end in .xlsx, .csv, .tsv, .ris or .jsonl"
    );
    let shapes_tables = args.table.is_some() || args.group_by.is_some();
    ensure!(is_table || is("xlsx") || !shapes_tables, "--table and --group-by are for .xlsx, .csv and .tsv only");

    let content = if is_table {
        Content::Table
    } else if is("xlsx") {
        Content::Workbook
    } else {
        Content::Corpus
    };
    args.review.guard()?.file(&args.output, content)?;

    let review = args.review.open()?;
    let topic = args.topic.as_deref();
    let results = if is("jsonl") { review.results_of_one(topic)? } else { review.results(topic)? };
    let notices = Notices::default();
    if is_table {
        return write_table(&args.output, &table(&results, args.table, args.group_by.as_deref())?);
    }
    let bytes = if is("jsonl") {
        gold(&results, &notices)
    } else if is("ris") {
        ensure!(results.is_screening(), NoSuchTable::NotScreening);
        results.records().iter().map(to_ris).collect::<String>().into_bytes()
    } else if args.table.is_some() {
        excel::workbook(&[("Results", table(&results, args.table, args.group_by.as_deref())?)], &notices)?
    } else {
        excel::workbook(&results.workbook(args.group_by.as_deref())?, &notices)?
    };
    progress::report(&notices);
    write_bytes(&args.output, &bytes)?;
    if is("jsonl") {
        receipt::note_gold(&args.output);
    }
    Ok(())
}
