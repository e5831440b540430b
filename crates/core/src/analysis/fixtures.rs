//! Tiny sets for tests, in which the model marks the words in capitals.

use super::evaluated::EvaluatedSet;
use super::predicted::{Predicted, annotation};
use super::settings::Choices;
use crate::corpus::Document;
use crate::corpus::offsets::TextIndex;
use crate::pacing::{Uninterrupted, at_once};
use crate::scores::score::Score;
use crate::scores::set::SetInfo;
use crate::scores::{ScoredDocument, Scores};

/// Each note is its patient and its text. Ids follow the notes' order.
pub fn notes(notes: &[(&str, &str)]) -> Scores {
    let set = SetInfo::binary("model");
    let mut documents = Vec::new();
    for (number, &(patient, text)) in notes.iter().enumerate() {
        let meta = [("patient".to_owned(), patient.into())].into();
        let document = Document { meta, ..Document::new(format!("{number:02}"), text) };
        let index = TextIndex::new(text);
        let marked = document.tokens().into_iter().filter(|&token| !index.slice(token).contains(char::is_lowercase));
        let spans: Vec<Predicted> =
            marked.map(|range| Predicted { range, label: String::new(), score: Score::ONE }).collect();
        let annotations = vec![Some(annotation(&document, &spans, &set))];
        documents.push(ScoredDocument { annotations, ..document.into() });
    }
    Scores { sets: vec![set], documents }
}

pub fn evaluated<'a>(scores: &'a Scores, choices: &Choices) -> EvaluatedSet<&'a Scores> {
    at_once(EvaluatedSet::prepare(scores, 0, choices.settings(&scores.sets[0]), &mut Uninterrupted))
}
