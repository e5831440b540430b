//! Brings scores to one scale, so that they can be added.

/// The quartiles are those of so many scores, taken evenly.
const SAMPLED_SCORES: usize = 1000;
/// The distance between a normal distribution's quartiles, in standard deviations.
const NORMAL_QUARTILE_RANGE: f32 = 1.35;

/// The mean, and the standard deviation, which is never quite 0.
pub fn moments(scores: &[f32]) -> (f64, f64) {
    let count = scores.len() as f64;
    let mean = scores.iter().map(|&score| f64::from(score)).sum::<f64>() / count;
    let square = |&score: &f32| (f64::from(score) - mean) * (f64::from(score) - mean);
    (mean, (scores.iter().map(square).sum::<f64>() / count).sqrt().max(1e-12))
}

pub fn rescale(scores: &mut [f32], (mean, deviation): (f64, f64)) {
    for score in scores {
        *score = ((f64::from(*score) - mean) / deviation) as f32;
    }
}

pub fn standardise(scores: &mut [f32]) {
    rescale(scores, moments(scores));
}

/// The standard deviation of the ordinary scores, which a few that lie far out do not change. There must be some.
pub fn usual_deviation(scores: &[f32]) -> f32 {
    let mut sample: Vec<f32> = scores.iter().step_by(scores.len().div_ceil(SAMPLED_SCORES)).copied().collect();
    sample.sort_unstable_by(f32::total_cmp);
    (sample[3 * sample.len() / 4] - sample[sample.len() / 4]) / NORMAL_QUARTILE_RANGE
}
