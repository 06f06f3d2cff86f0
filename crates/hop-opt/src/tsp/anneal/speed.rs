//! Measuring how fast this machine anneals this instance, so that a time can be planned as rounds.

use std::time::Duration;

use hop_core::{Budget, Random, Status};

use super::annealing::Annealing;
use super::level::Level;
use super::plan::Speed;
use crate::search::Search;
use crate::tsp::instance::Instance;

/// The most cities in the trial. They are few enough that finding their neighbours takes no time.
const TRIAL_CITIES: usize = 200;

/// Anneals a sample of the cities for this long, and keeps only the speed.
pub(super) fn measure(
    instance: &Instance,
    cooling_steps: u32,
    time: Duration,
    search: &Search<'_>,
) -> Speed {
    let stride = instance.cities().div_ceil(TRIAL_CITIES);
    let sample: Vec<usize> = (0..instance.cities()).step_by(stride).collect();
    let level = Level::new(instance, &sample);
    if !level.has_several_tours() {
        return Speed::default();
    }
    let order = level.listed_order();
    let mut annealing = Annealing::new(&level, order, cooling_steps, None, Random::new(0));
    let threads = rayon::current_num_threads().min(annealing.batches());

    let start = search.elapsed();
    let observer = |_: Status<'_>| search.tick(0.0);
    let summary = hop_dynamics::run(&mut annealing, Budget::Time(time), &observer);
    let elapsed = search.elapsed() - start;
    if elapsed.is_zero() {
        return Speed::default();
    }
    let rounds = summary.steps as f64 * annealing.rounds_a_step() as f64;
    Speed { rounds_a_second: rounds / elapsed.as_secs_f64(), threads }
}
