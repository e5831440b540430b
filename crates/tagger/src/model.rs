//! Anything that scores documents: a tagger, a list of terms, or another tool's checkpoint.

#[cfg(not(target_arch = "wasm32"))]
use crate::encoder::classifier::TokenClassifier;
use crate::tagger::Tagger;
use hare_core::scores::score::Score;
use hare_core::scores::set::SetInfo;
use hare_core::terms::TermList;

pub enum Model {
    Tagger(Box<Tagger>),
    Terms(TermList, Box<SetInfo>),
    #[cfg(not(target_arch = "wasm32"))]
    Checkpoint(Box<TokenClassifier>),
}

impl From<Tagger> for Model {
    fn from(tagger: Tagger) -> Self {
        Self::Tagger(Box::new(tagger))
    }
}

impl Model {
    pub fn of_terms(list: TermList, name: &str) -> Self {
        let set = Box::new(list.set(name));
        Self::Terms(list, set)
    }

    pub fn set(&self) -> &SetInfo {
        match self {
            Self::Tagger(tagger) => &tagger.set,
            Self::Terms(_, set) => set,
            #[cfg(not(target_arch = "wasm32"))]
            Self::Checkpoint(classifier) => &classifier.set,
        }
    }

    pub fn tagger(&self) -> Option<&Tagger> {
        if let Self::Tagger(tagger) = self { Some(tagger) } else { None }
    }

    pub(crate) fn usual_floor(&self) -> Score {
        if let Self::Terms(..) = self { Score::ZERO } else { usual_floor(self.set()) }
    }
}

/// With many labels, nearly every score is close to 0, and storing them all would dwarf the text.
pub(crate) fn usual_floor(set: &SetInfo) -> Score {
    if set.labels.len() > 1 { Score::nearest(0.01) } else { Score::ZERO }
}
