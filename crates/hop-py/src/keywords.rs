//! The arguments of a Python function, read by name.

use std::fmt::Display;
use std::str::FromStr;
use std::time::Duration;

use anyhow::anyhow;
use hop_core::Budget;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedStr;
use pyo3::types::{PyDict, PyString};
use serde::de::DeserializeOwned;
use serde::de::value::{self, StrDeserializer};

use crate::error::{Error, Result, require};

/// The longest time, about 136 years, which every system can add to its clock.
const LONGEST_TIME: Duration = Duration::from_secs(u32::MAX as u64);

/// A dictionary of arguments. One that is missing or `None` is left to the library's default.
pub struct Keywords<'py> {
    py: Python<'py>,
    /// Few are ever given, so a search of this list is far quicker than asking the dictionary.
    given: Vec<(PyBackedStr, Bound<'py, PyAny>)>,
}

impl<'py> FromPyObject<'_, 'py> for Keywords<'py> {
    type Error = PyErr;

    fn extract(dictionary: Borrowed<'_, 'py, PyAny>) -> PyResult<Self> {
        let mut given = Vec::new();
        for (name, value) in dictionary.cast::<PyDict>()?.iter() {
            if !value.is_none() {
                given.push((name.extract()?, value));
            }
        }
        Ok(Self { py: dictionary.py(), given })
    }
}

impl<'py> Keywords<'py> {
    pub fn py(&self) -> Python<'py> {
        self.py
    }

    /// The argument as Python has it.
    pub fn object(&self, name: &str) -> Option<&Bound<'py, PyAny>> {
        self.given.iter().find(|(given, _)| given == name).map(|(_, value)| value)
    }

    /// The argument as a number, a list, or an enum by the names that serde gives its variants.
    pub fn get<T: DeserializeOwned>(&self, name: &str) -> Result<Option<T>> {
        let Some(value) = self.object(name) else { return Ok(None) };
        pythonize::depythonize(value).map(Some).map_err(|cause| bad_value(name, value, cause))
    }

    /// As [`Keywords::get`], with the type's default in place of none.
    pub fn or_default<T: DeserializeOwned + Default>(&self, name: &str) -> Result<T> {
        Ok(self.get(name)?.unwrap_or_default())
    }

    /// The argument as an enum. Any other value is refused with a list of the variants.
    pub fn choice<T: DeserializeOwned>(&self, name: &str) -> Result<Option<T>> {
        let Some(value) = self.object(name) else { return Ok(None) };
        let text = value.str()?;
        let chosen = T::deserialize(StrDeserializer::<value::Error>::new(text.to_str()?));
        chosen.map(Some).map_err(|cause| bad_value(name, value, cause))
    }

    /// The argument as a whole number from 1 up.
    pub fn count(&self, name: &str) -> Result<Option<u64>> {
        let Some(value) = self.object(name) else { return Ok(None) };
        match value.extract() {
            Ok(count @ 1..) => Ok(Some(count)),
            _ => Err(bad_value(name, value, "expected a whole number, 1 or more")),
        }
    }

    /// The argument `size`, as a text such as `64x48`, or as a width and a height.
    pub fn size<T: FromStr<Err: Display>>(&self) -> Result<Option<T>> {
        let Some(value) = self.object("size") else { return Ok(None) };
        let Ok([width, height]) = value.extract::<[i64; 2]>() else { return self.parse("size") };
        let size = format!("{width}x{height}").parse();
        size.map(Some).map_err(|cause| bad_value("size", value, cause))
    }

    /// The argument parsed from its text, as a flag of the command would be.
    pub fn parse<T: FromStr<Err: Display>>(&self, name: &str) -> Result<Option<T>> {
        let Some(value) = self.object(name) else { return Ok(None) };
        let parsed = value.str()?.to_str()?.parse();
        parsed.map(Some).map_err(|cause| bad_value(name, value, cause))
    }

    /// Refuses those of these arguments that were given. `when` ends the sentence "It has no effect".
    pub fn refuse(&self, names: &[&str], when: &str) -> Result<()> {
        for name in names {
            if self.object(name).is_some() {
                return Err(anyhow!("{name} has no effect {when}").into());
            }
        }
        Ok(())
    }

    /// The argument `time`, or else the count of steps that has this name.
    pub fn budget(&self, steps_name: &str) -> Result<Budget> {
        match (self.time()?, self.count(steps_name)?) {
            (Some(_), Some(_)) => Err(anyhow!("give a time or {steps_name}, and not both").into()),
            (Some(time), None) => Ok(Budget::Time(time)),
            (None, Some(steps)) => Ok(Budget::Steps(steps)),
            (None, None) => Ok(Budget::Auto),
        }
    }

    /// A number of seconds, or a text with its unit.
    fn time(&self) -> Result<Option<Duration>> {
        let Some(value) = self.object("time") else { return Ok(None) };
        let time = match value.cast::<PyString>() {
            Ok(text) => humantime::parse_duration(text.to_str()?).ok(),
            Err(_) => Duration::try_from_secs_f64(self.or_default("time")?).ok(),
        };
        let time = time.filter(|time| !time.is_zero() && *time < LONGEST_TIME);
        require(time.is_some(), "a time must be above zero, such as 0.5 seconds or \"2m\"")?;
        Ok(time)
    }
}

fn bad_value(name: &str, value: &Bound<'_, PyAny>, cause: impl Display) -> Error {
    anyhow!("{name}={value:?}: {cause}").into()
}
