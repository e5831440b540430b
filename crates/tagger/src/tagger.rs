//! A trained model, and how it scores documents.

use anyhow::{Context, Result};
use fastrand::Rng;
use rayon::prelude::*;

use super::calibration::Calibration;
use super::features::{Features, Frozen};
use super::input::{Input, batches};
use super::nn::loss::probabilities;
use super::nn::matrix::{Matrix, add_scaled};
use super::nn::parameters::Parameters;
use super::nn::tape::{Tape, Var};
use super::outputs::{Belief, Outputs};
use super::paper;
use super::recipe::{Preset, Recipe};
use super::sequence::{self, Passage, Reader};
use hare_core::corpus::Document;
use hare_core::corpus::bits::Bits;
use hare_core::scores::packed::{Column, Tokens};
use hare_core::scores::score::Score;
use hare_core::scores::set::SetInfo;
use hare_core::scores::{Annotation, LabelScores, TokenTransitions};

/// Tokens to score together: enough to fill every core with wide batches.
pub const GROUP_TOKENS: usize = 60_000;
const BATCH_TOKENS: usize = 4000;

#[derive(Clone)]
pub enum Network {
    Paper(paper::Network),
    Sequence(sequence::Network),
}

impl Network {
    /// A network, and its weights before training.
    pub fn new(
        recipe: &Recipe,
        features: Option<&Features>,
        outputs: Outputs,
        rng: &mut Rng,
    ) -> Result<(Self, Parameters)> {
        let mut parameters = Parameters::default();
        let network = if recipe.preset == Preset::Paper {
            let features = features.context("the paper's tagger needs features")?;
            Self::Paper(paper::Network::new(&mut parameters, features, recipe, outputs.width(), rng))
        } else {
            let reader = Reader::new(&mut parameters, features, &recipe.hidden, recipe.dropout, rng);
            Self::Sequence(sequence::Network::new(&mut parameters, reader, outputs.width(), rng))
        };
        Ok((network, parameters))
    }

    fn logits(&self, tape: &mut Tape, passages: &[Passage]) -> Var {
        match self {
            Self::Sequence(network) => network.logits(tape, passages),
            Self::Paper(network) => {
                let rows: Vec<_> =
                    passages.iter().filter_map(|passage| Some((passage.frozen?, passage.tokens()))).collect();
                network.logits(tape, Frozen::stack(&rows))
            }
        }
    }
}

#[derive(Clone)]
pub struct Tagger {
    pub recipe: Recipe,
    /// How its scores describe themselves.
    pub set: SetInfo,
    pub features: Option<Features>,
    pub network: Network,
    /// One set of weights per seed.
    pub members: Vec<Parameters>,
    pub calibration: Option<Calibration>,
    /// Gold spans of the training text with their labels' indices, if the user asked to keep them.
    pub examples: Vec<(usize, String)>,
}

/// Every passage of `inputs`, whose features are `frozen` if there are any.
pub fn passages<'a>(inputs: &[&'a Input<'a>], frozen: &'a [Frozen]) -> impl Iterator<Item = (usize, Passage<'a>)> {
    let of = move |(at, &input): (usize, &&'a Input<'a>)| {
        (0..input.passages.len()).map(move |index| (at, Passage { input, frozen: frozen.get(at), index }))
    };
    inputs.iter().enumerate().flat_map(of)
}

impl Tagger {
    pub fn outputs(&self) -> Outputs {
        Outputs::new(&self.recipe, self.set.labels.len())
    }

