//! The one place where files become documents and sets.

use leptos::prelude::*;

use super::Stopped;
use super::batch::Batch;
use crate::web::browser::{grouped, mark};
use crate::web::job::Pace;
use crate::web::state::{Opened, Progress};
use hare_core::analysis::predicted::gold_as_set;
use hare_core::kd::sentences;
use hare_core::scores::Scores;
use hare_core::scores::collection::Collection;
use hare_formats::ReadOptions;
use hare_formats::input::source;
use hare_formats::kd::opened;

/// How many documents are read between two reports of progress.
const REPORT_EVERY: usize = 64;

pub struct Read {
    pub opened: Opened,
    /// What the readers could not keep.
    pub notices: Vec<String>,
}

pub async fn read(
    batches: &[Batch],
    options: &ReadOptions,
    progress: RwSignal<Option<Progress>>,
    pace: &mut Pace,
) -> Result<Read, Stopped> {
    mark("open-start");
    let folders: Vec<_> = batches.iter().map(Batch::with_folder).collect();
    let kd = opened::bundle(&folders, &options.notices).transpose()?;
    let mut scores = match &kd {
        Some(bundle) => sentences::as_scores(bundle),
        None => gather(batches, options, progress, pace).await?,
    };
    let mut notices = options.notices.take();
    let has_gold = scores.documents.iter().any(|scored| scored.document.gold.is_some());
    if scores.sets.is_empty() && has_gold {
        notices.push("These documents have no scores, so their gold is shown as a set.".to_owned());
        scores = gold_as_set(scores);
    }
    Ok(Read { opened: Opened::new(scores, kd), notices })
}

async fn gather(
    batches: &[Batch],
    options: &ReadOptions,
    progress: RwSignal<Option<Progress>>,
    pace: &mut Pace,
) -> Result<Scores, Stopped> {
    let mut sources = Vec::new();
    for batch in batches {
        sources.extend(source::plan(batch.files.clone(), batch.folder.as_deref(), options)?);
    }
    let mut collection = Collection::default();
    for (count, step) in source::gather(sources, options, &mut collection).enumerate() {
        step?;
        pace.yield_if_due().await.ok_or(Stopped::Superseded)?;
        if count % REPORT_EVERY == 0 {
            progress.set(Some(Progress { what: format!("Reading: {} documents", grouped(count)), done: None }));
        }
    }
    Ok(collection.finish())
}
