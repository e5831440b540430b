//! Pairs the documents of two labelled corpora.

use std::collections::HashMap;

use super::{Agreement, Comparing};
use hare_core::corpus::Document;
use hare_core::corpus::gold::LabelFilter;

/// The ids of the documents that could not be compared.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct LeftOut {
    pub only_in: [Vec<String>; 2],
    pub unlabelled: Vec<String>,
    pub with_other_text: Vec<String>,
}

impl LeftOut {
    pub fn sentences(&self, [first, second]: [&str; 2]) -> Vec<String> {
        let kinds = [
            (&self.only_in[0], format!("only {first} has them")),
            (&self.only_in[1], format!("only {second} has them")),
            (&self.unlabelled, "one or both have no labels on them".to_owned()),
            (&self.with_other_text, "their texts differ".to_owned()),
        ];
        let sentence = |(ids, why): (&Vec<String>, String)| {
            Some(format!("Documents left out because {why}: {}, such as {:?}.", ids.len(), ids.first()?))
        };
        kinds.into_iter().filter_map(sentence).collect()
    }
}

/// Documents are paired by id, or else by their text.
pub fn compare_corpora([first, second]: [&[Document]; 2], topic: &LabelFilter) -> (Agreement, LeftOut) {
    let mut unpaired: HashMap<&str, &Document> = second.iter().map(|document| (&*document.id, document)).collect();
    let by_id: Vec<Option<&Document>> = first.iter().map(|document| unpaired.remove(&*document.id)).collect();
    let rest = second.iter().rev().filter(|document| unpaired.contains_key(&*document.id));
    let by_text: HashMap<&str, &str> = rest.map(|document| (&*document.text, &*document.id)).collect();

    let mut comparing = Comparing::default();
    let mut left_out = LeftOut::default();
    for (own, other) in first.iter().zip(by_id) {
        let Some(other) = other.or_else(|| unpaired.remove(by_text.get(&*own.text)?)) else {
            left_out.only_in[0].push(own.id.clone());
            continue;
        };
        match (&own.gold, &other.gold) {
            _ if own.text != other.text => left_out.with_other_text.push(own.id.clone()),
            (Some(gold), Some(other_gold)) => {
                // Tokens that only one corpus gives would make the figure depend on which is named first.
                let given = own.given_tokens.clone().filter(|_| own.given_tokens == other.given_tokens);
                let tokens = given.unwrap_or_else(|| hare_core::corpus::tokens::tokenize(&own.text));
                comparing.add_gold(&tokens, [gold, other_gold], topic);
            }
            _ => left_out.unlabelled.push(own.id.clone()),
        }
    }
    let rest = second.iter().filter(|document| unpaired.contains_key(&*document.id));
    left_out.only_in[1] = rest.map(|document| document.id.clone()).collect();
    (comparing.finish(), left_out)
}
