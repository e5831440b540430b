//! The values of options, from their text.

use std::fmt::Display;
use std::str::FromStr;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use strum::VariantArray;

/// One of the core's enums, by its name.
pub fn named<T: VariantArray + Display + FromStr>(text: &str) -> Result<T, String> {
    text.parse().map_err(|_| {
        let names: Vec<String> = T::VARIANTS.iter().map(T::to_string).collect();
        format!("expected one of {}", names.join(", "))
    })
}

/// Parses one of the core's enums, and lists its values in the help.
pub fn keyword<T>() -> impl TypedValueParser<Value = T>
where
    T: VariantArray + Display + FromStr<Err = strum::ParseError> + Clone + Send + Sync + 'static,
{
    PossibleValuesParser::new(T::VARIANTS.iter().map(T::to_string)).try_map(|name| name.parse::<T>())
}

/// Parses a number that must lie in `range`.
pub fn within<T>(range: std::ops::RangeInclusive<T>) -> impl Fn(&str) -> Result<T, String> + Clone
where
    T: FromStr + PartialOrd + Display + Clone,
{
    move |text| {
        let number = text.trim().parse().ok().filter(|number| range.contains(number));
        number.ok_or_else(|| format!("expected a number from {} to {}", range.start(), range.end()))
    }
}

pub fn key_and_value(text: &str) -> Result<(String, String), &'static str> {
    text.split_once('=').map(|(key, value)| (key.to_owned(), value.to_owned())).ok_or("expected KEY=VALUE")
}
