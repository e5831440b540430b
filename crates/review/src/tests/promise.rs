//! Simulated reviews of 400 notes on 8 patients, 120 of them relevant, with gold as the reader.

use fastrand::Rng;

use super::*;
use crate::advice::{Advice, Promise};
use crate::catalog::Scope;
use crate::event::Queue;
use crate::simulation::{Judged, ReadUnit, Simulation, Streamed};
use hare_core::analysis::ranks::descending;

const NOTES: usize = 400;
const RELEVANT: usize = 120;
const NOTES_EACH: usize = 50;
const REVIEWS: u64 = 200;

struct Review {
    project: Project,
    catalog: Catalog,
    verdicts: Verdicts,
    scope: Scope,
    relevant: Vec<bool>,
    /// A model's, which often ranks a relevant note below an irrelevant one.
    scores: Vec<f64>,
}

impl Review {
    fn new(seed: u64) -> Self {
        Self::of(&(0..NOTES).map(|note| format!("n{note}")).collect::<Vec<_>>(), seed)
    }

    fn of(texts: &[String], seed: u64) -> Self {
        let project = project_of(texts);
        let catalog = Catalog::of(&project, Unit::Document);
        let mut rng = Rng::with_seed(seed);
        let mut relevant: Vec<bool> = (0..NOTES).map(|note| note < RELEVANT).collect();
        rng.shuffle(&mut relevant);
        let scores = relevant.iter().map(|&is| f64::from(u8::from(is)) * 1.3 + rng.f64() + rng.f64()).collect();
        let verdicts = Verdicts::of(&project, &catalog, TOPIC, "");
        Self { verdicts, scope: catalog.scope(&project, |_| true), project, catalog, relevant, scores }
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
        Advice::of(&self.project, &self.verdicts, &self.catalog, &self.scope, RecallTarget::default().into())
    }

    /// Reads down `order` from place `from`, at most `most` notes. Gives whether the promise came.
    fn read(&mut self, queue: Queue, order: &[usize], from: usize, most: usize) -> bool {
        let unread: Vec<usize> =
            order[from..].iter().copied().filter(|&note| self.verdicts.verdict(note).is_none()).collect();
        for note in unread.into_iter().take(most) {
            let is_head = self.verdicts.head(order) == Some(note);
            let reached = if is_head { Reached::Head { queue, scope: self.scope.id } } else { Reached::Browsing };
            let act = self.catalog.judging(&self.project, note, reached, Decision::Relevant(self.relevant[note]));
            let author = Author { reviewer: String::new(), now: 0, seed: 0 };
            self.project.change_log(|log| _ = log.record(&author, TOPIC, vec![act]));
            self.verdicts.follow(&self.project, &self.catalog);
            if self.advice().promise == Promise::MayStop {
                return true;
            }
        }
        false
    }

    /// What the page advises where the verdicts so far are no evidence.
    fn sample(&mut self, seed: u64) -> bool {
        let order = self.catalog.shuffled(&self.scope, Id(seed));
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
    let whole = std::mem::replace(&mut review.scope, review.catalog.scope(&review.project, |note| note < 300));
    let order: Vec<usize> = review.plain().into_iter().filter(|&note| note < 300).collect();
    assert!(review.read(Queue::Ranking, &order, 0, NOTES));
    review.scope = whole;
    assert_eq!((review.advice().promise, review.advice().at_most_missed), (Promise::KeepReading, None));
}

/// Five relevant notes are each copied forward 19 times, and a model scores the copies of one note alike.
fn copied_forward(seed: u64) -> Review {
    let original = |note: usize| if note < 100 { note / 20 * 20 } else { note };
    let words = |note: usize| (0..30).map(|word| format!("w{}x{word} ", original(note))).collect::<String>();
    let mut review = Review::of(&(0..NOTES).map(|note| format!("{}day {note}", words(note))).collect::<Vec<_>>(), seed);
    let mut rng = Rng::with_seed(seed);
    let own: Vec<f64> =
        (0..NOTES).map(|note| f64::from(u8::from(note < RELEVANT)) * 0.7 + rng.f64() + rng.f64()).collect();
    review.relevant = (0..NOTES).map(|note| note < RELEVANT).collect();
    review.scores = (0..NOTES).map(|note| own[original(note)]).collect();
    review
}

fn simulated(review: &Review, family: impl Fn(usize) -> usize) -> Simulation {
    let step = |note: usize| ReadUnit {
        document: note,
        range: CharRange::default(),
        relevant: review.relevant[note],
        family: Some(family(note)),
    };
    Simulation::of(&review.plain().into_iter().map(step).collect::<Vec<_>>()).unwrap()
}

#[test]
fn the_promise_is_kept_where_notes_are_copied_forward_and_more_often_than_by_counting_them_singly() {
    let mut broken = [0, 0];
    for review in (0..REVIEWS).map(copied_forward) {
        let families = review.catalog.families(&review.project);
        broken[0] += u64::from(simulated(&review, |note| families[note]).recall_at_stop < 0.95);
        broken[1] += u64::from(simulated(&review, |note| note).recall_at_stop < 0.95);
    }
    assert!(broken[0] * 20 <= REVIEWS && broken[0] < broken[1], "broken by family, and singly: {broken:?}");
}

#[test]
fn a_simulation_stops_where_the_advice_does() {
    for mut review in (0..6).flat_map(|seed| [Review::new(seed), copied_forward(seed)]) {
        let families = review.catalog.families(&review.project).to_vec();
        let read_at_stop = simulated(&review, |note| families[note]).read_at_stop;
        review.read(Queue::Ranking, &review.plain(), 0, NOTES);
        assert_eq!(review.advice().read as f64 / NOTES as f64, read_at_stop);
    }
}

#[test]
fn tied_documents_are_read_in_a_drawn_order_and_not_by_id() {
    let mut streamed = Streamed::default();
    numbered(&(0..NOTES).map(|note| format!("n{note}")).collect::<Vec<_>>()).iter().for_each(|own| streamed.add(own));
    let tied = (0..NOTES).map(|note| Some(Judged { key: 0.0, relevant: !(100..NOTES - 20).contains(&note) })).collect();
    let simulation = streamed.read(&[tied])[0].unwrap();
    assert!(simulation.recall_at_stop >= 0.95, "{simulation:?}");
}
