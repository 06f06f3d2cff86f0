//! How often the random thresholds accept a flip, for every lane type and SIMD level.

use fearless_simd::{Level, dispatch, prelude::*};
use hop_core::Random;

use super::heat_bath::HeatBath;
use super::metropolis::{Metropolis, Variates};
use super::thresholds::Thresholds;
use crate::quadratic::layout::lane::Lane;
use crate::quadratic::tests::support::{for_each_type_and_level, levels};

/// The weight that a lane's 1 stands for.
const UNIT: f64 = 0.25;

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
    let variates = Variates::new();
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
    levels().into_iter().for_each(check_metropolis::<i8>);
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
    levels().into_iter().for_each(check_heat_bath::<i8>);
}
