//! The values of a link that are one of a few words.

use strum::{Display, EnumString, IntoStaticStr, VariantArray};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, EnumString, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "kebab-case", ascii_case_insensitive)]
pub enum View {
    Start,
    Ranking,
    Document,
    Analysis,
    Compare,
    Review,
    Results,
    Kd,
}

impl View {
    pub fn title(self) -> String {
        if self == Self::Kd { "eHealth-KD".to_owned() } else { format!("{self:?}") }
    }

    /// Whether it has nothing to show of documents that no set scores.
    pub fn needs_set(self) -> bool {
        !matches!(self, Self::Start | Self::Review | Self::Results | Self::Kd)
    }

    /// Whether it studies a set's scores, which gold alone does not have.
    pub fn needs_scores(self) -> bool {
        matches!(self, Self::Analysis | Self::Compare)
    }
}

/// The order of the review's queue.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Display, EnumString)]
#[strum(serialize_all = "kebab-case", ascii_case_insensitive)]
pub enum ReviewOrder {
    #[default]
    Learned,
    /// A trained set's own ranking.
    Fixed,
    Sample,
    SecondLook,
}

/// Of the Compare view.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Display, EnumString, VariantArray)]
#[strum(serialize_all = "kebab-case", ascii_case_insensitive)]
pub enum Part {
    #[default]
    Summary,
    Documents,
    Entities,
    Errors,
    Buckets,
}

/// Whose errors Compare lists.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Display, EnumString, VariantArray)]
#[strum(serialize_all = "kebab-case", ascii_case_insensitive)]
pub enum ErrorsOf {
    #[default]
    Chosen,
    /// Only where the set that it is compared with is right.
    ChosenAlone,
    VersusAlone,
}

/// Whose scores the ranking's order or its classes go by.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Display, EnumString, VariantArray)]
#[strum(serialize_all = "kebab-case", ascii_case_insensitive)]
pub enum Side {
    #[default]
    Model,
    Gold,
}

/// What the Analysis view is of.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Display, EnumString, VariantArray)]
#[strum(serialize_all = "kebab-case", ascii_case_insensitive)]
pub enum Scope {
    #[default]
    Set,
    Document,
}
