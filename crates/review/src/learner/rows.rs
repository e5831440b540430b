//! Each unit as a vector of its terms, weighted by TF-IDF.

use super::entries::{Entries, Lists, MAX_COUNT, TermCount};
use super::layout::{CUE_COUNT, CUE_VALUE, Cues};
use super::vocabulary::{Term, Vocabulary};

/// How much a term gains as its count grows by a factor of e.
const REPEAT_WEIGHT: f32 = 0.7;
/// A unit is scaled as if this share of an average one were added to it. Else a bare heading beats the text under it.
const PADDING: f32 = 0.3;
/// Rare terms and pairs tell more of a topic than their plain weights give them credit for.
const RARITY_POWER: f32 = 1.2;
const PAIR_WEIGHT: f32 = 1.3;
/// A term that one document alone repeats tells of that document, and not of the topic.
const CONFINED_WEIGHT: f32 = 0.3;
/// With fewer documents, the topic itself may well be in only one.
const FEWEST_DOCUMENTS: usize = 5;

/// Some terms, each with a value.
pub type Vector = Vec<(Term, f32)>;

pub fn counted(terms: &mut [Term]) -> impl Iterator<Item = TermCount> {
    terms.sort_unstable();
    terms.chunk_by(|a, b| a == b).map(|run| TermCount::new(run[0], run.len()))
}

/// How many units have a term, and whether those are all in one document.
#[derive(Clone, Copy, Default)]
struct Spread {
    holders: u32,
    is_confined: bool,
}

/// By term. `documents` has each unit's.
fn spreads(rows: &Lists<TermCount>, documents: &[usize], term_count: usize) -> Vec<Spread> {
    let are_enough = documents.chunk_by(|a, b| a == b).count() >= FEWEST_DOCUMENTS;
    let mut spreads = vec![Spread::default(); term_count];
    let mut first_documents = vec![0; term_count];
    for (row, &document) in rows.iter().zip(documents) {
        for entry in row {
            let (spread, first) = (&mut spreads[entry.term()], &mut first_documents[entry.term()]);
            if spread.holders == 0 {
                *first = document as u32;
            }
            spread.holders += 1;
            spread.is_confined = are_enough && spread.holders > 1 && *first == document as u32;
        }
    }
    spreads
}

struct Weighting {
    /// By term.
    spreads: Vec<Spread>,
    /// By term: the inverse document frequency.
    rarities: Vec<f32>,
    /// What a term counts for, by how often a unit has it.
    by_count: [f32; MAX_COUNT + 1],
}

impl Spread {
    fn trust(self) -> f32 {
        if self.is_confined { CONFINED_WEIGHT } else { 1.0 }
    }
}

impl Weighting {
    fn new(spreads: Vec<Spread>, units: usize, vocabulary: &Vocabulary) -> Self {
        let rarity =
            |holders: usize| libm::powf(1.0 + libm::logf((1 + units) as f32 / (1 + holders) as f32), RARITY_POWER);
        let by_holders: Vec<f32> = (0..=units).map(rarity).collect();
        let mut rarities: Vec<f32> = spreads.iter().map(|spread| by_holders[spread.holders as usize]).collect();
        for pair in vocabulary.pair_terms() {
            rarities[pair as usize] *= PAIR_WEIGHT;
        }
        let weight = |count: usize| if count == 0 { 0.0 } else { 1.0 + REPEAT_WEIGHT * libm::logf(count as f32) };
        Self { spreads, rarities, by_count: std::array::from_fn(weight) }
    }

    fn value(&self, entry: TermCount) -> f32 {
        self.by_count[entry.count()] * self.rarities[entry.term()] * self.spreads[entry.term()].trust()
    }

    fn square_length(&self, row: &[TermCount]) -> f32 {
        row.iter().map(|&entry| self.value(entry) * self.value(entry)).sum()
    }

    /// With the mean square of the rows' lengths.
    fn scales(&self, rows: &Lists<TermCount>) -> (Vec<f32>, f32) {
        let squares: Vec<f32> = rows.iter().map(|row| self.square_length(row)).collect();
        let mean = (squares.iter().map(|&square| f64::from(square)).sum::<f64>() / squares.len() as f64) as f32;
        (squares.iter().map(|square| ((1.0 + PADDING) / (square + PADDING * mean).max(1.0)).sqrt()).collect(), mean)
    }

