//! Lists of numbers in one flag.

use std::path::Path;
use std::str::FromStr;

use hop_io::Reader;
use ndarray::Array1;

/// The most values that a range may stand for. A longer one is surely a slip in its step.
const LONGEST_RANGE: f64 = 100_000.0;

/// The share of a step by which rounding may leave the last value past the stop.
const STEP_TOLERANCE: f64 = 1e-9;

/// The decimal digits that a value keeps below the size of the step. Rounding errors come later.
const DIGITS_BELOW_STEP: f64 = 11.0;

/// Numbers written as `a,b,c` or `start:stop:step`, with the stop included.
#[derive(Clone, Debug, PartialEq)]
pub struct List(pub Vec<f64>);

impl FromStr for List {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        if !text.contains(':') {
            return numbers(text, ',').map(Self);
        }
        match numbers(text, ':')?[..] {
            [start, stop, step] => range(start, stop, step).map(Self),
            _ => Err("a range is start:stop:step".into()),
        }
    }
}

/// A [`List`] of whole numbers.
#[derive(Clone, Debug, PartialEq)]
pub struct Counts<T>(pub Vec<T>);

impl<T: FromStr> FromStr for Counts<T> {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let List(values) = text.parse()?;
        let count = |value: f64| {
            value.to_string().parse().map_err(|_| format!("{value} is not a whole number in range"))
        };
        values.into_iter().map(count).collect::<Result<_, _>>().map(Self)
    }
}

/// The numbers of a flag that takes a list, or the name of a file that holds one.
pub fn list_or_file(source: &Path, reader: &Reader) -> anyhow::Result<Array1<f64>> {
    match source.to_string_lossy().parse() {
        Ok(List(values)) => Ok(values.into()),
        Err(_) if source.exists() => Ok(hop_io::read_vector(source, reader)?),
        Err(cause) => anyhow::bail!("{} is neither a file nor a list: {cause}", source.display()),
    }
}

fn numbers(text: &str, separator: char) -> Result<Vec<f64>, String> {
    text.split(separator).map(number).collect()
}

fn number(word: &str) -> Result<f64, String> {
    match word.trim().parse::<f64>() {
        Ok(value) if value.is_finite() => Ok(value),
        _ => Err(format!("{word:?} is not a number")),
    }
}

fn range(start: f64, stop: f64, step: f64) -> Result<Vec<f64>, String> {
    let steps = ((stop - start) / step + STEP_TOLERANCE).floor();
    if !(0.0..LONGEST_RANGE).contains(&steps) {
        return Err(format!(
            "the step must lead from start to stop in fewer than {LONGEST_RANGE} values"
        ));
    }
    if steps == 0.0 && step.abs() > stop.abs() {
        return Err(
            "the step is past the stop; a range is start:stop:step, with the step last".into()
        );
    }
    // Each value is rounded, so that 0.1 + 2 × 0.1 is the 0.3 that a user would type.
    let decimals = (DIGITS_BELOW_STEP - step.abs().log10()).max(0.0) as usize;
    let rounded = |index: u32| number(&format!("{:.decimals$}", start + f64::from(index) * step));
    (0..=steps as u32).map(rounded).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lists_take_ranges_and_negative_numbers() {
        assert_eq!("0.1:0.4:0.1".parse(), Ok(List(vec![0.1, 0.2, 0.3, 0.4])));
        assert_eq!("1:-1:-1".parse(), Ok(List(vec![1.0, 0.0, -1.0])));
        assert_eq!("-5, 0,3".parse(), Ok(List(vec![-5.0, 0.0, 3.0])));
        for refused in ["1:2:0", "2:1:1", "1:2", "0:0.1:0.5", "nan", ""] {
            assert!(refused.parse::<List>().is_err(), "{refused}");
        }
    }
}
