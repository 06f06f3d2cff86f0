//! Which patterns of a softmax memory are fixed points.
//!
//! Only the patterns within a known reach of one carry weight for it. So the patterns are split, as
//! in a k-d tree, for as long as each half then has clearly fewer within its reach.

use hop_core::{Observer, Result, SoftmaxMemory, Status, TaskCounter, unobserved};
use ndarray::{ArrayView1, Axis};

use super::likeness::are_same;
use super::tiles::in_tiles;

/// A group of no more patterns than this is tested as it is.
const SMALL_GROUP: usize = 1024;

/// The patterns of a group from which its widest coordinate is judged.
const SAMPLE: usize = 64;

/// A split pays if its halves have at most this share of the patterns in reach, on average.
const WORTHWHILE_SHARE: f64 = 0.9;

/// Patterns to test, with all that are within reach of them.
struct Group {
    tested: Vec<usize>,
    in_reach: Vec<usize>,
}

/// For each pattern, whether it is a fixed point.
pub fn stable(memory: &SoftmaxMemory) -> Vec<bool> {
    stable_observed(memory, &unobserved).expect("only an observer can make the check fail")
}

/// [`stable`], with an observer that sees the progress and can cancel.
///
/// # Errors
/// [`Error::Interrupted`](hop_core::Error::Interrupted) if the observer breaks.
pub fn stable_observed(memory: &SoftmaxMemory, observer: Observer<'_>) -> Result<Vec<bool>> {
    let patterns = memory.patterns();
    if memory.separates() {
        return Ok(vec![true; patterns.nrows()]);
    }
    let counter = TaskCounter::new(patterns.nrows(), observer);
    let mut stable = vec![false; patterns.nrows()];
    let all: Vec<usize> = (0..patterns.nrows()).collect();
    let mut groups = vec![Group { tested: all.clone(), in_reach: all }];
    while let Some(mut group) = groups.pop() {
        if let Some(halves) = group.split(memory) {
            groups.extend(halves);
            continue;
        }
        for (&pattern, stays) in group.tested.iter().zip(group.test(memory, &counter)?) {
            stable[pattern] = stays;
        }
    }
    Ok(stable)
}

impl Group {
    fn split(&mut self, memory: &SoftmaxMemory) -> Option<[Self; 2]> {
        if self.tested.len() <= SMALL_GROUP {
            return None;
        }
        let patterns = memory.patterns();
        let sample: Vec<usize> =
            self.tested.iter().copied().step_by(self.tested.len() / SAMPLE).collect();
        let spreads = patterns.select(Axis(0), &sample).mapv(f64::from).var_axis(Axis(0), 0.0);
        let widest = (0..spreads.len()).max_by(|&a, &b| spreads[a].total_cmp(&spreads[b]))?;
        let place = |pattern: usize| f64::from(patterns[[pattern, widest]]);

        let middle = self.tested.len() / 2;
        self.tested.select_nth_unstable_by(middle, |&a, &b| place(a).total_cmp(&place(b)));
        let border = place(self.tested[middle]);
        let half = |tested: &[usize], side: f64| {
            let is_in_reach = |&pattern: &usize| side * (border - place(pattern)) <= memory.reach();
            Self {
                tested: tested.to_vec(),
                in_reach: self.in_reach.iter().copied().filter(is_in_reach).collect(),
            }
        };
        let halves = [half(&self.tested[..middle], -1.0), half(&self.tested[middle..], 1.0)];
        let mean_in_reach = (halves[0].in_reach.len() + halves[1].in_reach.len()) as f64 / 2.0;
        (mean_in_reach <= WORTHWHILE_SHARE * self.in_reach.len() as f64).then_some(halves)
    }

    fn test(&self, memory: &SoftmaxMemory, counter: &TaskCounter<'_>) -> Result<Vec<bool>> {
        let patterns = memory.patterns();
        let part;
        let near = if self.in_reach.len() == patterns.nrows() {
            memory
        } else {
            part = memory.select(&self.in_reach)?;
            &part
        };
        let tested: Vec<ArrayView1<'_, f32>> =
            self.tested.iter().map(|&pattern| patterns.row(pattern)).collect();
        in_tiles(near, &tested, &|_: Status<'_>| counter.poll(), |tile, _| {
            let mut stable = Vec::with_capacity(tile.len());
            for (&pattern, update) in tile.iter().zip(near.update_all(tile)?) {
                stable.push(are_same(memory, pattern, update.next.view()));
                counter.finish_task()?;
            }
            Ok(stable)
        })
    }
}