    pub fn input<'a>(&self, document: &'a Document) -> Input<'a> {
        Input::new(document, self.recipe.breaks, self.recipe.longest_passage())
    }

    pub fn frozen(&self, inputs: &[&Input]) -> Result<Vec<Frozen>> {
        self.features.as_ref().map_or(Ok(Vec::new()), |features| features.frozen(inputs))
    }

    /// For each input, a row of probabilities per token, averaged over `members`.
    pub fn probabilities(&self, members: &[Parameters], inputs: &[&Input]) -> Result<Vec<Matrix>> {
        let (frozen, outputs) = (self.frozen(inputs)?, self.outputs());
        let mut all: Vec<(usize, Passage)> = passages(inputs, &frozen).collect();
        // Passages of like length keep each step of an LSTM wide.
        all.sort_by_key(|(_, passage)| passage.tokens().len());
        let batches = batches(&all, BATCH_TOKENS, |(_, passage)| passage.tokens().len());
        let score = |batch: &&[(usize, Passage)]| {
            let batch: Vec<Passage> = batch.iter().map(|(_, passage)| passage.clone()).collect();
            let mut mean = Matrix::zeros(batch.iter().map(|passage| passage.tokens().len()).sum(), outputs.width());
            for parameters in members {
                let logits = self.network.logits(&mut Tape::predicting(parameters), &batch).into_matrix();
                add_scaled(
                    &mut mean.data,
                    &probabilities(logits, outputs.classes()).data,
                    (members.len() as f32).recip(),
                );
            }
            mean
        };
        let scored: Vec<Matrix> = batches.par_iter().with_max_len(1).map(score).collect();
        let mut found: Vec<Matrix> = inputs.iter().map(|input| Matrix::zeros(input.len(), outputs.width())).collect();
        for (batch, scored) in batches.iter().zip(scored) {
            let mut rows = scored.each_row();
            for (at, passage) in *batch {
                passage
                    .tokens()
                    .zip(rows.by_ref())
                    .for_each(|(token, row)| found[*at].row_mut(token).copy_from_slice(row));
            }
        }
        Ok(found)
    }

    pub fn score(&self, belief: Belief) -> f64 {
        self.calibration.map_or(belief.relevant.into(), |calibration| calibration.apply(belief.relevant.into()))
    }

    /// With many labels, nearly every score is close to 0, and storing them all would dwarf the text.
    pub fn usual_floor(&self) -> Score {
        if self.set.labels.len() > 1 { Score::nearest(0.01) } else { Score::ZERO }
    }

    /// Scores below `floor` are stored as 0.
    pub fn annotate(&self, inputs: &[&Input], floor: Score) -> Result<Vec<Annotation>> {
        let mut annotations = Vec::new();
        for group in batches(inputs, GROUP_TOKENS, |input| input.len()) {
            let scored = self.probabilities(&self.members, group)?.into_par_iter().zip(group);
            annotations.par_extend(scored.map(|(probabilities, input)| Annotation {
                tokens: Tokens::new(
                    &input.tokens,
                    &Bits::from_ranges(input.len(), input.breaks.iter().map(|&at| at..at + 1)),
                ),
                labels:
                    (0..self.set.labels.len()).map(|label| self.label_scores(&probabilities, label, floor)).collect(),
            }));
        }
        Ok(annotations)
    }

    fn label_scores(&self, probabilities: &Matrix, label: usize, floor: Score) -> LabelScores {
        let mut columns: [Vec<Score>; 4] = Default::default();
        for belief in self.outputs().beliefs(probabilities, label) {
            let (score, [enters, stays]) = (self.score(belief), belief.transitions());
            let begins = score * f64::from(belief.begins / belief.relevant.max(1e-12));
            let values = [score, begins, enters.into(), stays.into()].map(Score::nearest);
            let values = if values[0] < floor { [Score::ZERO; 4] } else { values };
            columns.iter_mut().zip(values).for_each(|(column, value)| column.push(value));
        }
        if !self.outputs().has_transitions() {
            return Column::new(&columns[0]).into();
        }
        let [scores, begins, after_irrelevant, after_relevant] = columns.map(|column| Column::new(&column));
        LabelScores {
            begins: Some(begins),
            transitions: Some(TokenTransitions { after_irrelevant, after_relevant }),
            ..scores.into()
        }
    }
}
