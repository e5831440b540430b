//! From what a user asks for to recipes: which preset it implies, and the defaults for the rest.

use std::collections::HashSet;
use std::path::Path;

use crate::recipe::{Preset, Recipe};
use crate::spec::{DEFAULT_ENCODER, DEFAULT_TEACHER, Extent, Kind, Origin, Precision, Spec};
use crate::{Error, Result};
use hare_core::corpus::tokens::Breaks;
use hare_core::scores::set::Mode;

/// What to learn, and from which features. The default is the `fast` preset on every label.
#[derive(Clone, Debug, Default)]
pub struct Request {
    pub preset: Option<Preset>,
    pub kinds: Vec<Kind>,
    /// The vector files and encoders that were named.
    pub origins: Vec<Origin>,
    /// Where this or `breaks` is not given, [`crate::suiting`] chooses it from the corpus.
    pub mode: Option<Mode>,
    pub labels: Vec<String>,
    pub breaks: Option<Breaks>,
}

/// Departures from a preset. [`Recipe`] and [`Spec`] say what each is.
#[derive(Clone, Debug, Default)]
pub struct Overrides {
    pub seed: Option<u64>,
    pub hidden: Option<Vec<usize>>,
    pub dropout: Option<f32>,
    pub negative_ratio: Option<f64>,
    pub positive_fraction: Option<f64>,
    pub class_weight: Option<f32>,
    pub learning_rate: Option<f32>,
    pub batch_size: Option<usize>,
    pub epochs: Option<usize>,
    pub patience: Option<usize>,
    pub min_gain: Option<f64>,
    pub dev_fraction: Option<f64>,
    pub seeds: Option<usize>,
    pub beta: Option<f64>,
    pub context: Option<usize>,
    pub layers: Option<usize>,
    pub finetune: Option<usize>,
    pub precision: Option<Precision>,
}

/// One choice of features, and what its set and its series in a plot are called.
#[derive(Clone, Debug, PartialEq)]
pub struct Variant {
    pub name: String,
    origin: Option<Origin>,
}

impl Request {
    pub fn preset(&self) -> Preset {
        let names_vectors = self.origins.iter().any(|origin| origin.kind == Kind::Static);
        match self.preset {
            Some(preset) => preset,
            None if !self.kinds.is_empty() || names_vectors => Preset::Paper,
            None if !self.origins.is_empty() => Preset::Best,
            None => Preset::Fast,
        }
    }

    /// Never empty.
    pub fn variants(&self) -> Result<Vec<Variant>> {
        let preset = self.preset();
        let origins = self.all_origins()?;
        if origins.is_empty() {
            return Ok(vec![Variant { name: preset.to_string(), origin: None }]);
        }
        if preset == Preset::Fast {
            return Err(Error::FastWithFeatures);
        }
        let mut names = HashSet::new();
        let mut variants = Vec::new();
        for origin in &origins {
            let name = variant_name(preset, origin, &origins);
            if !names.insert(name.clone()) {
                return Err(Error::SharedName);
            }
            variants.push(Variant { name, origin: Some(origin.clone()) });
        }
        Ok(variants)
    }

    /// Those that were named, and the usual one for each other kind that is wanted, in the order of the kinds.
    fn all_origins(&self) -> Result<Vec<Origin>> {
        let is_asked = |origin: &Origin| self.kinds.is_empty() || self.kinds.contains(&origin.kind);
        if let Some(Origin { kind, source }) = self.origins.iter().find(|origin| !is_asked(origin)) {
            let origin = source.clone().unwrap_or_default();
            return Err(Error::KindNotAsked { origin, kind: *kind, asked: self.kinds.clone() });
        }
        let names_nothing = self.kinds.is_empty() && self.origins.is_empty();
        let wanted = match self.preset() {
            Preset::Paper if names_nothing => &[Kind::Static],
            Preset::Best | Preset::Distilled if names_nothing => &[Kind::Bert],
            _ => &self.kinds[..],
        };
        let encoder = if self.preset() == Preset::Distilled { DEFAULT_TEACHER } else { DEFAULT_ENCODER };
        let mut origins = self.origins.clone();
        for &kind in wanted {
            if origins.iter().all(|origin| origin.kind != kind) {
                origins.push(Origin { kind, source: (kind == Kind::Bert).then(|| encoder.to_owned()) });
            }
        }
        origins.sort_by_key(|origin| self.kinds.iter().position(|&kind| kind == origin.kind));
        Ok(origins)
    }

