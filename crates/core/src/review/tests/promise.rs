//! Simulated reviews of 400 notes on 8 patients, 120 of them relevant, with gold as the reader.

use fastrand::Rng;

use super::*;
use crate::analysis::ranks::descending;
use crate::review::advice::{Advice, Promise};
use crate::review::catalog::Scope;
use crate::review::event::Queue;

const NOTES: usize = 400;
const RELEVANT: usize = 120;
const NOTES_EACH: usize = 50;
const REVIEWS: u64 = 200;

struct Review {
    reader: Reader,
    progress: Progress,
    scope: Scope,
    relevant: Vec<bool>,
    /// A model's, which often ranks a relevant note below an irrelevant one.
    scores: Vec<f64>,
}

impl Review {
    fn new(seed: u64) -> Self {
        let texts: Vec<String> = (0..NOTES).map(|note| format!("note {note}")).collect();
        let reader = Reader::new(Unit::Document, &texts.iter().map(String::as_str).collect::<Vec<_>>());
        let mut rng = Rng::with_seed(seed);
        let mut relevant: Vec<bool> = (0..NOTES).map(|note| note < RELEVANT).collect();
        rng.shuffle(&mut relevant);
        let scores = relevant.iter().map(|&is| f64::from(u8::from(is)) * 1.3 + rng.f64() + rng.f64()).collect();
        Self { progress: reader.progress(), scope: reader.catalog.scope(|_| true), reader, relevant, scores }
    }

    fn plain(&self) -> Vec<usize> {
        descending(&self.scores)
    }

    fn rolled_up(&self) -> Vec<usize> {
        let mut order = self.plain();
        order.sort_by_key(|note| note / NOTES_EACH);
        order
    }

    /// Every third note is copied forward, and so is put last however relevant it is.
    fn joint(&self) -> Vec<usize> {
        let mut order = self.plain();
        order.sort_by_key(|note| note % 3 == 0);
        order
    }

    fn advice(&self) -> Advice {
        Advice::of(&self.progress, &self.reader.catalog, &self.scope)
    }

    /// Reads down `order` from place `from`, at most `most` notes. Gives whether the promise came.
    fn read(&mut self, queue: Queue, order: &[usize], from: usize, most: usize) -> bool {
        let unread: Vec<usize> =
            order[from..].iter().copied().filter(|&note| self.progress.verdict(note).is_none()).collect();
        for note in unread.into_iter().take(most) {
            let is_head = self.progress.head(order) == Some(note);
            let reached = if is_head { Reached::Head { queue, scope: self.scope.id } } else { Reached::Browsing };
            let act = self.reader.catalog.judging(note, reached, Decision::Relevant(self.relevant[note]));
            self.reader.record(TOPIC, vec![act]);
            self.reader.follow(&mut self.progress);
            if self.advice().promise == Promise::MayStop {
                return true;
            }
        }
        false
    }

    /// What the page advises where the verdicts so far are no evidence.
    fn sample(&mut self, seed: u64) -> bool {
        let order = self.reader.catalog.shuffled(&self.scope, Id(seed));
        self.read(Queue::Sample, &order, 0, NOTES)
    }
}

/// `read` gives whether the promise came.
fn check(name: &str, read: impl Fn(&mut Review, u64) -> bool) {
    let mut given = 0;
    let mut kept = 0;
    for seed in 0..REVIEWS {
        let mut review = Review::new(seed);
        if read(&mut review, seed) {
            given += 1;
            kept += u64::from(review.advice().found * 100 >= RELEVANT * 95);
        }
    }
    println!("{name}: given {given} times in {REVIEWS}, kept {kept}");
    assert!(given >= REVIEWS / 2 && kept * 100 >= given * 95, "{name}: given {given} times, kept {kept}");
}

#[test]
fn the_promise_is_kept_down_the_plain_order() {
    check("plain", |review, _| review.read(Queue::Ranking, &review.plain(), 0, NOTES));
}

#[test]
fn the_promise_is_kept_down_the_roll_up() {
    check("roll-up", |review, _| review.read(Queue::RollUp, &review.rolled_up(), 0, NOTES));
    check("roll-up, then a sample", |review, seed| {
        review.read(Queue::RollUp, &review.rolled_up(), 0, 340) || review.sample(seed)
    });
}

#[test]
fn the_promise_is_kept_down_the_joint_order() {
    check("joint", |review, _| review.read(Queue::Joint, &review.joint(), 0, NOTES));
    check("joint, then a sample", |review, seed| {
        review.read(Queue::Joint, &review.joint(), 0, 300) || review.sample(seed)
    });
}

#[test]
fn the_promise_is_kept_from_rank_61() {
    check("from rank 61, then a sample", |review, seed| {
        review.read(Queue::Ranking, &review.plain(), 60, NOTES) || review.sample(seed)
    });
}

#[test]
fn reading_from_the_middle_gives_no_advice_and_says_why() {
    let mut review = Review::new(1);
    assert!(!review.read(Queue::Ranking, &review.plain(), 60, NOTES));
    let advice = review.advice();
    assert_eq!((advice.not_evidence, advice.at_most_missed), (Some(Reached::Browsing), None));
}

#[test]
fn clearing_away_irrelevant_notes_afterwards_is_no_evidence() {
    let mut review = Review::new(1);
    review.read(Queue::Ranking, &review.plain(), 0, 150);
    let bound = review.advice().at_most_missed;
    let irrelevant: Vec<usize> = review.plain().into_iter().filter(|&note| !review.relevant[note]).collect();
    assert!(!review.read(Queue::Joint, &irrelevant, 0, 100));
    assert_eq!(review.advice().at_most_missed, bound);
}

#[test]
fn the_head_of_a_part_says_nothing_of_the_whole() {
    let mut review = Review::new(1);
    let whole = std::mem::replace(&mut review.scope, review.reader.catalog.scope(|note| note < 300));
    let order: Vec<usize> = review.plain().into_iter().filter(|&note| note < 300).collect();
    assert!(review.read(Queue::Ranking, &order, 0, NOTES));
    review.scope = whole;
    assert_eq!((review.advice().promise, review.advice().at_most_missed), (Promise::KeepReading, None));
}
