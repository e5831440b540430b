//! Gathers the documents of several sources.

use crate::input::error::{Place, ReadError};
use crate::input::file::File;
use crate::{ReadOptions, Record, Stream};
use hare_core::scores::Scores;
use hare_core::scores::collection::{Added, Collection};

pub use crate::input::plan::{plan, plan_among_others};
pub use crate::input::planned::Source;

/// Reads sources whole into one collection. It gives way after each document, so a page can draw.
pub fn gather<'a>(
    sources: Vec<Source>,
    reading: &'a ReadOptions,
    collection: &'a mut Collection,
) -> impl Iterator<Item = Result<(), ReadError>> + 'a {
    let mut sources = sources.into_iter();
    let mut path = String::new();
    let mut stream = Stream::of_list(Vec::new());
    std::iter::from_fn(move || {
        if let Some(record) = stream.records.next() {
            return Some(record.and_then(|record| collect(record, &path, collection, reading)));
        }
        let source = sources.next()?;
        path = source.path().to_owned();
        stream = match source.open(reading) {
            Ok(opened) => opened,
            Err(error) => return Some(Err(error)),
        };
        collection.begin(&stream.sets);
        collection.shards.add(&stream.sets, stream.shards.as_ref());
        Some(Ok(()))
    })
}

fn collect(record: Record, path: &str, collection: &mut Collection, reading: &ReadOptions) -> Result<(), ReadError> {
    let place = Place { file: path, line: record.line };
    let document = &record.scored.document;
    let source = document.listed_files().pop().unwrap_or(&document.id).to_owned();
    match collection.add(record.scored).map_err(|cause| place.error(cause))? {
        Added::LosingNothing => {}
        Added::ReplacingGold => reading.notices.add("documents whose gold was replaced by a later file's", place),
        Added::ReadDifferently => {
            let what = "documents that are stored already with a text that differs, which was kept; to add a file anew, rename it";
            reading.notices.add(what, place);
        }
        Added::Renamed => {
            reading.notices.add("documents given a number, since another text has their id and both are kept", source)
        }
    }
    Ok(())
}

/// Everything in `files`, as one set of scores.
pub fn read_all(files: Vec<File>, folder: Option<&str>, reading: &ReadOptions) -> Result<Scores, ReadError> {
    let mut collection = Collection::default();
    for step in gather(plan(files, folder, reading)?, reading, &mut collection) {
        step?;
    }
    Ok(collection.finish())
}
