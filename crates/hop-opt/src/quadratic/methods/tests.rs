//! Each kernel against plain loops, for every lane type, at every SIMD level that this CPU offers.

use std::sync::Arc;

use fearless_simd::{Level, Simd, dispatch};
use hop_core::{Coding, Network, Random, Sparse, State};
use ndarray::Array1;

use super::anneal::{Chains, Cooling};
use super::anneal_bytes::ByteAnnealer;
use super::anneal_lanes::LaneAnnealer;
use super::bifurcation::Bifurcation;
use super::engine::{Engine, Stage};
use super::hopping::Hopping;
use super::tabu::Tabu;
use super::walker::Walker;
use crate::quadratic::layout::lane::Lane;
use crate::quadratic::layout::rows::{Rows, is_dense};
use crate::quadratic::layout::scale::Scale;
use crate::quadratic::tests::support::{for_each_type_and_level, levels};
use crate::quadratic::thermal::thresholds::Thresholds;

/// No whole number of vectors of any type, so that the padding is tested.
const NEURONS: usize = 77;

const SWEEPS: usize = 5;

/// The unit of the test networks. Their weights are whole multiples, so every type is exact.
const UNIT: f64 = 0.25;

/// A sparse and a dense network whose fields fit in a byte. One weight does not once it is doubled.
fn networks(random: &mut Random) -> [Arc<Sparse>; 2] {
    let networks = [0.08, 0.3].map(|share| {
        let mut pairs = vec![(0, 1, 70.0 * UNIT)];
        for a in 2..NEURONS {
            for b in 0..a {
                if random.unit() < share {
                    pairs.push((a, b, [-2.0, -1.0, 1.0, 2.0][random.below(4)] * UNIT));
                }
            }
        }
        let biases = Array1::from_shape_fn(NEURONS, |_| (random.below(7) as f64 - 3.0) * UNIT);
        Arc::new(Sparse::new(biases.view(), pairs).unwrap())
    });
    assert!(!is_dense(&networks[0]) && is_dense(&networks[1]));
    networks
}

/// A neuron's field by its definition, in units.
fn field(network: &Sparse, state: &State, neuron: usize) -> f64 {
    let mut field = network.biases()[neuron];
    for (neighbour, weight) in network.neighbours(neuron) {
        field += weight * f64::from(Coding::Bipolar.value(state.get(neighbour)));
    }
    field / UNIT
}

fn plain_sweep(
    network: &Sparse,
    state: &mut State,
    order: &[usize],
    threshold: impl Fn(usize) -> f64,
) {
    for (visit, &neuron) in order.iter().enumerate() {
        let spin = f64::from(Coding::Bipolar.value(state.get(neuron)));
        if spin * field(network, state, neuron) <= threshold(visit) {
            state.set(neuron, spin < 0.0);
        }
    }
}

/// Whole thresholds of either sign, which often tie with a field. They are drawn in order.
struct Listed<T> {
    values: Vec<T>,
    drawn: usize,
}

impl<T: Lane> Listed<T> {
    fn new(random: &mut Random) -> Self {
        let values = (0..NEURONS * T::COUNT).map(|_| T::nearest((8.0 * random.normal()).round()));
        let mut values: Vec<T> = values.collect();
        // This flips neuron 0 against its large weight.
        values[0] = T::from(i8::MAX);
        Self { values, drawn: 0 }
    }
}

impl<T: Lane> Thresholds<T> for Listed<T> {
    fn draw<S: Simd>(&mut self, simd: S) -> T::Vector<S> {
        self.drawn += T::COUNT;
        T::load(simd, &self.values[self.drawn - T::COUNT..])
    }
}

/// Sweeps the chains, shuffles them now and then, and follows each with plain loops.
fn check_chains<T: Lane>(network: &Sparse, mut chains: impl Chains<T>, mut states: Vec<State>) {
    let random = &mut Random::new(8);
    for _ in 0..SWEEPS {
        let mut listed = Listed::<T>::new(random);
        chains.sweep(&mut listed);
        // Bytes visit the neurons by their number of pairs of links.
        let mut order: Vec<usize> = (0..NEURONS).collect();
        if size_of::<T>() == 1 {
            order.sort_by_key(|&neuron| network.row(neuron).0.len().div_ceil(2));
        }
        for (lane, state) in states.iter_mut().enumerate() {
            plain_sweep(network, state, &order, |visit| {
                listed.values[visit * T::COUNT + lane].into()
            });
            assert_eq!(chains.state(lane), *state);
            assert_eq!(chains.energies()[lane], network.energy_of(state).unwrap());
        }
        let parents: Vec<usize> = (0..T::COUNT).map(|_| random.below(T::COUNT)).collect();
        chains.copy_chains(&parents);
        states = parents.iter().map(|&parent| states[parent].clone()).collect();
    }
}

