//! A few evenly spread steps of a run whose length is not known in advance.

use ndarray::Array2;

/// The most snapshots that are returned: one row of pictures.
const SHOWN: usize = 6;

/// The most snapshots that are held while recording. With many more than are shown, those can be
/// spread evenly.
const HELD: usize = 16 * SHOWN;

/// A network's outputs at one step.
#[derive(Debug, Clone, PartialEq)]
pub struct Snapshot {
    /// The step, from 0.
    pub step: usize,
    /// A row for each city and a column for each stop, or under annealing the joins between each two
    /// pieces. Outputs lie from 0 to 1.
    pub outputs: Array2<f64>,
}

/// Records a run in bounded memory.
pub struct Snapshots {
    /// Every step that is a multiple of `stride`, besides the last.
    earlier: Vec<Snapshot>,
    stride: usize,
    last: Option<Snapshot>,
}

impl Snapshots {
    pub fn new() -> Self {
        Self { earlier: Vec::new(), stride: 1, last: None }
    }

    /// Takes the outputs of the next step.
    pub fn record(&mut self, outputs: Array2<f64>) {
        let mut step = 0;
        if let Some(previous) = self.last.take() {
            step = previous.step + 1;
            if previous.step.is_multiple_of(self.stride) {
                self.earlier.push(previous);
            }
        }
        if self.earlier.len() == HELD {
            self.stride *= 2;
            self.earlier.retain(|snapshot| snapshot.step.is_multiple_of(self.stride));
        }
        self.last = Some(Snapshot { step, outputs });
    }

    /// The first step, some evenly spaced ones, and the last.
    pub fn finish(self) -> Vec<Snapshot> {
        let spacing = self.earlier.len().div_ceil(SHOWN - 1).max(1);
        self.earlier.into_iter().step_by(spacing).chain(self.last).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn steps_shown(steps: usize) -> Vec<usize> {
        let mut snapshots = Snapshots::new();
        for step in 0..steps {
            snapshots.record(Array2::from_elem((1, 1), step as f64));
            assert!(snapshots.earlier.len() < HELD);
        }
        let shown = snapshots.finish();
        assert!(shown.iter().all(|snapshot| snapshot.outputs[[0, 0]] == snapshot.step as f64));
        shown.iter().map(|snapshot| snapshot.step).collect()
    }

    #[test]
    fn runs_of_any_length_are_shown_evenly_from_first_step_to_last() {
        assert!(steps_shown(0).is_empty());
        assert_eq!(steps_shown(3), [0, 1, 2]);
        assert_eq!(steps_shown(16), [0, 3, 6, 9, 12, 15]);
        assert_eq!(steps_shown(1000), [0, 208, 416, 624, 832, 999]);
    }
}
