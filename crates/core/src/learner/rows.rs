//! Each unit's terms, weighted by TF-IDF and packed into four bytes each.

use super::vocabulary::Term;

const COUNT_BITS: u32 = 4;
const MAX_COUNT: u32 = (1 << COUNT_BITS) - 1;

/// Some terms, each with a value.
pub type Vector = Vec<(Term, f32)>;

/// A term, and how often a unit has it.
#[derive(Clone, Copy)]
struct Entry(u32);

impl Entry {
    fn new(term: Term, count: usize) -> Self {
        Self(term << COUNT_BITS | count.min(MAX_COUNT as usize) as u32)
    }

    fn term(self) -> usize {
        (self.0 >> COUNT_BITS) as usize
    }

    fn count(self) -> usize {
        (self.0 & MAX_COUNT) as usize
    }
}

fn counted(terms: &mut [Term]) -> impl Iterator<Item = Entry> {
    terms.sort_unstable();
    terms.chunk_by(|a, b| a == b).map(|run| Entry::new(run[0], run.len()))
}

#[derive(Default)]
pub struct RowsBuilder {
    entries: Vec<Entry>,
    ends: Vec<u32>,
}

impl RowsBuilder {
    pub fn add(&mut self, terms: &mut [Term]) {
        self.entries.extend(counted(terms));
        self.ends.push(self.entries.len() as u32);
    }

    pub fn finish(mut self, term_count: usize) -> Rows {
        self.entries.shrink_to_fit();
        let mut holders = vec![0; term_count];
        for entry in &self.entries {
            holders[entry.term()] += 1;
        }
        let units = self.ends.len() as f32;
        let rarities = holders.iter().map(|&count| 1.0 + libm::logf((1.0 + units) / (1.0 + count as f32))).collect();
        let count_weights = std::array::from_fn(|count| 1.0 + libm::logf(count.max(1) as f32));
        let mut rows =
            Rows { entries: self.entries, ends: self.ends, holders, rarities, count_weights, scales: Vec::new() };
        rows.scales = (0..rows.len()).map(|unit| rows.scale_of(rows.row(unit))).collect();
        rows
    }
}

pub struct Rows {
    entries: Vec<Entry>,
    ends: Vec<u32>,
    /// By term: how many units have it, and the inverse document frequency.
    holders: Vec<u32>,
    rarities: Vec<f32>,
    /// What a term counts for, by how often a unit has it.
    count_weights: [f32; MAX_COUNT as usize + 1],
    /// By unit: what brings its vector to about unit length.
    scales: Vec<f32>,
}

impl Rows {
    pub fn len(&self) -> usize {
        self.ends.len()
    }

    pub fn term_count(&self) -> usize {
        self.rarities.len()
    }

    pub fn holders(&self, term: Term) -> usize {
        self.holders[term as usize] as usize
    }

    pub fn rarity(&self, term: Term) -> f32 {
        self.rarities[term as usize]
    }

    fn row(&self, unit: usize) -> &[Entry] {
        let start = unit.checked_sub(1).map_or(0, |before| self.ends[before]);
        &self.entries[start as usize..self.ends[unit] as usize]
    }

    fn value(&self, entry: Entry) -> f32 {
        self.count_weights[entry.count()] * self.rarities[entry.term()]
    }

    fn scale_of(&self, row: &[Entry]) -> f32 {
        let square: f32 = row.iter().map(|&entry| self.value(entry) * self.value(entry)).sum();
        1.0 / square.max(1.0).sqrt()
    }

    fn scaled(&self, row: &[Entry], scale: f32) -> Vector {
        row.iter().map(|&entry| (entry.term() as Term, self.value(entry) * scale)).collect()
    }

    pub fn vector(&self, unit: usize) -> Vector {
        self.scaled(self.row(unit), self.scales[unit])
    }

    /// The vector of a text that is no unit.
    pub fn vector_of(&self, terms: &mut [Term]) -> Vector {
        let row: Vec<Entry> = counted(terms).collect();
        self.scaled(&row, self.scale_of(&row))
    }

    /// Turns the weights of a vector's terms into what one occurrence of each is worth.
    pub fn worths(&self, mut weights: Vec<f32>) -> Vec<f32> {
        for (weight, rarity) in weights.iter_mut().zip(&self.rarities) {
            *weight *= rarity;
        }
        weights
    }

    /// Every unit's product with the weights that gave `worths`. A learning step spends most of its time here.
    pub fn products(&self, worths: &[f32]) -> Vec<f32> {
        let worth = |entry: Entry| worths[entry.term()] * self.count_weights[entry.count()];
        let product = |unit: usize| {
            let (fours, rest) = self.row(unit).as_chunks::<4>();
            let mut sum = 0.0;
            // Adding four before the running sum lets the processor overlap them.
            for &[a, b, c, d] in fours {
                sum += (worth(a) + worth(b)) + (worth(c) + worth(d));
            }
            for &entry in rest {
                sum += worth(entry);
            }
            sum * self.scales[unit]
        };
        (0..self.len()).map(product).collect()
    }

    /// The product of two units' vectors.
    pub fn likeness(&self, first: usize, second: usize) -> f32 {
        let mut others = self.row(second).iter().copied().peekable();
        let mut sum = 0.0;
        for &entry in self.row(first) {
            while others.next_if(|other| other.term() < entry.term()).is_some() {}
            if let Some(other) = others.next_if(|other| other.term() == entry.term()) {
                sum += self.value(entry) * self.value(other);
            }
        }
        sum * self.scales[first] * self.scales[second]
    }
}
