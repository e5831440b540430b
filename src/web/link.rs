//! The view's state, as it is written in the fragment of its address. It holds no word of any text.

use std::fmt::Display;
use std::str::FromStr;

use strum::{Display, EnumString, VariantArray};

use hare_core::analysis::lexicon::DEFAULT_MIN_FREQUENCY;
use hare_core::analysis::settings::{Choices, MAX_BLANKS};
use hare_core::analysis::spans::Fault;
use hare_core::analysis::tuning::Goal;
use hare_core::kd::Scenario;
use hare_core::kd::matching::MatchKind;
use hare_core::scores::set::{Scorer, SetInfo};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, EnumString, VariantArray)]
#[strum(serialize_all = "kebab-case", ascii_case_insensitive)]
pub enum View {
    Start,
    Ranking,
    Document,
    Analysis,
    Compare,
    Review,
    Kd,
}

impl View {
    pub fn title(self) -> String {
        if self == Self::Kd { "eHealth-KD".to_owned() } else { format!("{self:?}") }
    }
}

/// Of the Compare view.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Display, EnumString, VariantArray)]
#[strum(serialize_all = "kebab-case", ascii_case_insensitive)]
pub enum Part {
    #[default]
    Summary,
    Documents,
    Errors,
    Buckets,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Display, EnumString, VariantArray)]
#[strum(serialize_all = "kebab-case", ascii_case_insensitive)]
pub enum Side {
    #[default]
    Model,
    Gold,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Display, EnumString, VariantArray)]
#[strum(serialize_all = "kebab-case", ascii_case_insensitive)]
pub enum Scope {
    #[default]
    Set,
    Document,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Display, EnumString, VariantArray)]
#[strum(serialize_all = "kebab-case", ascii_case_insensitive)]
pub enum WordOrder {
    Word,
    #[default]
    Score,
    Frequency,
    Gold,
}

/// The least score and the colour of each row class, from the highest down.
#[derive(Clone, Debug, PartialEq)]
pub struct Classes(pub [(f64, u32); 3]);

impl Classes {
    pub const NAMES: [&str; 3] = ["High", "Some", "Little"];

    pub fn usual(scorer: Scorer) -> Self {
        let [high, some, little] = match scorer {
            Scorer::Segments | Scorer::Expected => [20.0, 6.0, 1.0],
            Scorer::Sum => [150.0, 50.0, 10.0],
            Scorer::Density => [0.3, 0.1, 0.01],
        };
        Self([(high, 0x0b_62_70), (some, 0x4f_b3_bf), (little, 0xc2_dd_e0)])
    }

    pub fn of(&self, score: f64) -> Option<usize> {
        self.0.iter().position(|&(least, _)| score >= least)
    }
}

impl Display for Classes {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.0.map(|(least, colour)| format!("{least}:{colour:06x}")).join(","))
    }
}

impl FromStr for Classes {
    type Err = ();

