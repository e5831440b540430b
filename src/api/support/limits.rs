//! The range of each option that is a number.

use std::ops::RangeInclusive;

use hare_core::analysis::settings::MAX_BLANKS;

pub const BLANKS: RangeInclusive<usize> = 0..=MAX_BLANKS;
pub const CACHE_LIMIT: RangeInclusive<f64> = 0.0..=1e6;
pub const DROPOUT: RangeInclusive<f32> = 0.0..=0.99;
pub const NEGATIVE_RATIO: RangeInclusive<f64> = 0.001..=1e6;
pub const POSITIVE_FRACTION: RangeInclusive<f64> = 0.001..=1.0;
pub const CLASS_WEIGHT: RangeInclusive<f32> = 0.001..=1000.0;
pub const LEARNING_RATE: RangeInclusive<f32> = 1e-7..=1.0;
pub const BATCH_SIZE: RangeInclusive<usize> = 1..=1_000_000;
pub const EPOCHS: RangeInclusive<usize> = 1..=10_000;
pub const PATIENCE: RangeInclusive<usize> = 1..=10_000;
pub const MIN_GAIN: RangeInclusive<f64> = 0.0..=1.0;
pub const DEV_FRACTION: RangeInclusive<f64> = 0.001..=0.9;
pub const SEEDS: RangeInclusive<usize> = 1..=32;
pub const BETA: RangeInclusive<f64> = 0.01..=100.0;
pub const CONTEXT: RangeInclusive<usize> = 0..=1000;
pub const LAYERS: RangeInclusive<usize> = 1..=100;
pub const RESAMPLES: RangeInclusive<usize> = 10..=1_000_000;
pub const RECALL_AT: RangeInclusive<usize> = 1..=1_000_000_000;
