//! Bit-packed states.

use std::fmt;
use std::ops::Range;
use std::str::FromStr;

use ndarray::{Array1, ArrayView1};
use serde::{Deserialize, Serialize};

use crate::check;
use crate::coding::{Coding, Element};
use crate::error::{Error, Result};
use crate::random::Random;

/// Multiplying eight bytes of 0 or 1 by this gathers them as the bits of the top byte.
const GATHER_BITS: u64 = 0x0102_0408_1020_4080;

/// For each byte, its bits as eight bytes of 0 or 1.
static SPREAD_BITS: [u64; 256] = {
    let mut spread = [0; 256];
    let mut byte = 1;
    while byte < 256 {
        spread[byte] = (spread[byte / 2] << 8) | (byte as u64 % 2);
        byte += 1;
    }
    spread
};

/// The state of a network: one bit a neuron, set when the neuron is high.
///
/// As with a slice, an index past its length is a bug, and may panic.
///
/// ```
/// use hop_core::{Coding, State};
///
/// let state: State = "110".parse()?;
/// assert_eq!(state.to_array(Coding::Bipolar).to_vec(), [1, 1, -1]);
/// assert_eq!(state.inverse().to_string(), "001");
/// # Ok::<(), hop_core::Error>(())
/// ```
#[derive(Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct State {
    // Bits past `len` are always clear.
    words: Vec<u64>,
    len: usize,
}

impl State {
    /// All neurons low.
    pub fn low(len: usize) -> Self {
        Self::from_words(Vec::new(), len)
    }

    /// Each neuron high with probability 1/2.
    pub fn random(len: usize, random: &mut Random) -> Self {
        Self::from_words(random.words(len.div_ceil(64)), len)
    }

    /// Exactly `round(activity · len)` neurons high, at random places.
    pub fn random_sparse(len: usize, activity: f64, random: &mut Random) -> Self {
        let mut state = Self::low(len);
        for neuron in random.choose(activity, len) {
            state.set(neuron, true);
        }
        state
    }

    /// Neuron `i` is bit `i % 64` of word `i / 64`. Missing bits are low and spare ones dropped.
    pub fn from_words(mut words: Vec<u64>, len: usize) -> Self {
        words.resize(len.div_ceil(64), 0);
        if let Some(last) = words.last_mut() {
            let spare_bits = (64 - len % 64) % 64;
            *last &= u64::MAX >> spare_bits;
        }
        Self { words, len }
    }

    /// High wherever `is_high` accepts the item.
    pub fn from_slice<T: Copy>(items: &[T], is_high: impl Fn(T) -> bool) -> Self {
        let pack = |chunk: &[T]| {
            let mut flags = [0; 64];
            for (flag, &item) in flags.iter_mut().zip(chunk) {
                *flag = u8::from(is_high(item));
            }
            let (eights, _) = flags.as_chunks::<8>();
            let gather = |eight| (u64::from_le_bytes(eight).wrapping_mul(GATHER_BITS) >> 56) as u8;
            u64::from_le_bytes(std::array::from_fn(|byte| gather(eights[byte])))
        };
        Self { words: items.chunks(64).map(pack).collect(), len: items.len() }
    }

    /// Reads booleans, or numbers that are all in {0, 1} or all in {-1, 1}.
    ///
    /// # Errors
    /// [`Error::NotABit`] for any other value.
    pub fn from_array<T: Element>(values: ArrayView1<'_, T>) -> Result<Self> {
        let numbers = || values.iter().map(|value| value.to_number());
        let low = numbers().find(|&number| number == 0.0 || number == -1.0);
        let is_high = |(index, number)| match number {
            1.0 => Ok(true),
            _ if Some(number) == low => Ok(false),
            _ => Err(Error::NotABit { index, found: number }),
        };
        numbers().enumerate().map(is_high).collect()
    }

