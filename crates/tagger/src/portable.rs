//! A model in one piece, to travel inside a page: a line of JSON, and then any weights.

use serde::{Deserialize, Serialize};

use crate::model::Model;
use crate::scoring::Rationales;
use crate::storage::{self, DESCRIPTION, Description};
use crate::{Error, Result};
use hare_core::terms::TermList;

const NAME: &str = "the page's model";

#[derive(Serialize, Deserialize)]
enum Header {
    Tagger { description: String },
    Terms { name: String, entries: Vec<(String, String)> },
}

/// Spans of the training text go in only `with_examples`.
pub fn pack(model: &Model, with_examples: bool) -> Result<Vec<u8>> {
    if with_examples && model.tagger().is_none_or(|tagger| tagger.examples.is_empty()) {
        return Err(Error::NoExamples);
    }
    let (header, weights) = match model {
        Model::Tagger(tagger) => {
            let saved = storage::to_bytes(tagger)?;
            let description = Description::parse(DESCRIPTION, &saved.description)?;
            description.check_portable()?;
            let description = String::from_utf8_lossy(&description.into_file(with_examples)?).into_owned();
            (Header::Tagger { description }, saved.weights.unwrap_or_default())
        }
        Model::Terms(list, set) => {
            let entries = list.entries().map(|(term, label)| (term.to_owned(), label.to_owned())).collect();
            (Header::Terms { name: set.name.clone(), entries }, Vec::new())
        }
        #[cfg(not(target_arch = "wasm32"))]
        Model::Checkpoint(classifier) => return Err(Error::NotPortable(classifier.set.name.clone())),
    };
    let header = serde_json::to_vec(&header).map_err(|error| Error::Unstorable(error.into()))?;
    Ok([&header[..], b"\n", &weights].concat())
}

/// Also says how its segments are to be explained, since examples are packed for nothing else.
pub fn unpack(bytes: &[u8]) -> Result<(Model, Rationales)> {
    let mut parts = bytes.splitn(2, |&byte| byte == b'\n');
    let header =
        serde_json::from_slice(parts.next().unwrap_or_default()).map_err(|error| Error::malformed(NAME, error))?;
    match header {
        Header::Tagger { description } => {
            let tagger = storage::from_bytes(description.as_bytes(), parts.next().unwrap_or_default().to_vec())?;
            let rationales = if tagger.examples.is_empty() { Rationales::None } else { Rationales::WordsAndExamples };
            Ok((tagger.into(), rationales))
        }
        Header::Terms { name, entries } => {
            let mut list = TermList::default();
            for (term, label) in entries {
                list.add(&term, Some(&label)).map_err(|error| Error::malformed(NAME, error))?;
            }
            Ok((Model::of_terms(list, &name), Rationales::None))
        }
    }
}
