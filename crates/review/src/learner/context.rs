//! What a unit's neighbours say about it. A topic tends to run on, so a passage beside a find is worth a look.

use super::pile::Pile;

/// What an accepted unit says to its neighbours, in standard deviations. No unread unit says more.
const ACCEPTED_SCORE: f32 = 8.0;

/// How far a score carries, and how much it counts there.
struct Reach {
    /// The share that is left after each further unit.
    decay: f32,
    weight: f32,
}

/// The next few units, as in one section, and the next few dozen, as in one document.
const REACHES: [Reach; 2] = [Reach { decay: 0.5, weight: 0.2 }, Reach { decay: 0.95, weight: 0.3 }];

/// Adds to each of the standardised `scores` a fading mean of those on either side.
pub fn add_neighbours(pile: &Pile, accepted: &[usize], scores: &mut [f32]) {
    let mut said: Vec<f32> = scores.iter().map(|&score| score.min(ACCEPTED_SCORE)).collect();
    for &unit in accepted {
        said[unit] = ACCEPTED_SCORE;
    }
    let mut start = 0;
    for run in pile.units().chunk_by(|a, b| a.document == b.document) {
        let units = start..start + run.len();
        for reach in &REACHES {
            reach.carry(units.clone(), &said, scores);
            reach.carry(units.clone().rev(), &said, scores);
        }
        start = units.end;
    }
}

impl Reach {
    fn carry(&self, units: impl Iterator<Item = usize>, said: &[f32], scores: &mut [f32]) {
        let mut mean = 0.0;
        for unit in units {
            scores[unit] += self.weight * mean;
            mean = self.decay * mean + (1.0 - self.decay) * said[unit];
        }
    }
}
