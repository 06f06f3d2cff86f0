//! One run of the whole network, by either method.

use std::time::Duration;

use hop_core::{Observer, Random, Result, State};

use super::discrete::Discrete;
use super::tank::Tank;
use crate::tsp::encoding::Encoding;
use crate::tsp::method::Method;
use crate::tsp::settings::Settings;

/// The end state of the run with this index. The observer is shown its start and every step.
///
/// `time` is what a cooling schedule must fit in. The method must be tank or discrete.
pub fn settle(
    encoding: &Encoding,
    settings: &Settings,
    run: usize,
    time: Option<Duration>,
    observer: Observer<'_>,
) -> Result<State> {
    let start = settings.start.as_ref().map(|tour| encoding.state(tour)).transpose()?;
    let steps = settings.budget.steps();
    let random = Random::new(settings.seed).task(run);
    match settings.method {
        Method::Tank(constants) => {
            Tank { encoding, constants, steps }.settle(start, random, observer)
        }
        Method::Discrete { update, cooled, .. } => {
            Discrete { encoding, update, cooled, sweeps: steps, time }
                .settle(start, random, observer)
        }
        Method::Anneal { .. } => unreachable!("annealing does not run the whole network"),
    }
}
