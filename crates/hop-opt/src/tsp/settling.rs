//! A run shown again, for a picture of its outputs.

use std::sync::Mutex;

use hop_core::{Error, Observer, Result, Status};

use super::instance::Instance;
use super::method::Method;
use super::settings::Settings;
use super::snapshots::{Snapshot, Snapshots};
use super::solution::Solution;
use super::{anneal, whole};

/// The outputs at up to six steps of a run, the first and the last among them.
///
/// For tank and discrete, it repeats the solution's best run, which the observer can watch and cut
/// short. Annealing works on parts, so there it shows one part of the solution's tour being joined,
/// with a row and a column for each piece.
///
/// # Errors
/// As for [`solve`](super::solve()), and if annealing is given no tour of this instance.
///
/// ```
/// use hop_opt::ndarray::array;
/// use hop_opt::tsp::{Constants, Instance, Method, Settings, settling, solve};
/// use hop_opt::unobserved;
///
/// let instance = Instance::from_matrix(array![[0., 3., 4.], [3., 0., 5.], [4., 5., 0.]])?;
/// let settings = Settings { method: Method::Tank(Constants::default()), ..Settings::default() };
/// let solution = solve(&instance, &settings, &unobserved)?;
/// let snapshots = settling(&instance, &settings, &solution, &unobserved)?;
/// assert!(snapshots[0].outputs.iter().all(|output| (output - 1. / 3.).abs() < 0.04));
/// # Ok::<(), hop_opt::Error>(())
/// ```
pub fn settling(
    instance: &Instance,
    settings: &Settings,
    solution: &Solution,
    observer: Observer<'_>,
) -> Result<Vec<Snapshot>> {
    settings.check(instance)?;
    let snapshots = match settings.method {
        Method::Anneal { steps } => {
            let Some(tour) = &solution.tour else {
                return Err(Error::Invalid("the solution has no tour to show a part of".into()));
            };
            tour.check_cities(instance.cities())?;
            let mut snapshots = Snapshots::new();
            anneal::record_one_part(instance, tour, steps, settings.seed, &mut snapshots);
            snapshots
        }
        Method::Tank(_) | Method::Discrete { .. } => {
            record_whole_run(instance, settings, solution.best_run, observer)?
        }
    };
    Ok(snapshots.finish())
}

fn record_whole_run(
    instance: &Instance,
    settings: &Settings,
    run: usize,
    observer: Observer<'_>,
) -> Result<Snapshots> {
    let snapshots = Mutex::new(Snapshots::new());
    let record = |status: Status<'_>| {
        let moment = status.moment.expect("a whole network shows every step");
        // A threshold neuron shows its spin, and a spin of -1 is an output of 0.
        let outputs = moment.values().mapv(|value| value.max(0.0));
        let grid = outputs
            .into_shape_with_order((instance.cities(), instance.cities()))
            .expect("there is a neuron for each city at each stop");
        snapshots.lock().expect("recording does not panic").record(grid);
        observer(status)
    };
    let encoding = settings.method.encoding(instance)?;
    whole::settle(&encoding, settings, run, None, &record)?;
    Ok(snapshots.into_inner().expect("recording does not panic"))
}
