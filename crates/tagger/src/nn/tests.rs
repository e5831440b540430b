use fastrand::Rng;

use super::attention::attention;
use super::layers::{Affine, LayerNorm, Linear};
use super::loss::{Target, cross_entropy};
use super::lstm::BiLstm;
use super::matrix::Matrix;
use super::parameters::{Id, Parameters};
use super::tape::{Tape, Var};

const ROWS: usize = 7;
const WIDTH: usize = 6;

/// Puts `layer` between a lookup table and a loss, and compares every weight's gradient with central
/// differences. The table's gradient checks what the layer passes down.
#[track_caller]
fn check<L: Fn(&mut Tape, Var) -> Var>(build: impl FnOnce(&mut Parameters, &mut Rng) -> L) {
    let mut parameters = Parameters::default();
    let mut rng = Rng::with_seed(1);
    let table = parameters.add_table("table", ROWS + 1, WIDTH, 1.0);
    parameters.0[0].value = Matrix::uniform(ROWS + 1, WIDTH, 1.5, &mut rng);
    let layer = build(&mut parameters, &mut rng);
    let run = |parameters: &Parameters| {
        let mut tape = Tape::training(parameters, Rng::with_seed(2));
        let x = tape.embed(table, (0..ROWS as u32).map(|row| vec![row, row + 1]).collect());
        let logits = layer(&mut tape, x);
        let targets: Vec<Target> =
            (0..logits.data.len() / 2).map(|at| Target { class: at % 2, weight: (at % 3) as f32 }).collect();
        let loss = cross_entropy(&mut tape, logits, 2, &targets);
        (loss.data[0], tape.backward(&[loss]))
    };
    let gradients = run(&parameters).1;
    let mut largest = 0f32;
    for index in 0..parameters.0.len() {
        for at in 0..parameters.0[index].value.data.len() {
            let nudged = |by: f32| {
                let mut nudged = parameters.clone();
                nudged.0[index].value.data[at] += by;
                run(&nudged).0
            };
            let expected = (nudged(2e-3) - nudged(-2e-3)) / 4e-3;
            let found = match gradients.whole.get(&Id(index)) {
                Some(whole) => whole.data[at],
                None => gradients.rows[&(Id(index), (at / WIDTH) as u32)][at % WIDTH],
            };
            assert!((found - expected).abs() < 5e-4, "{}[{at}]: {found} against {expected}", parameters.0[index].name);
            largest = largest.max(expected.abs());
        }
    }
    assert!(largest > 0.01, "the gradients are too small for the check to mean anything");
}

#[test]
fn linear_and_activation_gradients() {
    check(|parameters, rng| {
        let linear = Linear::new(parameters, "linear", WIDTH, WIDTH, rng);
        move |tape, x| {
            let mapped = linear.apply(tape, x.clone());
            let smooth = tape.gelu(mapped);
            let sharp = tape.relu(x);
            let sum = tape.add(smooth, sharp);
            tape.dropout(sum, 0.3)
        }
    });
}

#[test]
fn pooling_and_mixing_gradients() {
    check(|parameters, rng| {
        let shares = parameters.add("mix".into(), Matrix::uniform(1, 3, 1.0, rng));
        let layers = Matrix::uniform(3, 6, 1.0, rng);
        move |tape, x| {
            let parts = vec![tape.pool(x, vec![0..4, 2..7, 3..3]), tape.mix(layers.clone(), shares)];
            tape.concat(parts)
        }
    });
}

#[test]
fn layer_norm_gradients() {
    check(|parameters, rng| {
        let values = Affine { weight: Matrix::uniform(1, WIDTH, 1.0, rng), bias: Matrix::uniform(1, WIDTH, 1.0, rng) };
        let norm = LayerNorm::new(Linear::from_weights(parameters, "norm", values, 1.0), 1e-5);
        move |tape, x| norm.apply(tape, x)
    });
}

#[test]
fn attention_gradients() {
    check(|parameters, rng| {
        let joined = Linear::new(parameters, "joined", WIDTH, 12, rng);
        move |tape, x| {
            let joined = joined.apply(tape, x);
            attention(tape, joined, &[0..4, 4..ROWS], 2)
        }
    });
}

#[test]
fn lstm_gradients() {
    check(|parameters, rng| {
        let lstm = BiLstm::new(parameters, "lstm", WIDTH, 3, rng);
        move |tape, x| lstm.apply(tape, x, &[0..2, 2..6, 6..ROWS])
    });
}

#[test]
fn a_sequence_gives_the_same_bits_in_any_batch() {
    let mut parameters = Parameters::default();
    let mut rng = Rng::with_seed(3);
    let lstm = BiLstm::new(&mut parameters, "lstm", 300, 32, &mut rng);
    let x = Matrix::uniform(90, 300, 1.0, &mut rng);
    let batched: Vec<_> = (0..18).map(|at| at * 5..at * 5 + 5).collect();
    let together = lstm.apply(&mut Tape::predicting(&parameters), x.clone().into(), &batched);
    let alone = lstm.apply(
        &mut Tape::predicting(&parameters),
        Matrix::new(5, 300, x.slice(35..40).to_vec()).into(),
        &batched[..1],
    );
    assert_eq!(together.slice(35..40), alone.data);
}
