use std::path::PathBuf;
use std::time::Instant;

use anyhow::Result;
use safetensors::Dtype;
use safetensors::tensor::TensorView;

use super::inputs::{self, ReadArgs};
use super::output::{print, write_bytes};
use super::progress::Bar;
use super::recipe::is_elmo;
use super::{keyword, within};
use hare_core::corpus::tokens::Breaks;
use hare_model::Progress;
use hare_model::encoder::dense::Precision;
use hare_model::features::{DEFAULT_ENCODER, ENCODING_BATCH, Features, Kind, Source, Spec};
use hare_model::input::{Input, batches};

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
    #[arg(long, default_value_t, ignore_case = true, value_parser = keyword::<Breaks>())]
    breaks: Breaks,
    /// A safetensors file with a matrix per document id, a row per token
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    read: ReadArgs,
}

pub fn run(args: &Args) -> Result<()> {
    let (documents, bar) = (inputs::corpus(&args.corpus, &args.read.reading())?, Bar::new());
    let kind = if is_elmo(&args.encoder) { Kind::Elmo } else { Kind::Bert };
    let spec = Spec {
        kind,
        source: Some(args.encoder.clone()),
        context: 0,
        layers: args.layers,
        finetune: 0,
        precision: args.precision,
        extent: Default::default(),
    };
    let (features, started) = (Features::load(&spec, &bar)?, Instant::now());
    let inputs: Vec<Input> = documents.iter().map(|document| Input::new(document, args.breaks, None)).collect();
    let (tokens, mut states) = (inputs.iter().map(Input::len).sum(), Vec::new());
    bar.start("Encoding", tokens);
    for batch in batches(&inputs, ENCODING_BATCH, Input::len) {
        let computed = features.compute(&batch.iter().collect::<Vec<_>>())?;
        states.extend(computed.into_iter().filter(|_| args.output.is_some()).map(|(states, _)| states));
        bar.advance(batch.iter().map(Input::len).sum());
    }
    let seconds = started.elapsed().as_secs_f64();
    drop(bar);
    let pieces = match &features.source {
        Source::Bert(bert) => {
            inputs.iter().map(|input| Ok(bert.splitter.layout(input, spec.extent)?.ids.len())).sum::<Result<_>>()?
        }
        _ => tokens,
    };
    if let Some(path) = &args.output {
        let tensors = documents.iter().zip(&states).map(|(document, states)| {
            Ok((
                &document.id,
                TensorView::new(Dtype::F32, vec![states.rows, states.cols], bytemuck::cast_slice(&states.data))?,
            ))
        });
        write_bytes(path, &safetensors::serialize(tensors.collect::<Result<Vec<_>>>()?, None)?)?;
    }
    if args.json {
        return print(serde_json::json!({"tokens": tokens, "pieces": pieces, "seconds": seconds}));
    }
    print(format_args!(
        "{tokens} tokens ({pieces} pieces) in {seconds:.2} s: {:.0} pieces per second",
        pieces as f64 / seconds
    ))
}
