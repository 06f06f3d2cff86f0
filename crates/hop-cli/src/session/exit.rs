//! The ways in which a command ends.

use std::fmt;

use anyhow::{Result, bail};

/// The exit codes.
#[derive(Clone, Copy, PartialEq)]
pub enum Exit {
    Done = 0,
    BadInput = 1,
    BadUsage = 2,
    NoSolution = 3,
    Interrupted = 130,
}

/// Flags that do not go together, in a way that the parser cannot see.
#[derive(Debug)]
pub struct Usage(pub String);

impl Usage {
    /// A flag that would be ignored. `when` ends the sentence, as in "with --score".
    pub fn no_effect(flag: &str, when: &str) -> Self {
        Self(format!("{flag} has no effect {when}"))
    }
}

impl fmt::Display for Usage {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(formatter)
    }
}

impl std::error::Error for Usage {}

/// Refuses the first of these flags that was given, since it would be ignored.
pub fn refuse_flags(flags: &[(&str, bool)], when: &str) -> Result<()> {
    for &(flag, is_given) in flags {
        if is_given {
            bail!(Usage::no_effect(flag, when));
        }
    }
    Ok(())
}
