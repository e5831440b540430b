//! What a review tells the learner, and what the learner answers.

use serde::{Deserialize, Serialize};

use super::catalog::Catalog;
use super::event::Reached;
use super::progress::Progress;
use super::topic::Topic;
use crate::analysis::evaluated::EvaluatedSet;
use crate::analysis::prepared::ScoresHandle;
use crate::corpus::offsets::{CharRange, TextIndex};
use crate::corpus::tokens::overlapping;
use crate::learner::{Evidence, Judgement, Model, Pile};
use crate::passages::Unit;
use crate::search::query::Query;

/// How far ahead the queue is listed.
const UPCOMING: usize = 100;
const WORDS_SHOWN: usize = 8;

/// A copy teaches nothing new, so it is left out. `prior` has a trained set's score for each unit.
pub fn evidence(topic: &Topic, progress: &Progress, prior: Option<Vec<f32>>) -> Evidence {
    let own = progress.read().filter(|(_, verdict)| verdict.reached != Reached::Copy);
    let judgements = own.map(|(unit, verdict)| Judgement {
        unit,
        relevant: verdict.relevant,
        marked: progress.parts(unit).to_vec(),
    });
    Evidence { queries: topic.queries.clone(), judgements: judgements.collect(), prior }
}

/// Each unit's score by a trained set: a document's follows its rank, and a passage's is that of its best token.
pub fn prior<S: ScoresHandle>(catalog: &Catalog, set: &EvaluatedSet<S>) -> Vec<f32> {
    let mut prior = vec![f32::MIN; catalog.entries().len()];
    for ranked in &set.ranking {
        let units = catalog.units_of(set.prepared.documents[ranked.row]);
        if catalog.unit() == Unit::Document {
            prior[units].fill(-(ranked.model_rank as f32));
            continue;
        }
        let tokens = set.prepared.annotation(ranked.row).tokens.ranges();
        let track = &set.prepared.tracks[ranked.row][0];
        for unit in units {
            let best = overlapping(&tokens, catalog.entries()[unit].range).map(|token| track.score(token)).max();
            prior[unit] = best.unwrap_or_default().value() as f32;
        }
    }
    prior
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Question {
    /// Units not to offer, though they are not in the evidence: copies, and those set aside.
    pub passed_over: Vec<usize>,
    /// The only documents to offer, in order. `None` is all.
    pub documents: Option<Vec<usize>>,
    /// The unit on screen. `None` means that the head of the queue will be.
    pub shown: Option<usize>,
}

/// The queue as one state of the evidence gives it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Lineup {
    pub upcoming: Vec<usize>,
    /// The unit that is or will be on screen.
    pub shown: Option<usize>,
    /// Its words that matter, as offsets in its document.
    pub highlights: Vec<CharRange>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Outlook {
    pub now: Lineup,
    /// Both answers are learned while the reader reads, so the next unit never waits for either.
    pub after_yes: Lineup,
    pub after_no: Lineup,
    pub words_for: Vec<String>,
    pub words_against: Vec<String>,
    pub suggestions: Vec<String>,
    /// Whether the learner has nothing to go on: no verdict, no trained set, and no unit that holds the words.
    pub is_blind: bool,
}

impl Question {
    pub fn new(progress: &Progress, documents: Option<Vec<usize>>, shown: Option<usize>) -> Self {
        let copies = progress.read().filter(|(_, verdict)| verdict.reached == Reached::Copy);
        Self { passed_over: copies.map(|(unit, _)| unit).chain(progress.unsure()).collect(), documents, shown }
    }

    /// `texts` are those that `pile` was built from.
    pub fn answer(&self, pile: &Pile, texts: &[String], evidence: &Evidence) -> Outlook {
        let model = Model::learn(pile, evidence);
        let now = self.lineup(&model, pile, texts, self.shown);
        let after = |relevant: bool| {
            let Some(unit) = now.shown else { return Lineup::default() };
            let mut evidence = evidence.clone();
            match evidence.judgements.iter_mut().find(|judgement| judgement.unit == unit) {
                Some(judgement) => judgement.relevant = relevant,
                None => evidence.judgements.push(Judgement::new(unit, relevant)),
            }
            self.lineup(&Model::learn(pile, &evidence), pile, texts, None)
        };
        Outlook {
            after_yes: after(true),
            after_no: after(false),
            now,
            words_for: model.words_for(WORDS_SHOWN),
            words_against: model.words_against(WORDS_SHOWN),
            suggestions: model.suggestions(WORDS_SHOWN),
            is_blind: is_blind(pile, evidence),
        }
    }

    fn lineup(&self, model: &Model, pile: &Pile, texts: &[String], shown: Option<usize>) -> Lineup {
        let mut is_passed_over = vec![false; pile.units().len()];
        for &unit in &self.passed_over {
            is_passed_over[unit] = true;
        }
        let is_offered = |&unit: &usize| {
            let document = pile.units()[unit].document;
            !is_passed_over[unit] && self.documents.as_ref().is_none_or(|only| only.binary_search(&document).is_ok())
        };
        let enough = if self.documents.is_some() { pile.units().len() } else { UPCOMING + self.passed_over.len() };
        let upcoming: Vec<usize> = model.best(enough).into_iter().filter(is_offered).take(UPCOMING).collect();

        let shown = shown.or(upcoming.first().copied());
        let highlights = shown.map(|unit| in_unit(pile, texts, unit, |text| model.highlights(text)));
        Lineup { upcoming, shown, highlights: highlights.unwrap_or_default() }
    }
}

fn is_blind(pile: &Pile, Evidence { queries, judgements, prior }: &Evidence) -> bool {
    judgements.is_empty() && prior.is_none() && queries.iter().all(|query| pile.search(&Query::parse(query)).is_empty())
}

/// What `find` finds in a unit's text, as offsets in its document.
pub fn in_unit(pile: &Pile, texts: &[String], unit: usize, find: impl Fn(&str) -> Vec<CharRange>) -> Vec<CharRange> {
    let place = &pile.units()[unit];
    let start = place.range.start;
    let found = find(TextIndex::new(&texts[place.document]).slice(place.range));
    found.into_iter().map(|range| CharRange::new(start + range.start, start + range.end)).collect()
}
