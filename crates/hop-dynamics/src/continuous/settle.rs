//! Following the circuit through time until it rests.

use hop_core::{Error, Observer, Result, Status, TaskCounter, unobserved};

use super::circuit::Circuit;
use super::integration::Integration;
use super::settled::Settled;
use super::settling::{self, Settling};
use super::start::Start;
use crate::batch::run_in_groups;
use crate::run::Stop;

/// The runs that share each pass over the weights, unless those ask for more. They fill the lanes of the widest SIMD register.
const LANES: usize = 8;

/// The most starts that one thread takes on. Each begins when a lane is free, so few lanes idle.
const GROUP_SIZE: usize = 16 * LANES;

impl Circuit<'_> {
    /// Runs until the circuit rests, a limit is met, or the integrator fails.
    ///
    /// # Errors
    /// [`Error::Size`] for a start of another length, and
    /// [`Error::OutOfRange`] for an output or a setting.
    pub fn settle(&self, start: &Start, integration: &Integration) -> Result<Settled> {
        self.settle_observed(start, integration, &unobserved)
    }

    /// [`Circuit::settle`], with an observer that sees the start and every step, and can stop the run.
    ///
    /// # Errors
    /// As for [`Circuit::settle`].
    pub fn settle_observed(
        &self,
        start: &Start,
        integration: &Integration,
        observer: Observer<'_>,
    ) -> Result<Settled> {
        let units = self.units();
        let mut run = Settling::new(self, &units, start, integration, observer)?;
        while run.stop().is_none() {
            settling::advance_together(self, &mut [&mut run]);
        }
        Ok(run.finish())
    }

    /// Runs many starts in parallel. Each ends exactly as it would alone.
    ///
    /// # Errors
    /// As for [`Circuit::settle`].
    pub fn settle_batch(
        &self,
        starts: &[Start],
        integration: &Integration,
    ) -> Result<Vec<Settled>> {
        self.settle_batch_observed(starts, integration, &unobserved)
    }

    /// [`Circuit::settle_batch`], with an observer that is told the share of starts that are done.
    ///
    /// # Errors
    /// [`Error::Interrupted`] if the observer breaks, and as for
    /// [`Circuit::settle`].
    pub fn settle_batch_observed(
        &self,
        starts: &[Start],
        integration: &Integration,
        observer: Observer<'_>,
    ) -> Result<Vec<Settled>> {
        // A limit of time is for each run, so such runs cannot share their time.
        let group_size = if integration.budget.time().is_some() { 1 } else { GROUP_SIZE };
        run_in_groups(starts.len(), group_size, observer, |group, counter| {
            self.settle_in_lanes(&starts[group], integration, counter)
        })
    }

    fn settle_in_lanes(
        &self,
        starts: &[Start],
        integration: &Integration,
        counter: &TaskCounter<'_>,
    ) -> Result<Vec<Settled>> {
        let units = self.units();
        let poll = |_: Status<'_>| counter.poll();
        let mut waiting = starts.iter().enumerate();
        let lanes = self.weights().incremental().map_or(LANES, |weights| weights.runs_together());
        let mut running = Vec::with_capacity(lanes);
        let mut ends = Vec::with_capacity(starts.len());
        while ends.len() < starts.len() {
            for (index, start) in waiting.by_ref().take(lanes - running.len()) {
                running.push((index, Settling::new(self, &units, start, integration, &poll)?));
            }
            let mut runs: Vec<_> = running.iter_mut().map(|(_, run)| run).collect();
            settling::advance_together(self, &mut runs);
            for (index, run) in running.extract_if(.., |(_, run)| run.stop().is_some()) {
                if run.stop() == Some(Stop::Interrupted) {
                    return Err(Error::Interrupted);
                }
                ends.push((index, run.finish()));
                counter.finish_task()?;
            }
        }
        ends.sort_unstable_by_key(|&(index, _)| index);
        Ok(ends.into_iter().map(|(_, end)| end).collect())
    }
}
