use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::Result;
use safetensors::Dtype;
use safetensors::tensor::TensorView;

use super::inputs::{self, ReadArgs};
use super::output::{Content, print, write_bytes};
use super::progress::{self, Bar};
use super::{keyword, within};
use hare_core::corpus::Document;
use hare_core::corpus::tokens::Breaks;
use hare_core::corpus::wrapping::suitable_breaks;
use hare_model::input::{Input, batches};
use hare_model::nn::matrix::Matrix;
use hare_model::pretrained::encoded::{ENCODING_BATCH, EncoderFeatures};
use hare_model::pretrained::sentence_vectors::SentenceEncoder;
use hare_model::spec::{DEFAULT_ENCODER, Kind, Precision, Spec};
use hare_model::{Progress, pretrained};

/// Run an encoder alone, to time it or to save each token's states
#[derive(clap::Args)]
#[command(after_help = "Example:\n  hare encode notes.jsonl --encoder google-bert/bert-base-cased --precision int8")]
pub struct Args {
    #[arg(required = true)]
    corpus: Vec<PathBuf>,
    #[arg(long, value_name = "HUB_NAME|DIR", default_value = DEFAULT_ENCODER)]
    encoder: String,
    /// How many of the last layers to keep, side by side
    #[arg(long, default_value_t = 1, value_parser = within(1..=100usize))]
    layers: usize,
    #[arg(long, default_value_t, ignore_case = true, value_parser = keyword::<Precision>())]
    precision: Precision,
    /// What context never crosses [default: paragraph for hard-wrapped text, else line]
    #[arg(long, ignore_case = true, value_parser = keyword::<Breaks>())]
    breaks: Option<Breaks>,
    /// Make one vector of each document, in int8, as `find --encoder` does of each passage
    #[arg(long, conflicts_with_all = ["layers", "precision", "breaks"])]
    pooled: bool,
    /// A safetensors file with a matrix per document id, a row per token, or one row with --pooled
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    read: ReadArgs,
}

pub fn run(args: &Args) -> Result<()> {
    // The encoder's weights are of the output's own kind.
    let encoder_files = inputs::files_under(Path::new(&args.encoder)).unwrap_or_default();
    let read = args.corpus.iter().cloned().chain(encoder_files.into_iter().map(|file| file.path.into()));
    args.read.guard(read)?.file(args.output.as_ref(), Content::Other)?;
    let documents = inputs::corpus(&args.corpus, &args.read.reading())?;
    if args.pooled {
        return pool(args, &documents);
    }
    let bar = Bar::new();
    let origin = pretrained::encoder_at(&args.encoder);
    if origin.kind == Kind::Elmo {
        let flags = [("--layers", args.layers != 1), ("--precision", args.precision != Precision::default())];
        progress::no_effect(flags, "on ELMo");
    }
    let spec = Spec { layers: args.layers, precision: args.precision, ..Spec::plain(origin) };
    let encoder = EncoderFeatures::load(&spec, None, &bar)?;

    let started = Instant::now();
    let breaks = args.breaks.unwrap_or_else(|| suitable_breaks(documents.iter().map(|own| own.text.as_str())));
    let inputs: Vec<Input> = documents.iter().map(|document| Input::new(document, breaks, None)).collect();
    let tokens = inputs.iter().map(Input::len).sum();
    let mut states = Vec::new();
    bar.start("Encoding", tokens);
    for batch in batches(&inputs, ENCODING_BATCH, Input::len) {
        let computed = encoder.states(&batch.iter().collect::<Vec<_>>())?;
        if args.output.is_some() {
            states.extend(computed);
        }
        bar.advance(batch.iter().map(Input::len).sum());
    }
    let seconds = started.elapsed().as_secs_f64();
    drop(bar);

    let pieces = inputs.iter().map(|input| encoder.pieces(input)).sum::<Result<usize, _>>()?;
    if let Some(path) = &args.output {
        write_bytes(path, &tensors_file(&documents, states.iter().map(|states| &states.values))?)?;
    }
    if args.json {
        return print(serde_json::json!({"tokens": tokens, "pieces": pieces, "seconds": seconds}));
    }
    print(format_args!(
        "{tokens} tokens ({pieces} pieces) in {seconds:.2} s: {:.0} pieces per second",
        pieces as f64 / seconds
    ))
}

fn pool(args: &Args, documents: &[Document]) -> Result<()> {
    let bar = Bar::new();
    let encoder = SentenceEncoder::load(&args.encoder, &bar)?;
    let texts: Vec<&str> = documents.iter().map(|document| document.text.as_str()).collect();
    let started = Instant::now();
    bar.start("Encoding", texts.len());
    let vectors = encoder.encode(&texts, &bar)?;
    let seconds = started.elapsed().as_secs_f64();
    drop(bar);
    if let Some(path) = &args.output {
        let rows: Vec<Matrix> = vectors.each_row().map(|row| Matrix::repeating(row, 1)).collect();
        write_bytes(path, &tensors_file(documents, &rows)?)?;
    }
    if args.json {
        return print(serde_json::json!({"documents": texts.len(), "seconds": seconds}));
    }
    print(format_args!("{} documents in {seconds:.2} s", texts.len()))
}

fn tensors_file<'a>(documents: &[Document], matrices: impl IntoIterator<Item = &'a Matrix>) -> Result<Vec<u8>> {
    let mut tensors = Vec::new();
    for (document, values) in documents.iter().zip(matrices) {
        let shape = vec![values.rows, values.cols];
        tensors.push((&document.id, TensorView::new(Dtype::F32, shape, bytemuck::cast_slice(&values.data))?));
    }
    Ok(safetensors::serialize(tensors, None)?)
}
