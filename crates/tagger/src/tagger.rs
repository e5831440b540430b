//! A trained model, and how it scores documents.

use fastrand::Rng;
use rayon::prelude::*;

use crate::abbreviations::Abbreviations;
use crate::calibration::{Calibration, logistic};
use crate::features::Features;
use crate::features::frozen::Frozen;
use crate::input::{Input, batches};
use crate::nn::loss::probabilities;
use crate::nn::matrix::{Matrix, add_scaled};
use crate::nn::parameters::Parameters;
use crate::nn::tape::{Tape, Var};
use crate::outputs::{Belief, Outputs};
use crate::recipe::{Preset, Recipe};
use crate::sentence_path::SentencePath;
use crate::sequence::{self, Passage, TokenEncoder, frozen_rows, passages};
use crate::{Error, Progress, Result, paper};
use hare_core::corpus::Document;
use hare_core::corpus::bits::Bits;
use hare_core::scores::packed::{Column, Tokens};
use hare_core::scores::score::Score;
use hare_core::scores::set::SetInfo;
use hare_core::scores::{Annotation, LabelScores, TokenTransitions};

/// Tokens to score together: enough to fill every core with wide batches.
pub const GROUP_TOKENS: usize = 60_000;
/// An encoder is slow, and its features are large.
pub const ENCODED_GROUP_TOKENS: usize = 12_000;
const BATCH_TOKENS: usize = 7500;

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
            let features = features.ok_or(Error::PaperWithoutFeatures)?;
            Self::Paper(paper::Network::new(&mut parameters, features, recipe, outputs.width(), rng))
        } else {
            let tokens = TokenEncoder::new(&mut parameters, features, &recipe.hidden, recipe.dropout, rng);
            Self::Sequence(sequence::Network::new(&mut parameters, tokens, outputs.width(), rng))
        };
        Ok((network, parameters))
    }

    fn logits(&self, tape: &mut Tape, passages: &[Passage]) -> Var {
        match self {
            Self::Sequence(network) => network.logits(tape, passages),
            Self::Paper(network) => network.logits(tape, frozen_rows(passages)),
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
    /// Only for long documents.
    pub(crate) sentence_path: Option<SentencePath>,
    pub calibration: Option<Calibration>,
    /// Gold spans of the training text with their labels' indices, if the user asked to keep them.
    pub examples: Vec<(usize, String)>,
}

impl Tagger {
    pub fn outputs(&self) -> Outputs {
        Outputs::new(&self.recipe, self.set.labels.len())
    }

    pub fn input<'a>(&self, document: &'a Document) -> Input<'a> {
        Input::new(document, self.recipe.breaks_in(&document.text), self.recipe.longest_passage())
    }

    pub fn frozen(&self, inputs: &[&Input]) -> Result<Vec<Frozen>> {
        self.features.as_ref().map_or(Ok(Vec::new()), |features| features.frozen(inputs))
    }

    /// For each input, a row of probabilities per token, averaged over `members`.
    pub fn probabilities(&self, members: &[Parameters], inputs: &[&Input]) -> Result<Vec<Matrix>> {
        let frozen = self.frozen(inputs)?;
        let mut passages = passages(inputs, &frozen);
        // Passages of like length keep each step of an LSTM wide.
        passages.sort_by_key(|(_, passage)| passage.tokens().len());
        let tokens: usize = inputs.iter().map(|input| input.len()).sum();
        let batch_tokens = BATCH_TOKENS.min(tokens.div_ceil(2 * rayon::current_num_threads()));
        let batches = batches(&passages, batch_tokens, |(_, passage)| passage.tokens().len());
        let score = |batch: &&[(usize, Passage)]| {
            let batch: Vec<Passage> = batch.iter().map(|(_, passage)| passage.clone()).collect();
            self.mean_probabilities(members, &batch)
        };
        let by_batch: Vec<Matrix> = batches.par_iter().with_max_len(1).map(score).collect();

        let width = self.outputs().width();
        let mut by_input: Vec<Matrix> = inputs.iter().map(|input| Matrix::zeros(input.len(), width)).collect();
        for (batch, scored) in batches.into_iter().zip(by_batch) {
            let mut start = 0;
            for (input, passage) in batch {
                let end = start + passage.tokens().len();
                by_input[*input].slice_mut(passage.tokens()).copy_from_slice(scored.slice(start..end));
                start = end;
            }
        }
        Ok(by_input)
    }

    fn mean_probabilities(&self, members: &[Parameters], batch: &[Passage]) -> Matrix {
        let outputs = self.outputs();
        let tokens = batch.iter().map(|passage| passage.tokens().len()).sum();
        let share = (members.len() as f32).recip();
        let mut mean = Matrix::zeros(tokens, outputs.width());
        for parameters in members {
            let logits = self.network.logits(&mut Tape::predicting(parameters), batch).into_matrix();
            add_scaled(&mut mean.data, &probabilities(logits, outputs.classes()).data, share);
        }
        mean
    }

    /// For each sentence and label, the sentence path's log-odds, if there is such a path.
    pub(crate) fn by_sentence(&self, input: &Input) -> Option<Matrix> {
        self.sentence_path.as_ref().map(|path| path.log_odds(input))
    }

    /// One label's final score for each token, with the network's own belief.
    pub(crate) fn scores<'a>(
        &'a self,
        input: &'a Input,
        probabilities: &'a Matrix,
        by_sentence: Option<&'a Matrix>,
        label: usize,
    ) -> impl Iterator<Item = (f64, Belief)> + 'a {
        let score = move |belief: Belief, sentence: usize| {
            let Some(calibration) = self.calibration else { return belief.relevant.into() };
            let mut log_odds = calibration.log_odds(belief.relevant.into());
            if let Some((path, by_sentence)) = self.sentence_path.as_ref().zip(by_sentence) {
                log_odds += path.share(label) * (f64::from(by_sentence.row(sentence)[label]) - log_odds);
            }
            logistic(log_odds)
        };
        let beliefs = self.outputs().beliefs(probabilities, label).zip(input.sentence_of_each_token());
        beliefs.map(move |(belief, sentence)| (score(belief, sentence), belief))
    }

    /// Scores below `floor` are stored as 0.
    pub fn annotate(&self, inputs: &[&Input], floor: Score, progress: &dyn Progress) -> Result<Vec<Annotation>> {
        let group_tokens = if self.features.is_some() { ENCODED_GROUP_TOKENS } else { GROUP_TOKENS };
        let mut annotations = Vec::new();
        for group in batches(inputs, group_tokens, |input| input.len()) {
            progress.carry_on()?;
            let scored = self.probabilities(&self.members, group)?.into_par_iter().zip(group);
            annotations.par_extend(scored.map(|(probabilities, input)| self.annotation(input, &probabilities, floor)));
        }
        Ok(annotations)
    }

    fn annotation(&self, input: &Input, probabilities: &Matrix, floor: Score) -> Annotation {
        let breaks = Bits::from_ranges(input.len(), input.breaks.iter().map(|&at| at..at + 1));
        let by_sentence = self.by_sentence(input);
        let abbreviations =
            if self.recipe.follows_abbreviations { Abbreviations::of(input) } else { Abbreviations::default() };
        let label_scores = |label| {
            // The network's word on where segments begin says nothing of another model's segments.
            let is_led_by_path = self.sentence_path.as_ref().is_some_and(|path| path.leads(label));
            let mut scores: Vec<_> = self.scores(input, probabilities, by_sentence.as_ref(), label).collect();
            abbreviations.follow(&mut scores);
            columns(&scores, floor, self.outputs().has_transitions() && !is_led_by_path)
        };
        Annotation::new(Tokens::new(&input.tokens, &breaks), (0..self.set.labels.len()).map(label_scores).collect())
    }
}

fn columns(scored: &[(f64, Belief)], floor: Score, with_transitions: bool) -> LabelScores {
    let mut scores = vec![Score::ZERO; scored.len()];
    let mut begins = scores.clone();
    let mut enters = scores.clone();
    let mut stays = scores.clone();
    for (token, &(score, belief)) in scored.iter().enumerate() {
        let stored = Score::nearest(score);
        if stored >= floor {
            scores[token] = stored;
            begins[token] = Score::nearest(score * f64::from(belief.begins / belief.relevant.max(1e-12)));
            enters[token] = Score::nearest(belief.enters().into());
            stays[token] = Score::nearest(belief.stays().into());
        }
    }
    let mut stored = LabelScores::from(Column::new(&scores));
    if with_transitions {
        stored.begins = Some(Column::new(&begins));
        stored.transitions =
            Some(TokenTransitions { after_irrelevant: Column::new(&enters), after_relevant: Column::new(&stays) });
    }
    stored
}
