//! The view's state, as it is written in the fragment of its address. It holds no word of any text.

mod classes;
mod fragment;
mod keywords;
mod own_settings;
mod scrolls;

use std::collections::BTreeMap;

pub use classes::{Class, Classes};
use hare_core::analysis::lexicon::{DEFAULT_MIN_FREQUENCY, WordOrder};
use hare_core::analysis::mistakes::Fault;
use hare_core::analysis::settings::Choices;
use hare_core::analysis::tuning::Goal;
use hare_core::ids::Id;
use hare_core::kd::Scenario;
use hare_core::kd::matching::MatchKind;
use hare_core::scores::Scores;
use hare_core::scores::set::{Scorer, SetInfo};
pub use hare_review::workspace::ResultsPart;
pub use keywords::{ErrorsOf, Part, ReviewOrder, Scope, Side, View};
pub use scrolls::Scrolls;

/// The `data` that means the built-in demo.
pub const DEMO: &str = "demo";

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Link {
    /// An address to load, or [`DEMO`].
    pub data: Option<String>,
    /// The name of the local file that the link was made on.
    pub file: Option<String>,
    /// The names of the local files that were then added.
    pub added: Vec<String>,
    /// Those of them whose spans are predictions, and no gold.
    pub predicted: Vec<String>,
    /// `None` is the open file's usual view.
    pub view: Option<View>,
    pub set: Option<String>,
    pub doc: Option<String>,
    /// A place in the document, in code points.
    pub at: Option<u32>,
    /// Those of the chosen set.
    pub choices: Choices,
    /// Those that other sets were given, by the set's name.
    pub other_choices: BTreeMap<String, Choices>,
    pub order: Side,
    /// Those of the scorer that the classes go by.
    pub classes: Option<Classes>,
    /// Those that other scorers were given, by the scorer's name.
    pub other_classes: BTreeMap<String, Classes>,
    pub classes_by: Side,
    pub heat: bool,
    pub scope: Scope,
    pub min_frequency: Option<usize>,
    pub words_by: WordOrder,
    pub words_reversed: bool,
    pub part: Part,
    /// The set that the chosen one is compared with.
    pub versus: Option<String>,
    pub shared: bool,
    pub goal: Goal,
    pub difference: bool,
    pub errors_of: ErrorsOf,
    pub fault: Option<Fault>,
    pub by_word: bool,
    pub bucket: Option<String>,
    /// The column that Compare resamples by, and that Review rolls up by.
    pub group_by: Option<String>,
    /// With `value`, Review's filter.
    pub column: Option<String>,
    pub value: Option<String>,
    pub joint: bool,
    /// `None` is the topic of the chosen set.
    pub topic: Option<Id>,
    pub queue: ReviewOrder,
    /// Where the passage under review starts in the document.
    pub passage: Option<u32>,
    pub results: ResultsPart,
    /// The column whose values are the rows of the results' table of documents.
    pub rows_by: Option<String>,
    pub scenario: Scenario,
    pub verdict: Option<MatchKind>,
    pub page: Option<usize>,
}

impl Link {
    /// Leaves it to the view which document to show.
    pub fn leave_place(&mut self) {
        self.doc = None;
        self.at = None;
        self.passage = None;
    }

    pub fn names_set(&self, name: &str) -> bool {
        [&self.set, &self.versus].iter().any(|named| named.as_deref() == Some(name))
    }

    /// The set that the link names, or else the first.
    pub fn set_index(&self, scores: &Scores) -> usize {
        self.set.as_deref().and_then(|name| scores.set_named(name)).unwrap_or(0)
    }

    /// Drops what `scores` would give anyway.
    pub fn leave_out_defaults(&mut self, scores: &Scores, usual_view: View) {
        self.min_frequency.take_if(|least| *least == DEFAULT_MIN_FREQUENCY);
        self.view.take_if(|view| *view == usual_view);
        // A set that is not open keeps its name and its settings, since it may yet be added.
        let Some(set) = self.set.as_deref().map_or(Some(0), |name| scores.set_named(name)) else { return };
        // What is shared must outlast a change to a set that recommends something else.
        if !self.shared {
            leave_out_recommended(&mut self.choices, &scores.sets[set]);
        }
        if set == 0 {
            self.set = None;
        }
    }
}

fn leave_out_recommended(choices: &mut Choices, set: &SetInfo) {
    let recommended = set.recommended;
    let has_label_thresholds = set.labels.iter().any(|label| label.threshold.is_some());
    if !has_label_thresholds {
        choices.threshold.take_if(|threshold| *threshold == recommended.threshold);
    }
    choices.blanks.take_if(|blanks| *blanks == recommended.blanks);
    choices.smoothing.take_if(|smoothing| *smoothing == recommended.smoothing);
    choices.model_scorer.take_if(|scorer| *scorer == recommended.scorer);
    choices.gold_scorer.take_if(|scorer| *scorer == Scorer::Segments);
}
