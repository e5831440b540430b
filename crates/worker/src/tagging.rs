//! Scores documents with a model that came in the page or from the user's disk.

use std::io::Read;

use crate::{ModelFiles, Untagged};
use hare_core::corpus::Document;
use hare_core::scores::set::SetInfo;
use hare_core::scores::stored::document_line;
use hare_formats::input::file::File;
use hare_formats::input::notices::Notices;
use hare_formats::terms;
use hare_model::model::Model;
use hare_model::scoring::{BatchScorer, ScoringOptions};
use hare_model::{Quiet, portable, storage};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

pub struct Tagging {
    model: Model,
    options: ScoringOptions,
}

impl Tagging {
    /// With what could not be kept as it was.
    pub fn open(files: &ModelFiles, attached: &[u8]) -> Result<(Self, Vec<String>)> {
        let mut options = ScoringOptions::default();
        let notices = Notices::default();
        let model = match files {
            ModelFiles::Packed => {
                let mut bytes = Vec::new();
                File::in_memory("the page's model", attached).bytes()?.read_to_end(&mut bytes)?;
                let model;
                (model, options.rationales) = portable::unpack(&bytes)?;
                model
            }
            ModelFiles::Folder { description } => {
                storage::from_bytes(description.as_bytes(), attached.to_vec())?.into()
            }
            ModelFiles::Terms { name } => {
                let file = File::in_memory(name, attached);
                Model::of_terms(terms::read(&file, None, &notices)?, file.title())
            }
        };
        Ok((Self { model, options }, notices.take()))
    }

    pub fn set(&self) -> Result<SetInfo> {
        Ok(BatchScorer::new(&self.model, &self.options)?.set())
    }

    /// A line of a scores file for each, without its text.
    pub fn tag(&self, documents: Vec<Untagged>) -> Result<Vec<String>> {
        let scorer = BatchScorer::new(&self.model, &self.options)?;
        let document = |Untagged { text, tokens }| Document { given_tokens: tokens, ..Document::new("", text) };
        let sets = [scorer.set()];
        let mut lines = Vec::new();
        for mut scored in scorer.score(documents.into_iter().map(document).collect(), &Quiet)? {
            scored.text_withheld = true;
            lines.push(document_line(&scored, &sets, true));
        }
        Ok(lines)
    }
}
