//! Random models, and their values by definition.

use hop_core::Random;
use hop_opt::{Coding, State};
use proptest::test_runner::{Config, RngSeed};

pub type Terms = Vec<(usize, usize, f64)>;

/// A way to draw coefficients.
#[derive(Clone, Copy)]
pub struct Kind {
    pub draw: fn(&mut Random) -> f64,
    /// Whole coefficients sum exactly, so the optimum must be met exactly.
    pub is_whole: bool,
}

pub const SMALL_INTEGERS: Kind =
    Kind { draw: |random| random.below(201) as f64 - 100.0, is_whole: true };

pub const KINDS: [Kind; 8] = [
    Kind { draw: |random| random.below(5) as f64 - 2.0, is_whole: true },
    SMALL_INTEGERS,
    Kind { draw: |random| (1e5 * random.normal()).round(), is_whole: true },
    Kind {
        draw: |random| (random.normal() * 10_f64.powi(random.below(12) as i32)).round(),
        is_whole: true,
    },
    Kind { draw: Random::normal, is_whole: false },
    Kind { draw: |random| 1e-20 * random.normal(), is_whole: false },
    Kind { draw: |random| 1e12 * random.normal(), is_whole: false },
    Kind {
        draw: |random| random.normal() * 10_f64.powf(16.0 * random.unit() - 8.0),
        is_whole: false,
    },
];

pub fn seeded_cases() -> Config {
    Config { cases: 40, rng_seed: RngSeed::Fixed(1), ..Config::default() }
}

/// Terms at a random density, with both orders of a pair.
pub fn random_terms(variables: usize, kind: Kind, seed: u64) -> Terms {
    let mut random = Random::new(seed);
    let density = random.unit();
    let mut terms = Terms::new();
    for a in 0..variables {
        for b in 0..variables {
            terms.push((a, b, (kind.draw)(&mut random)));
        }
    }
    terms.retain(|_| random.unit() < density);
    terms
}

pub fn all_states(variables: usize) -> impl Iterator<Item = State> {
    (0..1 << variables).map(move |bits| State::from_words(vec![bits], variables))
}

/// The sum of the terms, where variable i is high if bit i is set.
pub fn by_definition(terms: &Terms, coding: Coding, bits: u64) -> f64 {
    let low = if coding == Coding::Binary { 0.0 } else { -1.0 };
    let value = |variable: usize| if bits >> variable & 1 == 1 { 1.0 } else { low };
    let mut sum = 0.0;
    for &(a, b, coefficient) in terms {
        let product = if a == b { value(a) } else { value(a) * value(b) };
        sum += coefficient * product;
    }
    sum
}

pub fn with_threads<T: Send>(threads: usize, work: impl FnOnce() -> T + Send) -> T {
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(work)
}
