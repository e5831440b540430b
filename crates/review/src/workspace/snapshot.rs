//! What the reader has before them: the unit, the list, the advice and what was learned.

use hare_core::corpus::offsets::CharRange;
use hare_core::passages::Unit;
use serde::{Deserialize, Serialize};

use super::deciding::Deciding;
use super::listing::{QueueWindow, RowState};
use super::seat::{QueueOrder, Seat, Spot};
use super::sitting::Sitting;
use super::state::Workspace;
use crate::advice::Advice;
use crate::answers::{AnswerCounts, values_given};
use crate::duplicates::PairState;
use crate::event::Queue;
use crate::project::Project;
use crate::report::results::quotation;
use hare_core::ids::Id;

const WORDS_SHOWN: usize = 8;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Snapshot {
    pub topic: Id,
    pub unit: Unit,
    pub is_indexed: bool,
    pub is_too_large: bool,
    pub shown: Result<Shown, Halt>,
    /// The first unread unit of the queue.
    pub head: Option<Spot>,
    pub list: QueueWindow,
    pub search: Option<SearchSummary>,
}

/// What stands beside the unit. It takes a pass over all verdicts, so the unit does not wait for it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Guidance {
    pub advice: Advice,
    /// Where the topic is read for answers, which the advice on stopping is not about.
    pub answers: Option<AnswerCounts>,
    /// How many rows with no answer now have a likely passage. It waits until no row is open.
    pub second_look: usize,
    pub words: LearnedWords,
}

