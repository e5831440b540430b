//! What a topic is, apart from any pile: enough to start it, here or on the next one. This shape is stored.

use hare_core::corpus::Document;
use serde::{Deserialize, Serialize};

use crate::aim::{Aim, RecallTarget};

/// So many words in a row are a document's, and no longer a phrase that anyone might type.
const WORDS_OF_A_QUOTATION: usize = 8;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct TopicPlan {
    /// If it is empty, the words give one.
    pub name: String,
    pub queries: Vec<String>,
    /// Words for what it is not.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub unlike: Vec<String>,
    /// By default it suits the pile.
    pub aim: Option<Aim>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub codes: Vec<String>,
    pub recall: RecallTarget,
    /// The name of the topic whose finds are its pile.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub draws_from: Option<String>,
}

impl TopicPlan {
    pub fn new(query: &str, aim: impl Into<Option<Aim>>) -> Self {
        Self { queries: vec![query.to_owned()], aim: aim.into(), ..Self::default() }
    }
}

fn words(text: &str) -> Vec<String> {
    text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).map(str::to_lowercase).collect()
}

/// For each query, whether it was pasted from one of the documents, in whole or in part.
pub fn are_quotations(queries: &[&str], documents: &[Document]) -> Vec<bool> {
    let split: Vec<Vec<String>> = queries.iter().map(|query| words(query)).collect();
    let mut runs: std::collections::HashMap<&[String], bool> =
        split.iter().flat_map(|own| own.windows(WORDS_OF_A_QUOTATION)).map(|run| (run, false)).collect();
    if !runs.is_empty() {
        for document in documents {
            for run in words(&document.text).windows(WORDS_OF_A_QUOTATION) {
                if let Some((&known, _)) = runs.get_key_value(run) {
                    runs.insert(known, true);
                }
            }
        }
    }
    split.iter().map(|own| own.windows(WORDS_OF_A_QUOTATION).any(|run| runs[run])).collect()
}
