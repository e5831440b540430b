//! Each kernel that this processor can run, against plain loops.

use fastrand::Rng;

use crate::int8::Instructions;
use crate::{Int8Linear, LARGEST_WEIGHT, attend};

fn random(rng: &mut Rng, count: usize, bound: f32) -> Vec<f32> {
    (0..count).map(|_| (2.0 * rng.f32() - 1.0) * bound).collect()
}

fn dot(a: &[f32], b: &[f32]) -> f32 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

#[test]
fn every_int8_kernel_gives_the_same_bits_near_the_exact_product() {
    let mut rng = Rng::with_seed(1);
    for (count, inputs, outputs) in [(1, 1, 1), (5, 7, 3), (6, 32, 64), (13, 50, 129), (25, 384, 80)] {
        let weights: Vec<i8> = (0..inputs * outputs).map(|_| rng.i8(-LARGEST_WEIGHT..=LARGEST_WEIGHT)).collect();
        let scales = random(&mut rng, outputs, 0.01);
        let bias = random(&mut rng, outputs, 1.0);
        let rows = random(&mut rng, count * inputs, 1.0);
        let apply = |instructions, rows: &[f32]| Int8Linear::with(instructions, &weights, &scales, &bias).apply(rows);
        let found = apply(Instructions::Other, &rows);
        for (at, found) in found.iter().enumerate() {
            let (row, output) = (at / outputs, at % outputs);
            let exact: Vec<f32> = weights[output * inputs..][..inputs].iter().map(|&weight| weight.into()).collect();
            let expected = bias[output] + scales[output] * dot(&exact, &rows[row * inputs..][..inputs]);
            assert!((found - expected).abs() < 0.004 * (inputs as f32).sqrt(), "{found} is not {expected}");
        }
        for instructions in Instructions::available() {
            assert_eq!(apply(instructions, &rows), found, "{instructions:?}");
            assert_eq!(apply(instructions, &rows[..inputs]), found[..outputs], "{instructions:?}, one row");
        }
    }
}

#[test]
fn the_largest_levels_and_weights_do_not_overflow() {
    for instructions in Instructions::available() {
        let weights = [[LARGEST_WEIGHT; 64], [-LARGEST_WEIGHT; 64]].concat();
        let layer = Int8Linear::with(instructions, &weights, &[1.0; 2], &[0.0; 2]);
        let rows = [[255.0; 64], [0.0; 64], [-255.0; 64]].concat();
        let most = 255.0 * 64.0 * 64.0;
        assert_eq!(layer.apply(&rows), [most, -most, 0.0, 0.0, -most, most], "{instructions:?}");
    }
}

#[test]
fn attention_matches_plain_loops() {
    let mut rng = Rng::with_seed(2);
    for (length, heads, size, bound) in [(1, 1, 1, 1.0), (7, 2, 5, 1.0), (33, 3, 8, 1.0), (70, 2, 32, 6.0)] {
        let width = heads * size;
        let joined = random(&mut rng, length * 3 * width, bound);
        let part = |row: usize, part: usize, head: usize| &joined[(row * 3 + part) * width + head * size..][..size];
        let mut out = vec![0.0; length * width];
        attend(&joined, width, heads, &mut out);
        for (at, found) in out.iter().enumerate() {
            let (row, head) = (at / width, at % width / size);
            let weight = |key| f64::from(dot(part(row, 0, head), part(key, 1, head))).exp();
            let total: f64 = (0..length).map(weight).sum();
            let sum: f64 = (0..length).map(|key| weight(key) * f64::from(part(key, 2, head)[at % size])).sum();
            assert!((f64::from(*found) - sum / total).abs() < 5e-4, "{found}");
        }
    }
}