fn random_states(count: usize, random: &mut Random) -> Vec<State> {
    (0..count).map(|_| State::random(NEURONS, random)).collect()
}

fn check_lanes<T: Lane>(level: Level) {
    let random = &mut Random::new(1);
    for network in networks(random) {
        let scale = Scale::of(&network);
        let cooling = Cooling::new(&network, scale, level).unwrap();
        let engine = LaneAnnealer::<T>::new(&network, scale, cooling, level);
        let states = random_states(T::COUNT, random);
        check_chains(&network, engine.chains(&states, random), states);
    }
}

#[test]
fn a_sweep_of_the_bytes_is_a_plain_sweep_of_each_with_or_without_hubs() {
    let random = &mut Random::new(1);
    let [sparse, dense] = networks(random);
    let spokes = (6..NEURONS).map(|leaf| (5, leaf, 20.0 * UNIT));
    let with_a_hub = Arc::new(Sparse::new(sparse.biases(), sparse.pairs().chain(spokes)).unwrap());
    assert!(Scale::of(&with_a_hub).hub_share > 0.0);
    for network in [sparse, dense, with_a_hub] {
        for level in levels() {
            let scale = Scale::of(&network);
            let cooling = Cooling::new(&network, scale, level).unwrap();
            let engine = ByteAnnealer::new(&network, scale, cooling, level);
            let states = random_states(i8::COUNT, random);
            check_chains(&network, engine.chains(&states, random), states);
        }
    }
}

#[test]
fn a_sweep_of_the_lanes_is_a_plain_sweep_of_each() {
    for_each_type_and_level!(check_lanes);
}

/// Holds the frozen neurons twice over, and follows the sweeps of the others with plain loops.
fn check_held<T: Lane>(level: Level) {
    let random = &mut Random::new(2);
    for network in networks(random) {
        let scale = Scale::of(&network);
        let cooling = Cooling::new(&network, scale, level).unwrap();
        let engine = LaneAnnealer::<T>::new(&network, scale, cooling, level);
        let start = State::random(NEURONS, random);
        let mut states = vec![start.clone(); T::COUNT];
        states[1].set(3, !start.get(3));
        let mut chains = engine.chains(&states, random);
        let mut free: Vec<usize> = (0..NEURONS).collect();
        for _ in 0..2 {
            let before = free.len();
            free.retain(|&neuron| {
                let side = f64::from(Coding::Bipolar.value(states[0].get(neuron)));
                let is_firm = |state: &State| {
                    state.get(neuron) == states[0].get(neuron)
                        && side * field(&network, state, neuron) > 0.0
                };
                !states.iter().all(is_firm)
            });
            assert!(5 * free.len() < 4 * before, "too few neurons are frozen to test");
            chains.hold_frozen(0.0);

            let mut listed = Listed::<T>::new(random);
            chains.sweep(&mut listed);
            for (lane, state) in states.iter_mut().enumerate() {
                plain_sweep(&network, state, &free, |visit| {
                    listed.values[visit * T::COUNT + lane].into()
                });
                assert_eq!(chains.state(lane), *state);
                assert_eq!(chains.energies()[lane], network.energy_of(state).unwrap());
            }
            chains.copy_chains(&vec![1; T::COUNT]);
            states = vec![states[1].clone(); T::COUNT];
        }
    }
}

#[test]
fn frozen_neurons_act_as_biases_on_the_others() {
    for_each_type_and_level!(check_held);
}

fn check_rows<T: Lane>(level: Level) {
    let random = &mut Random::new(2);
    for network in networks(random) {
        let rows = Rows::<T>::new(network.clone(), Scale::of(&network), level);
        let mut state = State::random(NEURONS, random);
        let mut replica = rows.replica(&state);
        for _ in 0..SWEEPS {
            let mut listed = Listed::<T>::new(random);
            replica.sweep(&mut listed);
            plain_sweep(&network, &mut state, &Vec::from_iter(0..NEURONS), |neuron| {
                listed.values[neuron].into()
            });
            assert_eq!(replica.state(), state, "{level:?}");
            assert_eq!(replica.energy(), network.energy_of(&state).unwrap());
        }
    }
}

#[test]
fn a_sweep_on_rows_is_a_plain_sweep() {
    for_each_type_and_level!(check_rows);
}

