//! The viewer with scores or a model inside it.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use hare_core::scores::collection::Collection;
use hare_core::scores::{Scores, anonymous};
use hare_model::model::Model;

use crate::api::support::output::{Consent, Content, Guard, write_bytes};
use crate::api::support::page::{self, Finder, Load};
use crate::api::support::progress;
use crate::api::support::selection::{ScoresArgs, no_scores};

#[derive(Clone, Copy, clap::Args)]
pub struct Disclosure {
    /// Leave out text, ids and metadata, and number the sets and labels, to share figures alone
    #[arg(long, requires = "scores")]
    pub no_text: bool,
    /// With --no-text, keep the names of sets and labels. They may be a query, a topic or a file's name
    #[arg(long, requires = "no_text")]
    pub keep_names: bool,
}

/// Says what of the documents the page will give away.
pub fn load(paths: &[PathBuf], input: &ScoresArgs, disclosure: Disclosure) -> Result<Scores> {
    let mut scores = input.load(paths, Collection::keeping_rival_sets_apart())?;
    ensure!(!scores.sets.is_empty(), no_scores(&paths[0]));
    if disclosure.no_text {
        strip(&mut scores, disclosure.keep_names);
    } else {
        let count = scores.documents.len();
        progress::say(format_args!(
            "The export holds the full text of {count} documents. To share figures alone, pass --no-text."
        ));
    }
    Ok(scores)
}

fn strip(scores: &mut Scores, keeps_names: bool) {
    anonymous::strip(scores);
    if keeps_names {
        progress::say("The export holds scores, gold, and the names of sets and labels, but no text, ids or metadata.");
        return;
    }
    progress::say("The export holds scores and gold, but no text, ids, metadata or names. In it:");
    for (number, name) in anonymous::number_names(scores) {
        progress::say(format_args!("  {number} is {name:?}"));
    }
}

/// Says what of the training text the page will give away.
pub fn finder(model: &Model, with_examples: bool) -> Result<Finder> {
    let finder = Finder::new(model, with_examples)?;
    match model.tagger() {
        Some(tagger) if with_examples => {
            progress::warn(format_args!(
                "the page holds {} spans of training text, word for word",
                tagger.examples.len()
            ));
        }
        Some(_) => progress::say("The page holds the model's weights, and none of its training text."),
        None => progress::say("The page holds the list of terms."),
    }
    Ok(finder)
}

/// The viewer as one file.
pub fn viewer(scores: &Scores) -> Result<String> {
    page::single_file(&Load::of_data(page::gzipped(scores)?))
}

pub fn save_viewer(paths: &[PathBuf], input: &ScoresArgs, disclosure: Disclosure, output: &PathBuf) -> Result<()> {
    input.guard(paths)?.file(output, Content::Viewer)?;
    write_bytes(output, viewer(&load(paths, input, disclosure)?)?.as_bytes())
}

pub fn save_finder(model: &Model, with_examples: bool, output: &PathBuf, consent: Consent) -> Result<()> {
    Guard::without_inputs(consent).file(output, Content::Viewer)?;
    let inside = Load { finder: Some(finder(model, with_examples)?), ..Load::default() };
    write_bytes(output, page::single_file(&inside)?.as_bytes())
}
