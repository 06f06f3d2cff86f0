//! The penalty energy against a worked example and against its definition.

use std::f64::consts::SQRT_2;

use hop_core::{Budget, Network, Pairwise, Random, Spins, State};
use hop_dynamics::{Order, Settings, Tie, Update, recall};
use hop_opt::tsp::{Encoding, Instance, Neuron, Terms, Tour};
use ndarray::array;
use proptest::prelude::*;

use crate::instances::{in_plane, random_matrix, random_tour, seeded_cases};

fn unit_square(penalties: [f64; 4]) -> Encoding {
    let corners = in_plane(&[[0., 0.], [0., 1.], [1., 1.], [1., 0.]]);
    Encoding::new(&corners).unwrap().with_penalties(penalties.into()).unwrap()
}

fn crossed_tour(square: &Encoding) -> State {
    square.state(&Tour::new(vec![1, 3, 0, 2]).unwrap()).unwrap()
}

fn energy(encoding: &Encoding, state: &State) -> f64 {
    encoding.total(encoding.terms(state).unwrap())
}

fn lowest_state(square: &Encoding) -> State {
    let state = |bits: u64| State::from_words(vec![bits], 16);
    let energies: Vec<f64> = (0..1 << 16).map(|bits| energy(square, &state(bits))).collect();
    let lowest = (0..energies.len()).min_by(|&a, &b| energies[a].total_cmp(&energies[b])).unwrap();
    state(lowest as u64)
}

/// The terms as the manual writes them.
fn naive_terms(instance: &Instance, state: &State) -> Terms {
    let n = instance.cities();
    let x = |city: usize, stop: usize| f64::from(u8::from(state.get(city * n + stop % n)));
    let surplus = state.count_ones() as f64 - n as f64;
    let mut terms = Terms { city: 0.0, stop: 0.0, count: surplus * surplus, length: 0.0 };
    for (a, b, c) in ndarray::indices((n, n, n)) {
        if a != b {
            terms.city += x(c, a) * x(c, b);
            terms.stop += x(a, c) * x(b, c);
            terms.length += x(a, c) * instance.distance(a, b) * x(b, c + 1);
            terms.length += x(a, c) * instance.distance(b, a) * x(b, c + n - 1);
        }
    }
    terms
}

#[test]
fn the_unit_square_has_the_weights_worked_by_hand() {
    let square = unit_square([1.0; 4]);
    let diagonal = -2.0 - 2.0 * SQRT_2;
    let from_first_neuron = array![
        [-2., -4., -4., -4.],
        [-4., -4., -2., -4.],
        [-4., diagonal, -2., diagonal],
        [-4., -4., -2., -4.],
    ];
    for ((city, stop), expected) in from_first_neuron.indexed_iter() {
        let weight = square.weight(Neuron { city: 0, stop: 0 }, Neuron { city, stop });
        assert!((weight - expected).abs() < 1e-12, "city {city}, stop {stop}");
    }
    assert_eq!(square.threshold(), -8.0);
    assert!((energy(&square, &crossed_tour(&square)) - 9.656854).abs() < 1e-6);
}

#[test]
fn equal_penalties_leave_out_a_city_and_higher_ones_do_not() {
    let equal = unit_square([1.0; 4]);
    let lowest = lowest_state(&equal);
    assert_eq!(energy(&equal, &lowest), 3.0);
    assert_eq!(lowest.count_ones(), 3);
    assert_eq!(equal.tour(&lowest), None);
    assert!(equal.broken(&lowest).unwrap().contains(&"4 neurons are on".into()));

    let higher = unit_square([5.0, 5.0, 5.0, 1.0]);
    let lowest = lowest_state(&higher);
    assert_eq!(energy(&higher, &lowest), 8.0);
    assert_eq!(higher.broken(&lowest), Ok(vec![]));
}

#[test]
fn each_broken_constraint_is_named() {
    let square = unit_square([1.0; 4]);
    let city_twice: State = "1100001000000001".parse().unwrap();
    assert_eq!(square.broken(&city_twice).unwrap(), ["city 1 is visited at most once"]);
    assert_eq!(square.tour(&city_twice), None);
    let shared_stop: State = "1000001000100001".parse().unwrap();
    assert_eq!(square.broken(&shared_stop).unwrap(), ["stop 3 has at most one city"]);
    assert_eq!(square.tour(&shared_stop), None);
}

#[test]
fn synchronous_updates_swing_between_all_off_and_all_on() {
    let square = unit_square([1.0; 4]);
    let on_after = |sweeps| {
        let budget = Budget::Steps(sweeps);
        let settings =
            Settings { update: Update::Sync, tie: Tie::Low, budget, ..Settings::default() };
        recall(&square, &crossed_tour(&square).into(), &settings).unwrap().state.count_ones()
    };
    assert_eq!([1, 2, 3].map(on_after), [0, 16, 0]);
}

proptest! {
    #![proptest_config(seeded_cases())]

    #[test]
    fn every_form_of_the_energy_is_the_four_term_sum(
        seed: u64,
        cities in 1..6_usize,
        symmetric: bool,
        weights in [0..9_u8, 0..9, 0..9, 0..9],
    ) {
        let random = &mut Random::new(seed);
        let instance = random_matrix(cities, symmetric, random);
        let state = State::random(cities * cities, random);
        let [w1, w2, w3, w4] = weights.map(f64::from);
        let encoding = Encoding::new(&instance)?.with_penalties([w1, w2, w3, w4].into())?;
        let matrix = encoding.to_matrix()?;

        let terms = naive_terms(&instance, &state);
        let sum = w1 * terms.city + w2 * terms.stop + w3 * terms.count + w4 * terms.length;
        prop_assert_eq!(encoding.terms(&state)?, terms);
        prop_assert_eq!(encoding.energy_of(&state)? + encoding.constant(), sum);
        prop_assert_eq!(matrix.energy_of(&state)? + encoding.constant(), sum);
        prop_assert_eq!(encoding.to_problem()?.to_model()?.value(&state)?, sum);

        let cyclic = Settings { order: Order::Cyclic, ..Settings::default() };
        let cue = state.clone().into();
        prop_assert_eq!(recall(&encoding, &cue, &cyclic)?, recall(&matrix, &cue, &cyclic)?);

        let outputs: Vec<f64> = Spins::from(state).iter().map(f64::from).collect();
        let mut products = vec![0.0; outputs.len()];
        encoding.apply(&outputs, &mut products);
        let neuron = |index: usize| Neuron { city: index / cities, stop: index % cities };
        for (index, &product) in products.iter().enumerate() {
            let input = |other| encoding.weight(neuron(index), neuron(other)) * outputs[other];
            prop_assert_eq!(product, (0..outputs.len()).map(input).sum::<f64>());
        }
    }

    #[test]
    fn a_tour_is_a_state_with_twice_its_length(seed: u64, cities in 1..6_usize, symmetric: bool) {
        let random = &mut Random::new(seed);
        let instance = random_matrix(cities, symmetric, random);
        let encoding = Encoding::new(&instance)?;
        let tour = random_tour(cities, random);
        let state = encoding.state(&tour)?;
        let length = 2.0 * instance.length(&tour)?;
        prop_assert_eq!(encoding.terms(&state)?, Terms { city: 0.0, stop: 0.0, count: 0.0, length });
        prop_assert_eq!(encoding.tour(&state), Some(tour));
    }
}