/// The dense network, and a ring so sparse that its flips follow links.
fn walked_rows<T: Lane>(level: Level) -> [Arc<Rows<T>>; 2] {
    let [_, dense] = networks(&mut Random::new(9));
    let ring = (0..NEURONS).map(|at| (at, (at + 1) % NEURONS, UNIT * (at % 5) as f64 - 0.75));
    let ring = Arc::new(Sparse::new(dense.biases(), ring).unwrap());
    let rows = [dense, ring]
        .map(|network| Arc::new(Rows::new(network.clone(), Scale::of(&network), level)));
    assert!(rows[0].is_matrix() && !rows[1].is_matrix());
    rows
}

fn check_cheapest<T: Lane>(level: Level) {
    for rows in walked_rows::<T>(level) {
        let start = State::random(NEURONS, &mut Random::new(10));
        let mut walker = Walker::new(&rows, start, Random::new(11));
        let mut unlocked: Vec<usize> = (0..NEURONS).collect();
        while let Some(flip) =
            dispatch!(level, simd => walker.cheapest(simd, walker.vectors(), |at| at))
        {
            let cost = |&neuron: &usize| {
                let spin = f64::from(Coding::Bipolar.value(walker.state.get(neuron)));
                spin * field(&rows.network, &walker.state, neuron)
            };
            assert_eq!(flip.cost, cost(&flip.neuron));
            assert_eq!(flip.cost, unlocked.iter().map(cost).fold(f64::INFINITY, f64::min));
            unlocked.remove(unlocked.binary_search(&flip.neuron).unwrap());
            dispatch!(level, simd => walker.flip(simd, flip.neuron));
            walker.lock(flip.neuron);
        }
        assert!(unlocked.is_empty());
    }
}

#[test]
fn a_walker_finds_the_cheapest_unlocked_flip_until_there_is_none() {
    for_each_type_and_level!(check_cheapest);
}

/// The best state of each walk after each sweep. Its energy is checked on the way.
fn walks<T: Lane>(level: Level) -> Vec<State> {
    let mut states = Vec::new();
    for rows in walked_rows::<T>(level) {
        let engines: [&dyn Engine; 2] = [&Tabu::new(rows.clone()), &Hopping::new(rows.clone())];
        for engine in engines {
            let mut walk = engine.start(&[], &mut Random::new(12)).unwrap();
            let first_energy = walk.energies()[0];
            for sweep in 0..200 {
                walk.sweep(Stage::at(f64::from(sweep) / 200.0));
                assert_eq!(walk.energies(), [rows.network.energy_of(&walk.state(0)).unwrap()]);
                states.push(walk.state(0));
            }
            assert!(walk.energies()[0] < first_energy);
        }
    }
    states
}

fn check_walks<T: Lane>(level: Level) {
    assert!(walks::<T>(level) == walks::<T>(Level::baseline()), "{level:?}");
}

#[test]
fn tabu_search_and_hopping_know_their_energy_and_walk_alike_at_every_level() {
    for_each_type_and_level!(check_walks);
}

/// Goto's equations in `f32`, with each field computed anew.
fn check_bifurcation<T: Lane>(level: Level) {
    const STEPS: usize = 40;
    for network in networks(&mut Random::new(3)) {
        let scale = Scale::of(&network);
        let engine = Bifurcation::new(Arc::new(Rows::<T>::new(network.clone(), scale, level)));
        let mut particles = engine.start(&[], &mut Random::new(4)).unwrap();

        let mut random = Random::new(4);
        let mut x = [(); NEURONS].map(|()| 0.2 * random.unit() as f32 - 0.1);
        let mut y = [(); NEURONS].map(|()| 0.2 * random.unit() as f32 - 0.1);
        let coupling = (0.5 / scale.rms_field) as f32;
        let dt = 1.0 / (1.0 + scale.mean_coupling.abs() as f32 / 2.0).sqrt();
        let mut state: State = x.iter().map(|&x| x > 0.0).collect();
        for step in 0..STEPS {
            let fraction = step as f64 / STEPS as f64;
            for i in 0..NEURONS {
                let push = coupling * field(&network, &state, i) as f32;
                y[i] += dt * (push - (1.0 - fraction as f32) * x[i]);
                x[i] += dt * y[i];
                if x[i].abs() > 1.0 {
                    x[i] = x[i].signum();
                    y[i] = 0.0;
                }
            }
            state = x.iter().map(|&x| x > 0.0).collect();
            particles.sweep(Stage::at(fraction));
            assert_eq!(particles.state(0), state, "{level:?}");
            assert_eq!(particles.energies(), [network.energy_of(&state).unwrap()]);
        }
    }
}

#[test]
fn bifurcation_follows_its_equations() {
    for_each_type_and_level!(check_bifurcation);
}
