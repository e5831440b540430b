//! What events call topics, texts and each other. All are stored in hexadecimal.

use std::fmt;
use std::num::ParseIntError;
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use sha2::{Digest as _, Sha256};

/// Names an event, a topic or a scope.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Id(pub u64);

/// Names a document by its text, so that marks outlast a change of id, file or model.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Digest(u128);

impl Digest {
    pub fn of(text: impl AsRef<[u8]>) -> Self {
        let mut first_half = [0; 16];
        first_half.copy_from_slice(&Sha256::digest(text)[..16]);
        Self(u128::from_be_bytes(first_half))
    }

    pub fn bytes(self) -> [u8; 16] {
        self.0.to_be_bytes()
    }

    pub fn short(self) -> Id {
        Id(self.0 as u64)
    }
}

impl Id {
    /// The same for everyone who derives it from the same words.
    pub fn derived_from(words: &str) -> Self {
        Digest::of(words).short()
    }
}

macro_rules! hexadecimal {
    ($name:ident, $number:ty, $digits:literal) => {
        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                write!(f, "{:01$x}", self.0, $digits)
            }
        }

        impl FromStr for $name {
            type Err = ParseIntError;

            fn from_str(text: &str) -> Result<Self, ParseIntError> {
                <$number>::from_str_radix(text, 16).map(Self)
            }
        }

        impl TryFrom<String> for $name {
            type Error = ParseIntError;

            fn try_from(text: String) -> Result<Self, ParseIntError> {
                text.parse()
            }
        }

        impl From<$name> for String {
            fn from(id: $name) -> Self {
                id.to_string()
            }
        }
    };
}

hexadecimal!(Id, u64, 16);
hexadecimal!(Digest, u128, 32);
