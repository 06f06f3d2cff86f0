//! States and cues against plain vectors.

use hop_core::{Coding, Cue, Error, Random, State};
use ndarray::aview1;
use proptest::collection::vec;
use proptest::prelude::*;

use crate::support::seeded;

#[test]
fn arrays_of_every_usual_type_are_read() {
    let expected = "101".parse::<State>();
    assert_eq!(State::from_array(aview1(&[1_i64, -1, 1])), expected);
    assert_eq!(State::from_array(aview1(&[1_u8, 0, 1])), expected);
    assert_eq!(State::from_array(aview1(&[1_usize, 0, 1])), expected);
    assert_eq!(State::from_array(aview1(&[1.0_f32, -1.0, 1.0])), expected);
    assert_eq!(State::from_array(aview1(&[true, false, true])), expected);
}

#[test]
fn a_number_that_is_not_a_bit_is_named() {
    let read = |values: &[i64]| State::from_array(aview1(values));
    assert_eq!(read(&[1, 0, 2]), Err(Error::NotABit { index: 2, found: 2.0 }));
    assert_eq!(read(&[0, -1, 1]), Err(Error::NotABit { index: 1, found: -1.0 }));
}

proptest! {
    #![proptest_config(seeded(32))]

    #[test]
    fn states_slice_and_join_like_vectors(first: Vec<bool>, second in vec(any::<bool>(), 0..200)) {
        let tail = State::from_iter(second.clone());
        let joined = State::from_iter(first.clone()).join(&tail);
        prop_assert_eq!(joined.slice(first.len()..joined.len()), tail);
        prop_assert_eq!(joined.iter().collect::<Vec<_>>(), [first, second].concat());
    }

    #[test]
    fn states_become_numbers_and_digits_like_vectors(bits in vec(any::<bool>(), 0..200)) {
        let state = State::from_iter(bits.clone());
        for (coding, low) in [(Coding::Binary, 0), (Coding::Bipolar, -1)] {
            let values: Vec<i8> = bits.iter().map(|&high| if high { 1 } else { low }).collect();
            prop_assert_eq!(state.to_array(coding).to_vec(), values);
        }
        let digits: String = bits.iter().map(|&high| if high { '1' } else { '0' }).collect();
        prop_assert_eq!(state.to_string(), digits);
    }

    #[test]
    fn noise_flips_an_exact_share_of_the_known_bits(
        seed: u64,
        neurons in 1..300_usize,
        share in 0.0..=1.0,
    ) {
        let random = &mut Random::new(seed);
        let unknown = State::random(neurons, random);
        let cue = Cue::from(State::random(neurons, random)).with_unknown(&unknown)?;
        let noisy = cue.clone().with_noise(share, random)?;
        let flipped = cue.spins().state().distance(noisy.spins().state())?;
        let known = cue.spins().known();
        prop_assert_eq!(flipped as f64, (share * known.count_ones() as f64).round());
        prop_assert_eq!(noisy.spins().known(), known);
    }
}