/// Why no unit is on screen.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Halt {
    NothingInScope,
    NotIndexed,
    /// No unit holds the topic's words, and the learner has nothing else to go on.
    NoMatch,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Shown {
    pub spot: Spot,
    pub range: CharRange,
    pub state: RowState,
    /// The reader's marks anywhere in the document.
    pub accepted: Vec<CharRange>,
    pub rejected: Vec<CharRange>,
    /// Passages that are relevant as a whole.
    pub found: Vec<CharRange>,
    pub is_complete: bool,
    pub codes: Vec<String>,
    pub note: String,
    pub value: String,
    /// Its page and its clause, as far as they are known.
    pub place: String,
    /// How many passages of its document or group the reader has judged, and how many there are.
    pub read_here: [usize; 2],
    /// Whether another passage has answered for its document or group.
    pub is_answered_elsewhere: bool,
    /// The words that a search found, if it lists this unit.
    pub matches: Option<Vec<CharRange>>,
    /// The words that weigh with the learner.
    pub highlights: Vec<CharRange>,
    /// The sentence that counts most, where the unit has several.
    pub key_sentence: Option<CharRange>,
    /// How many identical units a verdict may stand for.
    pub copies: usize,
    /// The documents that are folded with this one, and share its verdict.
    pub folded: Vec<usize>,
    /// Those that may be its duplicates, and do not.
    pub offered: Vec<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct SearchSummary {
    pub count: usize,
    pub listed: usize,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct LearnedWords {
    pub suggested: Vec<String>,
    pub counting_for: Vec<String>,
    pub counting_against: Vec<String>,
}

impl Sitting {
    /// Reading goes on where it was left half done, or else at the head.
    fn start(&self, project: &Project) -> Result<usize, Halt> {
        if self.scope.units.is_empty() {
            return Err(Halt::NothingInScope);
        }
        let order = self.order.as_ref().ok_or(Halt::NotIndexed)?;
        if self.is_blind() {
            return Err(Halt::NoMatch);
        }
        let is_resuming = !matches!(order.queue, None | Some(Queue::Sample));
        let half_read = self.verdicts.half_read(project, self.catalog());
        let half_read =
            half_read.filter(|&unit| is_resuming && self.scope.holds(self.catalog().entries()[unit].document));
        let otherwise = || match order.queue {
            None => order.units.first().copied(),
            Some(_) => self.next_unsure(None).or_else(|| self.listed().pop()),
        };
        half_read.or(self.head()).or_else(otherwise).ok_or(Halt::NothingInScope)
    }

    fn shown(&mut self, project: &Project, seat: &Seat, unit: usize) -> Shown {
        let reached = self.arrive_at(unit);
        let deciding = Deciding { project, reader: self, unit, reached };
        let (marks, extent) = (deciding.marks(), self.catalog().extent(unit));
        let is_whole = self.topic.unit == Unit::Document;
        let offers = is_whole.then(|| project.duplicates().with_state(PairState::Offered)).into_iter().flatten();
        let others = offers.flat_map(|pair| [[pair.document, pair.original], [pair.original, pair.document]]);
        let is_this =
            |document: usize| self.catalog().entries()[document].original == self.catalog().entries()[unit].original;
        let highlights = self.model().map(|model| self.found_in(project, unit, |text| model.highlights(text)));
        let mut values = values_given(project, self.catalog(), self.topic.id, &seat.reviewer, deciding.document());
        let documents = self.rows.as_ref().map(|rows| rows.row_with(deciding.document()).documents.clone());
        let documents = documents.unwrap_or_else(|| vec![deciding.document()]);
        let here = documents.iter().flat_map(|&document| self.catalog().units_of(document));
        let is_find = |own: usize| self.verdicts.verdict(own).is_some_and(|verdict| verdict.relevant);
        Shown {
            spot: self.spot_of(unit),
            range: self.catalog().entries()[unit].range,
            state: self.state_of(unit),
            is_complete: marks.is_complete(extent),
            codes: marks.codes(extent),
            note: marks.note(extent).unwrap_or_default().to_owned(),
            value: values.remove(&unit).unwrap_or_default(),
            place: quotation::place(project, self.catalog(), unit, self.catalog().entries()[unit].range),
            is_answered_elsewhere: self.rows.is_some() && here.clone().any(|own| own != unit && is_find(own)),
            read_here: [here.clone().filter(|&own| self.verdicts.verdict(own).is_some()).count(), here.count()],
            matches: self.matches(project, seat, unit),
            highlights: highlights.unwrap_or_default(),
            key_sentence: self.key_sentence(project, unit),
            copies: deciding.open_copies().len(),
            folded: self.catalog().copies(unit).filter(|_| is_whole).collect(),
            offered: others.filter(|&[own, _]| is_this(own)).map(|[_, other]| other).collect(),
            accepted: marks.accepted,
            rejected: marks.rejected,
            found: marks.found,
        }
    }
}

impl Workspace {
    /// What the reader in `seat` sees. A seat with no spot is given one. `None` without a topic.
    pub fn view(&mut self, seat: &mut Seat) -> Option<Snapshot> {
        let is_too_large = self.is_too_large();
        let (reader, project) = self.reader(seat)?;
        let unit = reader.unit_at(project, seat.spot).map_or_else(|| reader.start(project), Ok);
        seat.spot = unit.ok().map(|unit| reader.spot_of(unit));
        let shown = unit.map(|unit| reader.shown(project, seat, unit));
        let list = reader.window(project, seat, None);
        Some(Snapshot {
            topic: reader.topic.id,
            unit: reader.topic.unit,
            is_indexed: reader.around.pile.is_some(),
            is_too_large,
            shown,
            head: reader.head().filter(|_| !reader.is_blind()).map(|unit| reader.spot_of(unit)),
            search: reader.match_count.map(|count| SearchSummary { count, listed: count.min(list.length) }),
            list,
        })
    }

    pub fn guidance(&mut self, seat: &Seat) -> Option<Guidance> {
        let (reader, project) = self.reader(seat)?;
        let words = reader.model().map(|model| LearnedWords {
            suggested: model.suggestions(WORDS_SHOWN),
            counting_for: model.words_for(WORDS_SHOWN),
            counting_against: model.words_against(WORDS_SHOWN),
        });
        let answers = reader.rows.as_ref().map(|rows| rows.counts);
        let is_late = answers.is_some_and(|counts| counts.open == 0);
        let second_look =
            is_late.then(|| reader.rows_to_read(QueueOrder::SecondLook)).flatten().map_or(0, |own| own.len());
        Some(Guidance { advice: reader.advice(project), answers, second_look, words: words.unwrap_or_default() })
    }

    /// Uses the time in which the reader reads to learn from each verdict that they may give.
    pub fn learn_ahead(&mut self, seat: &Seat) {
        if let Some((reader, project)) = self.reader(seat)
            && let Some(unit) = reader.unit_at(project, seat.spot)
        {
            reader.learn_ahead(unit);
            reader.catalog().families(project);
        }
    }
}