    fn from_str(text: &str) -> Result<Self, ()> {
        let class = |class: &str| {
            let (least, colour) = class.split_once(':').filter(|(_, colour)| colour.len() == 6)?;
            Some((least.parse().ok().filter(|least: &f64| least.is_finite())?, u32::from_str_radix(colour, 16).ok()?))
        };
        text.split(',')
            .map(class)
            .collect::<Option<Vec<_>>>()
            .and_then(|classes| classes.try_into().ok())
            .map(Self)
            .ok_or(())
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Link {
    /// An address to load, or [`DEMO`].
    pub data: Option<String>,
    /// The name of the local file that the link was made on.
    pub file: Option<String>,
    /// `None` is the open file's usual view.
    pub view: Option<View>,
    pub set: Option<String>,
    pub doc: Option<String>,
    /// A place in the document, in code points.
    pub at: Option<u32>,
    pub choices: Choices,
    pub order: Side,
    pub classes: Option<Classes>,
    pub classes_by: Side,
    pub heat: bool,
    pub scope: Scope,
    pub min_frequency: Option<usize>,
    pub words_by: WordOrder,
    pub words_reversed: bool,
    pub part: Part,
    /// The set that the chosen one is compared with.
    pub versus: Option<String>,
    pub shared: bool,
    pub goal: Goal,
    pub difference: bool,
    pub fault: Option<Fault>,
    pub by_word: bool,
    pub bucket: Option<String>,
    /// The column that Compare resamples by, and that Review rolls up by.
    pub group_by: Option<String>,
    /// With `value`, Review's filter.
    pub column: Option<String>,
    pub value: Option<String>,
    pub joint: bool,
    pub scenario: Scenario,
    pub verdict: Option<MatchKind>,
    pub page: Option<usize>,
}

pub const DEMO: &str = "demo";
const LABEL_THRESHOLD: &str = "threshold.";

/// A part of a link that reads and writes itself as one value.
trait Field {
    fn read(&mut self, value: &str) -> Option<()>;
    /// `None` at its default.
    fn write(&self) -> Option<String>;
}

impl<T: FromStr + Display> Field for Option<T> {
    fn read(&mut self, value: &str) -> Option<()> {
        value.parse().ok().map(|value| *self = Some(value))
    }

    fn write(&self) -> Option<String> {
        self.as_ref().map(T::to_string)
    }
}

macro_rules! plain_fields {
    ($($kind:ty),*) => {$(
        impl Field for $kind {
            fn read(&mut self, value: &str) -> Option<()> {
                value.parse().ok().map(|value| *self = value)
            }

            fn write(&self) -> Option<String> {
                (*self != Self::default()).then(|| self.to_string())
            }
        }
    )*};
}
plain_fields!(bool, Side, Scope, WordOrder, Part, Goal, Scenario);

impl Link {
    /// These keys are released: add to them, and never rename one.
    fn fields(&mut self) -> Vec<(&'static str, &mut dyn Field)> {
        vec![
            ("data", &mut self.data),
            ("file", &mut self.file),
            ("view", &mut self.view),
            ("set", &mut self.set),
            ("doc", &mut self.doc),
            ("at", &mut self.at),
            ("threshold", &mut self.choices.threshold),
            ("blanks", &mut self.choices.blanks),
            ("smoothing", &mut self.choices.smoothing),
            ("model-scorer", &mut self.choices.model_scorer),
            ("gold-scorer", &mut self.choices.gold_scorer),
            ("collapse-gold", &mut self.choices.collapse_gold),
            ("min-score", &mut self.choices.min_score),
            ("order", &mut self.order),
            ("classes", &mut self.classes),
            ("classes-by", &mut self.classes_by),
            ("heat", &mut self.heat),
            ("scope", &mut self.scope),
            ("min-frequency", &mut self.min_frequency),
            ("words-by", &mut self.words_by),
            ("words-reversed", &mut self.words_reversed),
            ("part", &mut self.part),
            ("versus", &mut self.versus),
            ("shared", &mut self.shared),
            ("goal", &mut self.goal),
            ("difference", &mut self.difference),
            ("fault", &mut self.fault),
            ("by-word", &mut self.by_word),
            ("bucket", &mut self.bucket),
            ("group-by", &mut self.group_by),
            ("column", &mut self.column),
            ("value", &mut self.value),
            ("joint", &mut self.joint),
            ("scenario", &mut self.scenario),
            ("verdict", &mut self.verdict),
            ("page", &mut self.page),
        ]
    }

    /// The link, and a notice for each part of it that could not be used.
    pub fn parse(fragment: &str) -> (Self, Vec<String>) {
        let (mut link, mut notices) = (Self::default(), Vec::new());
        for (key, value) in form_urlencoded::parse(fragment.trim_start_matches('#').as_bytes()) {
            let read = match key.strip_prefix(LABEL_THRESHOLD) {
                Some(label) => value
                    .parse()
                    .ok()
                    .map(|threshold| link.choices.label_thresholds.extend([(label.to_owned(), threshold)])),
                None if key == "label" => {
                    link.choices.labels.push(value.to_string());
                    Some(())
                }
                None => {
                    link.fields().into_iter().find(|(name, _)| *name == key).and_then(|(_, field)| field.read(&value))
                }
            };
            if read.is_none() || link.choices.blanks.take_if(|blanks| *blanks > MAX_BLANKS).is_some() {
                notices.push(format!("The link's {key}={value} is not valid, so the default is used."));
            }
        }
        (link, notices)
    }

    pub fn fragment(mut self) -> String {
        let mut written = form_urlencoded::Serializer::new(String::new());
        written.extend_pairs(self.fields().into_iter().filter_map(|(key, field)| Some((key, field.write()?))));
        written.extend_pairs(self.choices.labels.iter().map(|label| ("label", label)));
        let own = self.choices.label_thresholds.iter();
        written
            .extend_pairs(own.map(|(label, threshold)| (format!("{LABEL_THRESHOLD}{label}"), threshold.to_string())));
        format!("#{}", written.finish().replace("%2F", "/").replace("%3A", ":").replace("%2C", ","))
    }

    /// Drops what `set` would give anyway.
    pub fn leave_out_defaults(&mut self, set: &SetInfo, is_first: bool) {
        let (choices, usual) = (&mut self.choices, set.recommended);
        let has_own = set.labels.iter().any(|label| label.threshold.is_some());
        choices.threshold.take_if(|threshold| *threshold == usual.threshold && !has_own);
        choices.blanks.take_if(|blanks| *blanks == usual.blanks);
        choices.smoothing.take_if(|smoothing| *smoothing == usual.smoothing);
        choices.model_scorer.take_if(|scorer| *scorer == usual.scorer);
        choices.gold_scorer.take_if(|scorer| *scorer == Scorer::Segments);
        self.min_frequency.take_if(|least| *least == DEFAULT_MIN_FREQUENCY);
        self.set.take_if(|_| is_first);
    }
}