    pub fn recipe(&self, variant: &Variant, overrides: &Overrides) -> Result<Recipe> {
        let preset = self.preset();
        let is_bert = variant.origin.as_ref().is_some_and(|origin| origin.kind == Kind::Bert);
        if overrides.finetune.unwrap_or(0) > 0 && !(matches!(preset, Preset::Best | Preset::Distilled) && is_bert) {
            return Err(Error::CannotFinetune);
        }
        let samples = overrides.negative_ratio.is_some() || overrides.positive_fraction.is_some();
        if samples && preset != Preset::Paper {
            return Err(Error::CannotSample);
        }
        let features = variant.origin.clone().map(|origin| spec(preset, origin, overrides));
        let mut usual = self.for_task(Recipe::new(preset, features), overrides);
        usual.teacher = usual.teacher.map(|teacher| Box::new(self.for_task(*teacher, overrides)));
        Ok(Recipe {
            hidden: overrides.hidden.clone().unwrap_or(usual.hidden),
            dropout: overrides.dropout.unwrap_or(usual.dropout),
            negative_ratio: overrides.negative_ratio.unwrap_or(usual.negative_ratio),
            positive_fraction: overrides.positive_fraction.unwrap_or(usual.positive_fraction),
            class_weight: overrides.class_weight.unwrap_or(usual.class_weight),
            learning_rate: overrides.learning_rate.unwrap_or(usual.learning_rate),
            batch_size: overrides.batch_size.unwrap_or(usual.batch_size),
            epochs: overrides.epochs.unwrap_or(usual.epochs),
            patience: overrides.patience.unwrap_or(usual.patience),
            min_gain: overrides.min_gain.unwrap_or(usual.min_gain),
            dev_fraction: overrides.dev_fraction.unwrap_or(usual.dev_fraction),
            seeds: overrides.seeds.unwrap_or(usual.seeds),
            ..usual
        })
    }

    /// What a teacher shares with its student.
    fn for_task(&self, usual: Recipe, overrides: &Overrides) -> Recipe {
        Recipe {
            mode: self.mode.unwrap_or_default(),
            labels: self.labels.iter().map(|label| label.trim().to_owned()).collect(),
            breaks: self.breaks.unwrap_or_default(),
            follows_wrapping: self.breaks.is_none(),
            seed: overrides.seed.unwrap_or(usual.seed),
            beta: overrides.beta.unwrap_or(usual.beta),
            ..usual
        }
    }
}

/// By its kind, or by its file where another of `all` has the same kind.
fn variant_name(preset: Preset, origin: &Origin, all: &[Origin]) -> String {
    let shares_kind = all.iter().filter(|other| other.kind == origin.kind).count() > 1;
    match origin.source.as_deref().and_then(|source| Path::new(source).file_name()) {
        Some(file) if shares_kind => file.display().to_string(),
        _ if preset == Preset::Paper => origin.kind.to_string(),
        _ => format!("{preset}-{}", origin.kind),
    }
}

fn spec(preset: Preset, origin: Origin, overrides: &Overrides) -> Spec {
    let usual = if preset == Preset::Paper {
        Spec { context: 10, layers: 3, extent: Extent::Passage, ..Spec::plain(origin) }
    } else {
        // A sequence model supplies the context between sentences itself, and gains from an encoder's lower layers.
        Spec { context: 0, layers: 7, extent: Extent::Sentence, ..Spec::plain(origin) }
    };
    // A teacher reads all the unlabelled text, and loses little at a precision that it is also trained at.
    let usual_precision = if preset == Preset::Distilled { Precision::Int8 } else { usual.precision };
    Spec {
        context: overrides.context.unwrap_or(usual.context),
        layers: overrides.layers.unwrap_or(usual.layers),
        finetune: overrides.finetune.unwrap_or(usual.finetune),
        precision: overrides.precision.unwrap_or(usual_precision),
        ..usual
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn asking(kinds: &[Kind], origins: &[(Kind, &str)]) -> Request {
        let origins = origins.iter().map(|&(kind, source)| Origin { kind, source: Some(source.to_owned()) });
        Request { kinds: kinds.to_vec(), origins: origins.collect(), ..Request::default() }
    }

    #[track_caller]
    fn check(request: Request, preset: Preset, names: &[&str]) {
        let found: Vec<String> = request.variants().unwrap().into_iter().map(|variant| variant.name).collect();
        assert_eq!(request.preset(), preset);
        assert_eq!(found, names);
    }

    #[test]
    fn the_features_imply_the_preset_and_name_the_variants() {
        check(asking(&[], &[]), Preset::Fast, &["fast"]);
        check(asking(&[], &[(Kind::Bert, "x/a")]), Preset::Best, &["best-bert"]);
        check(asking(&[], &[(Kind::Bert, "x/a"), (Kind::Bert, "x/b")]), Preset::Best, &["a", "b"]);
        check(asking(&[Kind::Bert, Kind::Static], &[(Kind::Static, "a.vec")]), Preset::Paper, &["bert", "static"]);
        check(Request { preset: Some(Preset::Paper), ..Request::default() }, Preset::Paper, &["static"]);
    }

    #[test]
    fn best_reads_seven_layers_of_the_default_encoder_by_sentence() {
        let request = Request { preset: Some(Preset::Best), ..Request::default() };
        let recipe = request.recipe(&request.variants().unwrap()[0], &Overrides::default()).unwrap();
        let spec = recipe.features.unwrap();
        assert_eq!(spec.source.as_deref(), Some(DEFAULT_ENCODER));
        assert_eq!((spec.layers, spec.extent), (7, Extent::Sentence));
    }

    #[test]
    fn a_request_that_contradicts_itself_is_refused() {
        let left_out = asking(&[Kind::Elmo], &[(Kind::Bert, "a")]);
        assert!(matches!(left_out.variants(), Err(Error::KindNotAsked { kind: Kind::Bert, .. })));
        let fast = Request { preset: Some(Preset::Fast), ..asking(&[Kind::Bert], &[]) };
        assert!(matches!(fast.variants(), Err(Error::FastWithFeatures)));
        let twins = asking(&[], &[(Kind::Bert, "x/a"), (Kind::Bert, "y/a")]);
        assert!(matches!(twins.variants(), Err(Error::SharedName)));
    }
}
