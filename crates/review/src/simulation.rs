//! The figures of a review that had gold as its reader, and read everything.

use hare_core::corpus::Document;
use hare_core::corpus::gold::LabelFilter;
use hare_core::corpus::offsets::CharRange;
use hare_core::corpus::sorting::sort_by;

use crate::aim::RecallTarget;
use crate::families::families;
use crate::hint::read_at_hint;
use crate::sketch::Sketch;
use crate::stopping::{Drawn, Screening, first_where};
use crate::unread::Unread;
use hare_core::ids::Id;

/// One unit, as it was read.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ReadUnit {
    pub document: usize,
    pub range: CharRange,
    /// By gold.
    pub relevant: bool,
    /// Its family of near copies. `None` for a copy, which took the verdict before it unread.
    pub family: Option<usize>,
}

/// Each `read_` figure is a share of the units.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Simulation {
    pub units: usize,
    pub relevant: usize,
    pub read_to_target: f64,
    /// The mean over all orders.
    pub read_at_random: f64,
    pub read_at_stop: f64,
    pub recall_at_stop: f64,
    /// 1 if the hint never came.
    pub read_at_hint: f64,
    pub recall_at_hint: f64,
}

/// How many verdicts it takes until the advice is to stop. Each has its family.
fn read_at_stop(verdicts: &[(usize, bool)]) -> usize {
    let mut unread = Unread::new(verdicts.iter().map(|&(family, _)| family));
    let screening = Screening::new(unread.family_count());
    let mut finds = Vec::new();
    let mut drawn = 0;
    let mut found = 0;
    for (read, &(family, relevant)) in (1..).zip(verdicts) {
        found += usize::from(relevant);
        if let Some(has_find) = unread.read(family, relevant) {
            drawn += 1;
            finds.extend(has_find.then_some(drawn));
        }
        let undrawn = unread.family_count() - drawn;
        let most_to_miss = RecallTarget::default().most_to_miss(found);
        let too_many = first_where(0..=undrawn, |families| unread.most_missed(families) > most_to_miss);
        if found > 0 && too_many > 0 && screening.rules_out(Drawn { finds: &finds, read: drawn }, too_many) {
            return read;
        }
    }
    verdicts.len()
}

impl Simulation {
    /// `steps` has every unit, in the order read. `None` if none is relevant.
    pub fn of(steps: &[ReadUnit]) -> Option<Self> {
        let finds: Vec<usize> = (1..=steps.len()).filter(|&read| steps[read - 1].relevant).collect();
        let needed = (finds.len() * usize::from(RecallTarget::default().percent())).div_ceil(100);
        let judged: Vec<usize> = (0..steps.len()).filter(|&at| steps[at].family.is_some()).collect();
        let verdicts: Vec<(usize, bool)> =
            steps.iter().filter_map(|step| Some((step.family?, step.relevant))).collect();
        let with_copies = |verdicts: usize| judged.get(verdicts).copied().unwrap_or(steps.len());
        let stop = with_copies(read_at_stop(&verdicts));
        let hint = with_copies(read_at_hint(&verdicts.iter().map(|&(_, relevant)| relevant).collect::<Vec<_>>()));
        let share = |read: usize| read as f64 / steps.len() as f64;
        let recall = |read: usize| finds.partition_point(|&at| at <= read) as f64 / finds.len() as f64;
        Some(Self {
            units: steps.len(),
            relevant: finds.len(),
            read_to_target: share(finds[needed.checked_sub(1)?]),
            read_at_random: needed as f64 * share(steps.len() + 1) / (finds.len() + 1) as f64,
            read_at_stop: share(stop),
            recall_at_stop: recall(stop),
            read_at_hint: share(hint),
            recall_at_hint: recall(hint),
        })
    }
}

/// A document in a fixed ranking.
#[derive(Clone, Copy, Debug)]
pub struct Judged {
    pub key: f64,
    pub relevant: bool,
}

/// What a review down fixed rankings needs of documents that are streamed past.
#[derive(Default)]
pub struct Streamed {
    sketches: Vec<Sketch>,
    lots: Vec<Id>,
}

impl Streamed {
    pub fn add(&mut self, document: &Document) {
        self.sketches.push(Sketch::of(&document.text));
        self.lots.push(Id::derived_from(&format!("{} {}", document.id, document.text)));
    }

    /// Reads each ranking from the highest key down, with ties in an order drawn from the documents. A ranking has
    /// `None` for a document without gold.
    pub fn read(&self, rankings: &[Vec<Option<Judged>>]) -> Vec<Option<Simulation>> {
        let families = families(&self.sketches);
        let read = |ranking: &Vec<Option<Judged>>| {
            let mut judged: Vec<_> = ranking.iter().enumerate().filter_map(|(at, own)| Some((at, (*own)?))).collect();
            sort_by(&mut judged, |a, b| b.1.key.total_cmp(&a.1.key).then(self.lots[a.0].cmp(&self.lots[b.0])));
            let step = |(document, Judged { relevant, .. }): (usize, Judged)| ReadUnit {
                document,
                range: CharRange::default(),
                relevant,
                family: Some(families[document]),
            };
            Simulation::of(&judged.into_iter().map(step).collect::<Vec<_>>())
        };
        rankings.iter().map(read).collect()
    }
}

/// The relevant text of a document, in order. `None` unless gold speaks for all of it.
pub fn relevant_ranges(document: &Document, topic: &LabelFilter) -> Option<Vec<CharRange>> {
    let tokens = document.tokens();
    let gold = document.gold.as_ref()?.on_tokens(&tokens, topic)?;
    let mut ranges = Vec::new();
    for (at, &token) in tokens.iter().enumerate() {
        if gold.get(at)? {
            ranges.push(token);
        }
    }
    Some(ranges)
}