    fn vector(&self, row: &[TermCount], scale: f32) -> Vector {
        row.iter().map(|&entry| (entry.term() as Term, self.value(entry) * scale)).collect()
    }
}

pub struct Rows {
    entries: Entries,
    weighting: Weighting,
    /// By unit: what brings its vector to a length of about 1.
    scales: Vec<f32>,
    mean_square: f32,
    /// By unit. As terms, they are numbered after all others.
    cues: Vec<Cues>,
}

impl Rows {
    /// `rows` has each unit's terms, and `documents` its document. The terms are numbered anew, in `vocabulary` too.
    pub fn new(rows: Lists<TermCount>, documents: &[usize], cues: Vec<Cues>, vocabulary: &mut Vocabulary) -> Self {
        let ((scales, mean_square), all) = {
            let of_all = Weighting::new(spreads(&rows, documents, vocabulary.term_count()), rows.len(), vocabulary);
            (of_all.scales(&rows), of_all.spreads)
        };
        let numbers = vocabulary.renumber(&all.iter().map(|spread| spread.holders).collect::<Vec<_>>());
        let mut kept = vec![Spread::default(); vocabulary.term_count()];
        for (number, spread) in numbers.iter().zip(all) {
            if let Some(number) = *number {
                kept[number as usize] = spread;
            }
        }
        let weighting = Weighting::new(kept, rows.len(), vocabulary);
        Self { entries: Entries::new(&rows, &numbers), weighting, scales, mean_square, cues }
    }

    /// With the cues.
    pub fn term_count(&self) -> usize {
        self.first_cue() + CUE_COUNT
    }

    fn first_cue(&self) -> usize {
        self.weighting.spreads.len()
    }

    pub fn holders(&self, term: Term) -> usize {
        self.weighting.spreads[term as usize].holders as usize
    }

    /// Whether one document alone has the term, and repeats it, as a contract does a party's name.
    pub fn is_confined(&self, term: Term) -> bool {
        self.weighting.spreads[term as usize].is_confined
    }

    /// Units' vectors have the confined terms discounted, and their products do not, so that a query may ask for a name.
    /// This makes up for that in weights which were learnt from the vectors.
    pub fn discount_confined(&self, weights: &mut [f32]) {
        for (weight, spread) in weights.iter_mut().zip(&self.weighting.spreads) {
            *weight *= spread.trust();
        }
    }

    pub fn rarity(&self, term: Term) -> f32 {
        self.weighting.rarities[term as usize]
    }

    pub fn vector(&self, unit: usize) -> Vector {
        let mut vector = self.weighting.vector(&self.entries.of(unit), self.scales[unit]);
        vector.extend(self.cues[unit].map(|cue| ((self.first_cue() + usize::from(cue)) as Term, CUE_VALUE)));
        vector
    }

    /// The vector of a text that is no unit.
    pub fn vector_of(&self, terms: &mut [Term]) -> Vector {
        let row: Vec<TermCount> = counted(terms).collect();
        self.weighting.vector(&row, 1.0 / self.weighting.square_length(&row).max(1.0).sqrt())
    }

    /// What [`Self::products`] would give a text that is no unit, with this share of an average unit for padding.
    pub fn product_of(&self, terms: &mut [Term], occurrence_weights: &[f32], padding: f32) -> f32 {
        let row: Vec<TermCount> = counted(terms).collect();
        let sum: f32 =
            row.iter().map(|entry| occurrence_weights[entry.term()] * self.weighting.by_count[entry.count()]).sum();
        sum / (self.weighting.square_length(&row) + padding * self.mean_square).max(1.0).sqrt()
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
        let cue_weights = &occurrence_weights[self.first_cue()..];
        let of_cues = |cues: &Cues| CUE_VALUE * cues.iter().map(|&cue| cue_weights[usize::from(cue)]).sum::<f32>();
        sums.iter().zip(&self.scales).zip(&self.cues).map(|((sum, scale), cues)| sum * scale + of_cues(cues)).collect()
    }
}
