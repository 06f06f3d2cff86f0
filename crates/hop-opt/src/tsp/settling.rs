//! A run shown again, for a picture of its outputs.

use std::ops::ControlFlow;

use hop_core::Result;
use ndarray::Array2;

use super::solve::settle;
use super::{Instance, Method, Settings, Solution, anneal};

/// The most moments that [`settling`] returns.
const MOMENTS: usize = 6;

/// The outputs at a few steps of a run, each with its step number, a row for each city and a column for each stop.
///
/// It repeats the solution's best run. Annealing works on parts, so there it shows one part being
/// annealed, with a row for each clamped piece.
pub fn settling(
    instance: &Instance,
    settings: &Settings,
    solution: &Solution,
) -> Result<Vec<(usize, Array2<f64>)>> {
    // Stopping at a doubled stride keeps a bounded, evenly spread sample of a run of unknown length.
    let (mut kept, mut last, mut step, mut stride) = (Vec::new(), None, 0, 1);
    let mut keep = |outputs: Array2<f64>| {
        if kept.len() == 16 * MOMENTS {
            stride *= 2;
            kept.retain(|(step, _)| step % stride == 0);
        }
        if step % stride == 0 {
            kept.push((step, outputs.clone()));
        }
        (last, step) = (Some((step, outputs)), step + 1);
    };
    match (settings.method, &solution.tour) {
        (Method::Anneal { steps }, Some(tour)) => {
            anneal::show_one_part(instance, tour, steps, settings.seed, &mut keep)?
        }
        _ => {
            let shape = (instance.cities(), instance.cities());
            settle(
                &settings.method.encoding(instance)?,
                settings,
                (solution.best_run, None),
                &mut |outputs| {
                    outputs().into_shape_with_order(shape).into_iter().for_each(&mut keep);
                    ControlFlow::Continue(())
                },
            )?;
        }
    }
    kept.retain(|(kept_step, _)| kept_step + 1 < step);
    let every = kept.len().div_ceil(MOMENTS - 1).max(1);
    Ok(kept.into_iter().step_by(every).chain(last).collect())
}
