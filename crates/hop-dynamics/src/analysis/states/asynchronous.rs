//! Attractors of asynchronous updates, where a state can lead to several.

use hop_core::{Observer, Random, Result, checkpoint};
use rayon::prelude::*;

use super::census::{Attractor, Census};
use super::reach::{Edges, Reach, contains};
use super::table::Table;

/// Up to this many neurons, counting every basin takes at most a few seconds.
const FULLY_LISTED_NEURONS: usize = 16;

/// The visits to words of states that larger networks may spend on basins: a few seconds. Work,
/// unlike time, gives the same list on every machine.
const BASIN_BUDGET: u64 = 120_000_000;

/// The basins counted in parallel between checks of the budget. It is fixed, so that threads do
/// not change the list.
const BASINS_PER_BATCH: usize = 32;

/// The sweeps of a random walk towards a cycle. So many usually arrive, and cost less than a search.
const WALK_SWEEPS: usize = 20;

/// The moves of the network, and the same moves taken backwards.
struct Graph {
    forward: Edges,
    backward: Edges,
}

pub(super) fn census(table: &Table, observer: Observer<'_>) -> Result<Census> {
    let forward = Edges::forward(table);
    let graph = Graph { backward: forward.reversed(), forward };
    let states = 0..table.states() as u32;
    let mut lowest_states: Vec<u32> =
        states.filter(|&state| table.unstable[state as usize] == 0).collect();
    let cycles = find_cycles(table, &graph, &lowest_states, observer)?;
    lowest_states.extend(cycles);

    let count = lowest_states.len();
    table.keep_lowest(&mut lowest_states, |&state| state);
    let attractors = count_basins(table, &graph, &lowest_states, observer)?;
    Ok(Census { count, attractors })
}

/// The lowest state of each attractor that has more than one state.
fn find_cycles(
    table: &Table,
    graph: &Graph,
    fixed_points: &[u32],
    observer: Observer<'_>,
) -> Result<Vec<u32>> {
    let mut descendants = Reach::new(&graph.forward);
    let mut ancestors = Reach::new(&graph.backward);
    let mut in_known_basin = vec![0; table.states().div_ceil(64)];
    ancestors.search_from(fixed_points);
    ancestors.add_to(&mut in_known_basin);

    let mut lowest_states = Vec::new();
    let mut random = Random::new(0);
    for mut state in 0..table.states() as u32 {
        while !contains(&in_known_basin, state) {
            checkpoint(observer, 0.0)?;
            state = walk(table, state, &mut random);
            descendants.search_from(&[state]);
            ancestors.search_from(&[state]);
            // A state is in an attractor exactly when all its descendants lead back to it.
            let members = descendants.states();
            match members.iter().find(|&&member| !ancestors.contains(member)) {
                Some(&no_way_back) => state = no_way_back,
                None => {
                    lowest_states.push(table.lowest(members));
                    ancestors.add_to(&mut in_known_basin);
                }
            }
        }
    }
    Ok(lowest_states)
}

/// Where a run that updates random neurons gets to.
fn walk(table: &Table, mut state: u32, random: &mut Random) -> u32 {
    for _ in 0..WALK_SWEEPS * table.neurons {
        let picked = 1 << random.below(table.neurons);
        state ^= table.unstable[state as usize] & picked;
    }
    state
}

/// Describes the attractors that hold these states, in order, until the budget is spent.
fn count_basins(
    table: &Table,
    graph: &Graph,
    lowest_states: &[u32],
    observer: Observer<'_>,
) -> Result<Vec<Attractor>> {
    let threads = rayon::current_num_threads().min(BASINS_PER_BATCH);
    let mut workers: Vec<Worker<'_>> = (0..threads).map(|_| Worker::new(graph)).collect();
    let budget = if table.neurons > FULLY_LISTED_NEURONS { BASIN_BUDGET } else { u64::MAX };
    let mut attractors = Vec::new();
    for batch in lowest_states.chunks(BASINS_PER_BATCH) {
        let visits: u64 = workers.iter().map(Worker::visits).sum();
        if visits > budget {
            break;
        }
        let share_listed = attractors.len() as f64 / lowest_states.len() as f64;
        checkpoint(observer, share_listed.max(visits as f64 / budget as f64))?;
        let shares = batch.par_chunks(batch.len().div_ceil(threads)).zip(&mut workers);
        attractors.par_extend(shares.flat_map_iter(|(states, worker)| {
            states.iter().map(|&state| worker.describe(table, state))
        }));
    }
    Ok(attractors)
}

/// The searches of one thread, which are kept so that their memory is used again.
struct Worker<'a> {
    members: Reach<'a>,
    basin: Reach<'a>,
}

impl<'a> Worker<'a> {
    fn new(graph: &'a Graph) -> Self {
        Self { members: Reach::new(&graph.forward), basin: Reach::new(&graph.backward) }
    }

    fn visits(&self) -> u64 {
        self.members.visits() + self.basin.visits()
    }

    fn describe(&mut self, table: &Table, lowest_state: u32) -> Attractor {
        self.members.search_from(&[lowest_state]);
        self.basin.search_from(&[lowest_state]);
        Attractor {
            states: self.members.states(),
            basin: self.basin.size(),
            energy: table.energies[lowest_state as usize],
        }
    }
}
