//! A document as training sees it: its tokens, and what is wanted of each.

use rayon::prelude::*;

use crate::features::frozen::Frozen;
use crate::input::Input;
use crate::recipe::Recipe;
use hare_core::corpus::Document;
use hare_core::corpus::bits::Bits;
use hare_core::corpus::gold::TokenGold;
use hare_core::corpus::tokens::overlapping;
use hare_core::scores::set::{Mode, SetInfo};

pub struct Example<'a> {
    pub document: &'a Document,
    pub input: Input<'a>,
    /// By label.
    pub gold: Vec<Option<TokenGold>>,
    /// The tokens at which a span begins even if the token before has its label.
    pub fresh_starts: Bits,
    /// In place of gold, a teacher's probabilities for each token.
    pub taught: Option<Frozen>,
}

impl<'a> Example<'a> {
    #[cfg(not(target_arch = "wasm32"))]
    pub fn taught(document: &'a Document, input: Input<'a>, probabilities: Frozen) -> Self {
        Self { document, fresh_starts: Bits::zeros(input.len()), input, gold: Vec::new(), taught: Some(probabilities) }
    }

    /// Whether any label is relevant at a token. `None` if it was reviewed for none.
    pub fn relevance(&self, token: usize) -> Option<bool> {
        self.gold.iter().flatten().filter_map(|gold| gold.get(token)).max()
    }
}

/// Those of the documents whose gold says something about a label of `set`.
pub fn examples<'a>(documents: &[&'a Document], recipe: &Recipe, set: &SetInfo) -> Vec<Example<'a>> {
    let example = |&document: &&'a Document| {
        let input = Input::new(document, recipe.breaks_in(&document.text), recipe.longest_passage());
        let on_tokens = |label| document.gold.as_ref()?.on_tokens(&input.tokens, &set.label_filter(label));
        let gold: Vec<_> = (0..set.labels.len()).map(on_tokens).collect();
        let fresh_starts = fresh_starts(document, &input, set);
        gold.iter().any(Option::is_some).then_some(Example { document, input, gold, fresh_starts, taught: None })
    };
    documents.par_iter().filter_map(example).collect()
}

/// After a break, and where labels compete also at each span that lies in no other, so that neighbours stay apart.
fn fresh_starts(document: &Document, input: &Input, set: &SetInfo) -> Bits {
    let mut starts = Bits::zeros(input.len());
    let mut insides = Bits::zeros(input.len());
    if set.mode == Mode::Multiclass {
        let fragments = document.gold.iter().flat_map(|gold| gold.fragments());
        for (range, _) in fragments.filter(|(_, label)| set.label_named(label).is_some()) {
            let run = overlapping(&input.tokens, range);
            if !run.is_empty() {
                starts.fill(run.start..run.start + 1);
                insides.fill(run.start + 1..run.end);
            }
        }
    }
    let mut starts = starts.without(&insides);
    for &token in &input.breaks {
        starts.fill(token..token + 1);
    }
    starts
}

pub fn inputs<'a>(examples: &'a [Example]) -> Vec<&'a Input<'a>> {
    examples.iter().map(|example| &example.input).collect()
}