    /// The neurons as numbers.
    pub fn to_array(&self, coding: Coding) -> Array1<i8> {
        let mut values = vec![0; self.len];
        self.write_to(&mut values, coding);
        values.into()
    }

    /// Writes the neurons as numbers.
    ///
    /// # Panics
    /// If there is not one place for each neuron.
    pub fn write_to(&self, values: &mut [i8], coding: Coding) {
        assert_eq!(values.len(), self.len, "there is one place for each neuron");
        let low = coding.value(false).cast_unsigned();
        let lows = u64::from_ne_bytes([low; 8]);
        let spread = |byte: u8| {
            // Each byte starts low, and a high one has the bits flipped in which 1 differs from that.
            let eight = lows ^ (SPREAD_BITS[usize::from(byte)] * u64::from(low ^ 1));
            eight.to_le_bytes().map(u8::cast_signed)
        };
        let unpack = |word: u64| word.to_le_bytes().map(spread);
        let (whole, rest) = values.as_chunks_mut::<64>();
        for (values, &word) in whole.iter_mut().zip(&self.words) {
            values.copy_from_slice(unpack(word).as_flattened());
        }
        if let Some(&word) = self.words.get(whole.len()) {
            rest.copy_from_slice(&unpack(word).as_flattened()[..rest.len()]);
        }
    }

    /// The packed bits, as [`State::from_words`] takes them.
    #[inline]
    pub fn words(&self) -> &[u64] {
        &self.words
    }

    /// The number of neurons.
    #[inline]
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether there are no neurons.
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// Whether this neuron is high.
    #[inline]
    pub fn get(&self, neuron: usize) -> bool {
        debug_assert!(neuron < self.len, "no such neuron");
        bit(&self.words, neuron)
    }

    /// Makes this neuron high or low.
    #[inline]
    pub fn set(&mut self, neuron: usize, high: bool) {
        assert!(neuron < self.len, "no such neuron");
        let differs = self.get(neuron) != high;
        self.words[neuron / 64] ^= u64::from(differs) << (neuron % 64);
    }

