//! The classes that colour the ranking's rows.

use std::fmt::{self, Display};
use std::str::FromStr;

use hare_core::scores::set::Scorer;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Class {
    /// The least score of a row in this class.
    pub least: f64,
    /// As `0xrrggbb`.
    pub colour: u32,
}

impl Class {
    pub fn css_colour(self) -> String {
        format!("#{:06x}", self.colour)
    }

    fn parse(text: &str) -> Option<Self> {
        let (least, colour) = text.split_once(':')?;
        let least: f64 = least.parse().ok()?;
        if !least.is_finite() || colour.len() != 6 {
            return None;
        }
        Some(Self { least, colour: u32::from_str_radix(colour, 16).ok()? })
    }
}

/// From the highest down.
#[derive(Clone, Debug, PartialEq)]
pub struct Classes(pub [Class; 3]);

impl Classes {
    pub const NAMES: [&str; 3] = ["High", "Some", "Little"];

    pub fn usual(scorer: Scorer) -> Self {
        let [high, some, little] = match scorer {
            Scorer::Segments | Scorer::Expected => [20.0, 6.0, 1.0],
            Scorer::Sum => [150.0, 50.0, 10.0],
            Scorer::Density => [0.3, 0.1, 0.01],
        };
        Self([
            Class { least: high, colour: 0x0b_62_70 },
            Class { least: some, colour: 0x4f_b3_bf },
            Class { least: little, colour: 0xc2_dd_e0 },
        ])
    }

    /// The index of a score's class, if it reaches one.
    pub fn of(&self, score: f64) -> Option<usize> {
        self.0.iter().position(|class| score >= class.least)
    }
}

impl Display for Classes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let classes = self.0.map(|Class { least, colour }| format!("{least}:{colour:06x}"));
        f.write_str(&classes.join(","))
    }
}

impl FromStr for Classes {
    type Err = ();

    fn from_str(text: &str) -> Result<Self, ()> {
        let classes: Vec<Class> = text.split(',').map(Class::parse).collect::<Option<_>>().ok_or(())?;
        classes.try_into().map(Self).map_err(drop)
    }
}
