//! Gives a link that was made on several local files its view back, in whatever order they are opened again.

use super::batch::Batch;
use super::opening::Origin;
use crate::web::link::Link;
use hare_core::corpus::sorting::sort_by_key;

/// More loose files than this are a pile, of which a link names only the first.
const MOST_NAMED_TOGETHER: usize = 8;

/// In the order in which they were first opened.
pub fn linked_names(link: &Link) -> Vec<String> {
    link.file.iter().chain(&link.added).cloned().collect()
}

/// Those by which a link may know it.
fn names(batch: &Batch) -> Vec<&String> {
    match &batch.folder {
        Some(folder) => vec![folder],
        None => batch.files.iter().map(|file| &file.name).collect(),
    }
}

pub fn holds(batches: &[Batch], name: &String) -> bool {
    batches.iter().any(|batch| names(batch).contains(&name))
}

/// Loose files that were picked together now may have been gold and predictions.
fn split_off_predictions(mut batch: Batch, link: &Link) -> Vec<Batch> {
    let linked = linked_names(link);
    let (predicted, others): (Vec<&String>, Vec<&String>) =
        names(&batch).into_iter().filter(|name| linked.contains(name)).partition(|name| link.predicted.contains(name));
    let is_mixed = !predicted.is_empty() && !others.is_empty();
    if !predicted.is_empty() || !others.is_empty() {
        batch.is_predicted = others.is_empty();
    }
    if !is_mixed {
        return vec![batch];
    }
    let mut predictions = batch.clone();
    predictions.is_predicted = true;
    predictions.files = batch.files.extract_if(.., |file| link.predicted.contains(&file.name)).collect();
    vec![batch, predictions]
}

/// What is open and what was just picked, as the link had them.
pub fn arranged(link: &Link, mut open: Vec<Batch>, picked: Vec<Batch>) -> (Origin, Vec<Batch>) {
    let linked = linked_names(link);
    let downloaded: Vec<Batch> = open.drain(..usize::from(link.file.is_none()).min(open.len())).collect();
    open.retain(|batch| !names(batch).into_iter().all(|name| holds(&picked, name)));
    let mut local: Vec<Batch> =
        open.into_iter().chain(picked).flat_map(|own| split_off_predictions(own, link)).collect();
    let rank = |name: &String| linked.iter().position(|own| own == name).unwrap_or(linked.len());
    for batch in local.iter_mut().filter(|batch| batch.folder.is_none()) {
        sort_by_key(&mut batch.files, |file| rank(&file.name));
    }
    sort_by_key(&mut local, |batch| rank(&batch.name()));
    let mut origin = Origin::of(link);
    origin.added.retain(|name| holds(&local, name));
    (origin, [downloaded, local].concat())
}

/// Has `origin` name each of a few files of scores that were picked together, so that its link asks for them all.
pub fn name_each(origin: &mut Origin, batches: &[Batch]) {
    let local = &batches[usize::from(origin.file.is_none()).min(batches.len())..];
    for name in local.iter().map(names).filter(|names| names.len() <= MOST_NAMED_TOGETHER).flatten() {
        if origin.file.as_ref() != Some(name) && !origin.added.contains(name) {
            origin.added.push(name.clone());
        }
    }
}