    /// Whether each neuron is high, in order.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = bool> + '_ {
        (0..self.len).map(|neuron| bit(&self.words, neuron))
    }

    /// The indices of the high neurons, in order.
    pub fn ones(&self) -> impl Iterator<Item = usize> + '_ {
        self.words
            .iter()
            .enumerate()
            .flat_map(|(index, &word)| set_bits(word).map(move |place| 64 * index + place))
    }

    /// The number of high neurons.
    pub fn count_ones(&self) -> usize {
        self.words.iter().map(|word| word.count_ones() as usize).sum()
    }

    /// Whether any neuron is high.
    pub fn any(&self) -> bool {
        self.words.iter().any(|&word| word != 0)
    }

    /// Whether every neuron is high.
    pub fn all(&self) -> bool {
        self.count_ones() == self.len
    }

    /// Every neuron flipped.
    pub fn inverse(&self) -> Self {
        Self::from_words(self.words.iter().map(|word| !word).collect(), self.len)
    }

    /// Combines this state with an equally long one by a bitwise operation, 64 neurons at a time.
    ///
    /// ```
    /// use hop_core::State;
    ///
    /// let state: State = "1100".parse()?;
    /// assert_eq!(state.zip_with(&"1010".parse()?, |a, b| a & !b).to_string(), "0100");
    /// # Ok::<(), hop_core::Error>(())
    /// ```
    pub fn zip_with(&self, other: &Self, combine: impl Fn(u64, u64) -> u64) -> Self {
        let words = self.words.iter().zip(&other.words).map(|(&a, &b)| combine(a, b));
        Self::from_words(words.collect(), self.len)
    }

    /// The number of neurons that differ from those of an equally long state.
    ///
    /// # Errors
    /// [`Error::Size`] for a state of another length.
    pub fn distance(&self, other: &Self) -> Result<usize> {
        check::size("neurons in the other state", self.len, other.len)?;
        Ok(self.zip_with(other, |a, b| a ^ b).count_ones())
    }

    /// The overlap `a·b / N` with an equally long state, from -1 to 1.
    ///
    /// # Errors
    /// [`Error::Size`] for a state of another length.
    pub fn overlap(&self, other: &Self) -> Result<f64> {
        Ok(1.0 - 2.0 * self.distance(other)? as f64 / self.len.max(1) as f64)
    }

    /// A copy of these neurons.
    pub fn slice(&self, range: Range<usize>) -> Self {
        if range.start.is_multiple_of(64) && range.end <= self.len {
            let words = &self.words[range.start / 64..range.end.div_ceil(64)];
            return Self::from_words(words.to_vec(), range.len());
        }
        let words = range.clone().step_by(64).map(|start| self.window(start));
        Self::from_words(words.collect(), range.len())
    }

    /// The 64 neurons from `start` on, as the bits of a word. Those past the last are low.
    #[inline]
    pub fn window(&self, start: usize) -> u64 {
        let word = |index: usize| self.words.get(index).copied().unwrap_or(0);
        match start % 64 {
            0 => word(start / 64),
            skipped => (word(start / 64) >> skipped) | (word(start / 64 + 1) << (64 - skipped)),
        }
    }

    /// Overwrites the neurons from `start` on with `part`.
    pub(crate) fn splice(&mut self, start: usize, part: &Self) {
        assert!(start + part.len <= self.len, "no such neuron");
        for (offset, &word) in (0..).step_by(64).zip(&part.words) {
            let used = u64::MAX >> (64 - (part.len - offset).min(64));
            self.overwrite(start + offset, word, used);
        }
    }

    /// Gives the neurons that are marked in `chosen` their bits in `word`, counting from `start`.
    #[inline]
    pub(crate) fn overwrite(&mut self, start: usize, word: u64, chosen: u64) {
        let changes = u128::from((self.window(start) ^ word) & chosen) << (start % 64);
        self.words[start / 64] ^= changes as u64;
        let carried = (changes >> 64) as u64;
        if carried != 0 {
            self.words[start / 64 + 1] ^= carried;
        }
    }

    /// This state followed by `other`.
    pub fn join(&self, other: &Self) -> Self {
        let mut joined = Self::from_words(self.words.clone(), self.len + other.len);
        joined.splice(self.len, other);
        joined
    }
}

/// One bit of some packed words.
#[inline]
pub(crate) fn bit(words: &[u64], index: usize) -> bool {
    (words[index / 64] >> (index % 64)) & 1 == 1
}

/// The places of the set bits of a word, from the lowest.
#[inline]
pub(crate) fn set_bits(word: u64) -> impl Iterator<Item = usize> {
    // Each step clears the lowest set bit.
    let rests = std::iter::successors(Some(word), |rest| Some(rest & rest.wrapping_sub(1)));
    rests.take_while(|&rest| rest != 0).map(|rest| rest.trailing_zeros() as usize)
}

impl FromIterator<bool> for State {
    fn from_iter<I: IntoIterator<Item = bool>>(bits: I) -> Self {
        Self::from_slice(&Vec::from_iter(bits), |high| high)
    }
}

impl FromStr for State {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let bit = |symbol| match symbol {
            '0' | '1' => Ok(symbol == '1'),
            _ => Err(Error::NotADigit(symbol)),
        };
        text.chars().map(bit).collect()
    }
}

impl TryFrom<String> for State {
    type Error = Error;

    fn try_from(text: String) -> Result<Self> {
        text.parse()
    }
}

impl From<State> for String {
    fn from(state: State) -> Self {
        state.to_string()
    }
}

impl fmt::Display for State {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let digits = self.to_array(Coding::Binary).mapv(|bit| b'0' + bit.cast_unsigned());
        formatter.pad(str::from_utf8(&digits.to_vec()).expect("digits are ASCII"))
    }
}

impl fmt::Debug for State {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "State({self})")
    }
}
