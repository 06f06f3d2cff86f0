//! The libraries' errors in the command's terms. A library gives a typed cause and knows no flags,
//! so this file adds the flag that is the way out.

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
    error.downcast_ref().map(unused_tsp_flag)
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
    match error.chain().find_map(|cause| cause.downcast_ref())? {
        hop_core::Error::Memory { .. } => Some("raise --max-memory or make the job smaller"),
        _ => None,
    }
}
