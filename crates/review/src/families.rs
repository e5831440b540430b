//! Families of near copies, as when a note is copied forward or a contract follows a template.

use hare_core::corpus::grouping::root;

use crate::sketch::{BINS, Sketch};

/// Texts are near copies if they share this much of their pairs of words. With a tenth of the words changed, they share
/// two thirds.
const NEAR_COPY: f32 = 0.5;
/// Among the texts that agree in a band, each is compared with this many before it.
const NEIGHBOURS: usize = 4;

/// For each text, the first of its family. A copy of a copy belongs to it, however far it has drifted.
pub fn families(sketches: &[Sketch]) -> Vec<usize> {
    let mut firsts: Vec<usize> = (0..sketches.len()).collect();
    for band in 0..BINS / 2 {
        let keyed = |(index, sketch): (usize, &Sketch)| Some(u64::from(sketch.band(band)?) << 32 | index as u64);
        let mut keys: Vec<u64> = sketches.iter().enumerate().filter_map(keyed).collect();
        keys.sort_unstable();
        for block in keys.chunk_by(|a, b| a >> 32 == b >> 32) {
            for at in 1..block.len() {
                for earlier in &block[at.saturating_sub(NEIGHBOURS)..at] {
                    let pair = [*earlier, block[at]].map(|key| key as u32 as usize);
                    let [first, second] = pair.map(|member| root(&mut firsts, member));
                    if first != second && sketches[pair[0]].likeness(&sketches[pair[1]]) >= NEAR_COPY {
                        firsts[first.max(second)] = first.min(second);
                    }
                }
            }
        }
    }
    (0..sketches.len()).map(|member| root(&mut firsts, member)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_text_that_drifts_stays_one_family_and_other_texts_stay_apart() {
        let mut rng = fastrand::Rng::with_seed(3);
        let mut fresh = || -> Vec<String> { (0..120).map(|_| format!("w{}", rng.u32(..400))).collect() };
        let others: Vec<String> = (0..200).map(|_| fresh().join(" ")).collect();
        let mut note = fresh();
        let mut texts = Vec::new();
        for day in 0..40 {
            for changed in 0..6 {
                note[(day * 6 + changed) * 7 % 120] = format!("day{day}x{changed}");
            }
            texts.push(note.join(" "));
        }
        texts.extend(others);
        let sketches: Vec<Sketch> = texts.iter().map(|text| Sketch::of(text)).collect();
        assert!(sketches[0].likeness(&sketches[39]) < 0.1);
        assert_eq!(families(&sketches), [vec![0; 40], (40..240).collect()].concat());
    }
}
