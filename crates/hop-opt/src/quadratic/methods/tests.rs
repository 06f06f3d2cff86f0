//! Each kernel against plain loops, for every lane type, at every SIMD level that this CPU offers.

use std::sync::Arc;

use fearless_simd::{Level, Simd, dispatch, prelude::*};
use hop_core::{Coding, Network, Random, Sparse, State};
use ndarray::Array1;

use super::anneal::Chains;
use super::anneal_lanes::LaneAnnealer;
use super::bifurcation::Bifurcation;
use super::engine::{Engine, Stage};
use crate::quadratic::layout::lane::Lane;
use crate::quadratic::layout::rows::{Rows, is_dense};
use crate::quadratic::layout::scale::Scale;
use crate::quadratic::thermal::heat_bath::HeatBath;
use crate::quadratic::thermal::metropolis::{Metropolis, Variates};
use crate::quadratic::thermal::thresholds::Thresholds;

/// No whole number of vectors of any type, so that the padding is tested.
const NEURONS: usize = 77;

const SWEEPS: usize = 5;

/// The unit of the test networks. Their weights are whole multiples, so every type is exact.
const UNIT: f64 = 0.25;

/// Calls a generic function for each lane type and SIMD level.
macro_rules! for_each_type_and_level {
    ($check:ident) => {
        for level in levels() {
            $check::<i8>(level);
            $check::<i16>(level);
            $check::<f32>(level);
            $check::<f64>(level);
        }
    };
}

fn levels() -> Vec<Level> {
    let best = Level::new();
    let mut levels = vec![Level::baseline(), best];
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    {
        levels.extend(best.as_sse4_2().map(Simd::level));
        levels.extend(best.as_avx2().map(Simd::level));
    }
    levels
}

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

fn plain_sweep(network: &Sparse, state: &mut State, threshold: impl Fn(usize) -> f64) {
    for neuron in 0..NEURONS {
        let spin = f64::from(Coding::Bipolar.value(state.get(neuron)));
        if spin * field(network, state, neuron) <= threshold(neuron) {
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

fn check_lanes<T: Lane>(level: Level) {
    let random = &mut Random::new(1);
    for network in networks(random) {
        let engine = LaneAnnealer::<T>::new(&network, Scale::of(&network), level).unwrap();
        let mut states: Vec<State> =
            (0..T::COUNT).map(|_| State::random(NEURONS, random)).collect();
        let mut chains = engine.chains(&states, random);
        for _ in 0..SWEEPS {
            let mut listed = Listed::<T>::new(random);
            chains.sweep(&mut listed);
            for (lane, state) in states.iter_mut().enumerate() {
                plain_sweep(&network, state, |neuron| {
                    listed.values[neuron * T::COUNT + lane].into()
                });
                assert_eq!(chains.state(lane), *state, "{level:?}");
                assert_eq!(chains.energies()[lane], network.energy_of(state).unwrap());
            }
        }
    }
}

#[test]
fn a_sweep_of_the_lanes_is_a_plain_sweep_of_each() {
    for_each_type_and_level!(check_lanes);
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
            plain_sweep(&network, &mut state, |neuron| listed.values[neuron].into());
            assert_eq!(replica.state(), state, "{level:?}");
            assert_eq!(replica.energy(), network.energy_of(&state).unwrap());
        }
    }
}

#[test]
fn a_sweep_on_rows_is_a_plain_sweep() {
    for_each_type_and_level!(check_rows);
}

/// Goto's equations in `f32`, with each field computed anew.
fn check_bifurcation<T: Lane>(level: Level) {
    const STEPS: usize = 40;
    for network in networks(&mut Random::new(3)) {
        let scale = Scale::of(&network);
        let engine = Bifurcation::new(Rows::<T>::new(network.clone(), scale, level));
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
            particles.sweep(Stage { fraction, temperatures: None });
            assert_eq!(particles.state(0), state, "{level:?}");
            assert_eq!(particles.energies(), [network.energy_of(&state).unwrap()]);
        }
    }
}

#[test]
fn bifurcation_follows_its_equations() {
    for_each_type_and_level!(check_bifurcation);
}

/// Many draws, each with a threshold for every lane.
fn draws<T: Lane>(level: Level, mut thresholds: impl Thresholds<T>) -> Vec<Vec<f64>> {
    let mut draws = Vec::new();
    for _ in 0..20_000 {
        let mut values = vec![T::default(); T::COUNT];
        dispatch!(level, simd => thresholds.draw(simd).store_slice(&mut values));
        draws.push(values.into_iter().map(Into::into).collect());
    }
    draws
}

/// Checks how often a lane would take a flip of each cost, to four standard errors.
fn assert_acceptance(draws: &[Vec<f64>], lane: usize, probability: impl Fn(f64) -> f64) {
    for spin_times_field in [-127.0, -9.0, -1.0, 0.0, 1.0, 2.0, 9.0, 127.0] {
        let flips = draws.iter().filter(|draw| spin_times_field <= draw[lane]).count();
        let error = flips as f64 / draws.len() as f64 - probability(spin_times_field);
        assert!(error.abs() < 2.0 / (draws.len() as f64).sqrt(), "{spin_times_field}: {error}");
    }
}

fn check_metropolis<T: Lane>(level: Level) {
    let variates = Variates::new(&mut Random::new(5));
    for half_temperature in [0.7, 60.0] {
        let table = |level| {
            let mut table = Metropolis::<T>::new(&variates, &mut Random::new(6));
            table.set_half_temperature(level, half_temperature);
            table
        };
        let drawn = draws(level, table(level));
        assert!(drawn == draws(Level::baseline(), table(Level::baseline())), "{level:?}");
        for lane in [0, T::COUNT - 1] {
            assert_acceptance(&drawn, lane, |cost| (-cost / half_temperature).exp().min(1.0));
        }
    }
}

#[test]
fn the_table_accepts_flips_by_the_rule_of_metropolis() {
    for_each_type_and_level!(check_metropolis);
}

fn check_heat_bath<T: Lane>(level: Level) {
    let temperatures = [0.0, 0.4, 3.0, 50.0, f64::MAX];
    let mut bath = HeatBath::new(&mut Random::new(7));
    bath.set_temperatures(&temperatures, UNIT);
    let drawn = draws::<T>(level, bath.clone());
    assert!(drawn == draws::<T>(Level::baseline(), bath), "{level:?}");
    for lane in 0..T::COUNT {
        let temperature = temperatures[lane % temperatures.len()].max(f64::MIN_POSITIVE);
        assert_acceptance(&drawn, lane, |cost| {
            1.0 / (1.0 + (2.0 * UNIT * cost / temperature).exp())
        });
    }
}

#[test]
fn the_heat_bath_accepts_flips_at_the_temperature_of_each_lane() {
    for_each_type_and_level!(check_heat_bath);
}
