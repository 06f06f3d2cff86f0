//! Parsers of single values.

use std::time::Duration;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use serde::de::DeserializeOwned;

/// The longest time, about 136 years, which every system can add to its clock.
const LONGEST_TIME: Duration = Duration::from_secs(u32::MAX as u64);

/// Parses a library enum by the names that serde gives its variants.
pub fn named<T: DeserializeOwned + Clone + Send + Sync + 'static>(
    names: &'static [&'static str],
) -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(names).try_map(|name| serde_json::from_value(name.into()))
}

pub fn fraction(text: &str) -> Result<f64, &'static str> {
    match text.parse() {
        Ok(value) if (0.0..=1.0).contains(&value) => Ok(value),
        _ => Err("expected a share from 0 to 1, such as 0.1"),
    }
}

pub fn non_negative(text: &str) -> Result<f64, &'static str> {
    match text.parse() {
        Ok(value) if (0.0..f64::INFINITY).contains(&value) => Ok(value),
        _ => Err("expected a number, 0 or more"),
    }
}

/// A time with its unit. A bare number is seconds.
pub fn duration(text: &str) -> Result<Duration, &'static str> {
    let time = match text.parse() {
        Ok(seconds) => Duration::try_from_secs_f64(seconds).ok(),
        Err(_) => humantime::parse_duration(text).ok(),
    };
    match time {
        Some(time) if !time.is_zero() && time < LONGEST_TIME => Ok(time),
        _ => Err("expected a time above zero, such as 500ms, 5s or 2m"),
    }
}
