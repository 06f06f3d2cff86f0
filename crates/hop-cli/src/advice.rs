//! The libraries' errors in the command's terms. A library gives a typed cause and knows no flags,
//! so this file adds the flag that is the way out.

use hop_io::Remedy;
use hop_memory::{Circumstance, MAX_ENUMERATED_NEURONS, Setting};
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
        Circumstance::Without(other) => Usage::no_effect(&flag, &format!("without --{other}")),
        Circumstance::OtherRules => Usage::no_effect(&flag, rules_without(&flag)),
        other => Usage::no_effect(&flag, &other.to_string()),
    }
}

/// The end of the sentence that refuses a flag under a rule that does not have it.
fn rules_without(flag: &str) -> &'static str {
    match flag {
        "--beta" => "without --rule dense (and no --degree) or softmax",
        "--degree" => "without --rule dense",
        "--theta" => "without --rule covariance",
        "--gaussian" | "--similarity" | "--separation" => "without --rule softmax",
        _ => "under this rule",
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
fn advice(error: &anyhow::Error) -> Option<String> {
    if let Some(in_file) = error.downcast_ref::<hop_io::Error>() {
        return in_file.remedy.map(flags_for);
    }
    if let Some(hop_memory::Error::Scale { .. }) = error.downcast_ref() {
        return Some("an image file is read from 0 to 1, and an array as it is".into());
    }
    if let Some(
        hop_memory::Error::NoStates
        | hop_memory::Error::Core(hop_core::Error::TooLarge {
            limit: MAX_ENUMERATED_NEURONS, ..
        }),
    ) = error.downcast_ref()
    {
        return Some("--sample N finds attractors from random starts".into());
    }
    match error.downcast_ref()? {
        hop_core::Error::Memory { .. } => Some(flags_for(Remedy::Memory)),
        _ => None,
    }
}

fn flags_for(remedy: Remedy) -> String {
    let advice = match remedy {
        Remedy::Labels(column) => {
            return format!(
                "give --labels {column} if that column holds labels, or --labels none if it is data"
            );
        }
        Remedy::KeepRow(column) => return format!("give --labels {column} to keep it as data"),
        Remedy::Grid { width, height } => {
            return format!("give --size {width}x{height} for grids, or --size {width}x1 for rows");
        }
        Remedy::Header => "give --header to leave the first row out, or --no-header to keep it",
        Remedy::Resize => "give --size WxH to scale them all",
        Remedy::StoreResized => "a model stored with --size scales other sizes",
        Remedy::StoreAsImages => "patterns stored with --size WxH are images",
        Remedy::Threshold => "give --threshold X, or --rule softmax for real values",
        Remedy::Words => "give --words for a list of words",
        Remedy::Polarity => "give --polarity same if dark is 1, or --polarity inverse",
        Remedy::GraphFormat => {
            "if the file does not start with its counts of nodes and edges, give --format edges or matrix"
        }
        Remedy::ReadAsQubo => "use `hop qubo`, or give --format gset",
        Remedy::QuboFormat => {
            "give --format qbsolv, biqmac, coo or matrix, or use `hop maxcut` for a graph"
        }
        Remedy::ProblemFormat => "give --format lp, mps or opb, or use `hop qubo` or `hop qap`",
        Remedy::Vartype => "give --vartype binary or --vartype spin",
        Remedy::Coding => {
            "if the last column holds thresholds, give --coding binary or --coding bipolar"
        }
        Remedy::NoRoad => "give --no-road 0 if it does, or --no-road none if they are distances",
        Remedy::NoRoadMark => "if that stands for a missing road, give it as --no-road VALUE",
        Remedy::Traffic => "give --one-way if they are, or --two-way if every road runs both ways",
        Remedy::Problem => "choose one with --problem N, counted from 1",
        Remedy::Memory => "raise --max-memory or make the job smaller",
        Remedy::MakeModel => "`hop store` and `hop network` make one",
    };
    advice.into()
}
