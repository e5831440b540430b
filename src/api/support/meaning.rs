//! `--encoder`: the vectors by which a review finds by meaning.

use std::sync::Arc;

use anyhow::Result;
use hare_model::pretrained::sentence_vectors::{SentenceEncoder, default_cache};
use hare_review::learner::{Pile, TrainingSet};
use hare_review::meaning::TextVectors;
use hare_review::workspace::Workspace;

use super::progress::{self, Bar};

/// Gives the workspace all the vectors that it can use, and returns its `pile` with them.
pub fn encode(workspace: &mut Workspace, pile: Arc<Pile>, training: &TrainingSet, name: &str) -> Result<Arc<Pile>> {
    let listener = progress::listener();
    let bar = Bar::new();
    let shown = listener.as_deref().map_or(&bar as &dyn hare_model::Progress, |listener| listener);
    let encoder = SentenceEncoder::load(name, shown)?;
    if !pile.suits_meaning() {
        progress::no_effect(
            [("--encoder", true)],
            "on text that is not English, or on long documents that are read whole",
        );
        return Ok(pile);
    }
    let texts = workspace.all_texts_to_encode(&pile, training);
    let cache = default_cache()?;
    let mut vectors = TextVectors::new(&encoder.name, encoder.width());
    let made = encoder.encode_cached(&texts, &cache, shown, |text, vector| vectors.insert(text, vector))?;
    drop(bar);
    if made > 0 {
        progress::say(format_args!(
            "Texts encoded: {made} of {}. Their vectors are cached in {}. `hare cache clear` removes them.",
            vectors.len(),
            cache.folder().display()
        ));
    }
    workspace.add_vectors(vectors);
    Ok(workspace.index(pile.unit())?)
}
