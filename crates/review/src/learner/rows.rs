//! Each unit as a vector of its terms, weighted by TF-IDF.

use super::entries::{Entries, Lists, MAX_COUNT, TermCount};
use super::vocabulary::{Term, Vocabulary};

/// How much a term gains as its count grows by a factor of e.
const REPEAT_WEIGHT: f32 = 0.7;
/// A unit is scaled as if this share of an average one were added to it. Else a bare heading beats the text under it.
const PADDING: f32 = 0.3;

/// Some terms, each with a value.
pub type Vector = Vec<(Term, f32)>;

pub fn counted(terms: &mut [Term]) -> impl Iterator<Item = TermCount> {
    terms.sort_unstable();
    terms.chunk_by(|a, b| a == b).map(|run| TermCount::new(run[0], run.len()))
}

struct Weighting {
    /// By term: the inverse document frequency.
    rarities: Vec<f32>,
    /// What a term counts for, by how often a unit has it.
    by_count: [f32; MAX_COUNT + 1],
}

impl Weighting {
    fn new(holders: &[u32], units: usize) -> Self {
        let rarity = |&count: &u32| 1.0 + libm::logf((1.0 + units as f32) / (1.0 + count as f32));
        let weight = |count: usize| if count == 0 { 0.0 } else { 1.0 + REPEAT_WEIGHT * libm::logf(count as f32) };
        Self { rarities: holders.iter().map(rarity).collect(), by_count: std::array::from_fn(weight) }
    }

    fn value(&self, entry: TermCount) -> f32 {
        self.by_count[entry.count()] * self.rarities[entry.term()]
    }

    fn square_length(&self, row: &[TermCount]) -> f32 {
        row.iter().map(|&entry| self.value(entry) * self.value(entry)).sum()
    }

    fn scales(&self, rows: &Lists<TermCount>) -> Vec<f32> {
        let squares: Vec<f32> = rows.iter().map(|row| self.square_length(row)).collect();
        let mean = squares.iter().map(|&square| f64::from(square)).sum::<f64>() / squares.len() as f64;
        squares.iter().map(|square| ((1.0 + PADDING) / (square + PADDING * mean as f32).max(1.0)).sqrt()).collect()
    }

    fn vector(&self, row: &[TermCount], scale: f32) -> Vector {
        row.iter().map(|&entry| (entry.term() as Term, self.value(entry) * scale)).collect()
    }
}

pub struct Rows {
    entries: Entries,
    /// By term: how many units have it.
    holders: Vec<u32>,
    weighting: Weighting,
    /// By unit: what brings its vector to a length of about 1.
    scales: Vec<f32>,
}

impl Rows {
    /// `rows` has each unit's terms. They are numbered anew, in `vocabulary` too.
    pub fn new(rows: Lists<TermCount>, vocabulary: &mut Vocabulary) -> Self {
        let mut all_holders = vec![0; vocabulary.term_count()];
        for entry in rows.all_items() {
            all_holders[entry.term()] += 1;
        }
        let scales = Weighting::new(&all_holders, rows.len()).scales(&rows);
        let numbers = vocabulary.renumber(&all_holders);
        let mut holders = vec![0; vocabulary.term_count()];
        for (number, count) in numbers.iter().zip(all_holders) {
            if let Some(number) = *number {
                holders[number as usize] = count;
            }
        }
        Self {
            entries: Entries::new(&rows, &numbers),
            weighting: Weighting::new(&holders, rows.len()),
            holders,
            scales,
        }
    }

    pub fn term_count(&self) -> usize {
        self.holders.len()
    }

    pub fn holders(&self, term: Term) -> usize {
        self.holders[term as usize] as usize
    }

    pub fn rarity(&self, term: Term) -> f32 {
        self.weighting.rarities[term as usize]
    }

    pub fn vector(&self, unit: usize) -> Vector {
        self.weighting.vector(&self.entries.of(unit), self.scales[unit])
    }

    /// The vector of a text that is no unit.
    pub fn vector_of(&self, terms: &mut [Term]) -> Vector {
        let row: Vec<TermCount> = counted(terms).collect();
        self.weighting.vector(&row, 1.0 / self.weighting.square_length(&row).max(1.0).sqrt())
    }

    /// Turns the weights of a vector's terms into what one occurrence of each is worth.
    pub fn occurrence_weights(&self, mut weights: Vec<f32>) -> Vec<f32> {
        for (weight, rarity) in weights.iter_mut().zip(&self.weighting.rarities) {
            *weight *= rarity;
        }
        weights
    }

    /// Every unit's product with the weights that gave `occurrence_weights`.
    pub fn products(&self, occurrence_weights: &[f32]) -> Vec<f32> {
        let sums = self.entries.sums(|entry| occurrence_weights[entry.term()] * self.weighting.by_count[entry.count()]);
        sums.iter().zip(&self.scales).map(|(sum, scale)| sum * scale).collect()
    }
}
