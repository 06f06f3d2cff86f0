//! The libraries' errors in the command's terms. A library gives a typed cause and knows no flags,
//! so this file adds the flag that is the way out.

use hop_memory::{Circumstance, Setting};
use hop_opt::tsp::UnusedOption;

use crate::session::{Exit, Usage};

/// How a command failed.
pub struct Failure {
    /// One line for the user.
    pub message: String,
    pub exit: Exit,
}

pub fn explain(error: &anyhow::Error) -> Failure {
    if let Some(usage) = misused_flag(error) {
        return Failure { message: usage.to_string(), exit: Exit::BadUsage };
    }
    let message = match advice(error) {
        Some(advice) => format!("{error:#}; {advice}"),
        None => format!("{error:#}"),
    };
    let exit = if error.is::<Usage>() { Exit::BadUsage } else { Exit::BadInput };
    Failure { message, exit }
}

/// The flag behind a setting that a library refused because it would be ignored.
fn misused_flag(error: &anyhow::Error) -> Option<Usage> {
    if let Some(&hop_memory::Error::NoEffect { setting, circumstance }) = error.downcast_ref() {
        return Some(unused_memory_flag(setting, circumstance));
    }
    error.downcast_ref().map(unused_tsp_flag)
}

fn unused_memory_flag(setting: Setting, circumstance: Circumstance) -> Usage {
    let flag = match setting {
        Setting::Update(update) => format!("--update {update}"),
        field => format!("--{field}").replace('_', "-"),
    };
    match circumstance {
        Circumstance::Synchronous => Usage::no_effect(&flag, "with --update sync"),
        Circumstance::Continuous => Usage::no_effect(&flag, "with --update ode"),
        Circumstance::Discrete => Usage::no_effect(&flag, "without --update ode"),
        other => Usage::no_effect(&flag, &other.to_string()),
    }
}

fn unused_tsp_flag(option: &UnusedOption) -> Usage {
    match option {
        UnusedOption::Update => Usage::no_effect("--update", "without --method discrete"),
        UnusedOption::Cooled => Usage::no_effect("--cool", "without --method discrete"),
        UnusedOption::CoolingSteps => {
            Usage::no_effect("--cooling-steps", "without --method anneal")
        }
        UnusedOption::Preset => Usage::no_effect("--preset", "without --method tank"),
        UnusedOption::Constants => Usage(format!("{option}; use --method tank or discrete")),
    }
}

/// The way out of an error, if a flag offers one.
fn advice(error: &anyhow::Error) -> Option<&'static str> {
    if let Some(hop_memory::Error::Scale { .. }) = error.downcast_ref() {
        return Some("an image file is read from 0 to 1, and an array as it is");
    }
    let cause = match error.downcast_ref::<hop_io::Error>() {
        Some(in_file) => in_file.cause.as_deref()?,
        None => error.downcast_ref()?,
    };
    match cause {
        hop_core::Error::Memory { .. } => Some("raise --max-memory or make the job smaller"),
        _ => None,
    }
}
