//! Bit-packed states, and the two ways of writing them as numbers.

use std::fmt;
use std::ops::Range;
use std::str::FromStr;

use ndarray::{Array1, ArrayView1};
use serde::{Deserialize, Serialize};

use crate::{Error, Random, Result, check};

/// The numbers that stand for a low and a high neuron.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Coding {
    /// 0 and 1.
    Binary,
    /// -1 and +1.
    #[default]
    Bipolar,
}

impl Coding {
    /// The number for a high or a low neuron.
    pub fn value(self, high: bool) -> i8 {
        self.level(if high { 1 } else { -1 })
    }

    /// What a spin (-1, +1, or 0 for unknown) contributes to a field.
    pub(crate) fn level(self, spin: i8) -> i8 {
        match self {
            Self::Binary => spin.max(0),
            Self::Bipolar => spin,
        }
    }
}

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

    /// Neuron `i` is bit `i % 64` of word `i / 64`. Missing bits are low and spare ones dropped.
    pub fn from_words(mut words: Vec<u64>, len: usize) -> Self {
        words.resize(len.div_ceil(64), 0);
        if let Some(last) = words.last_mut() {
            *last &= u64::MAX >> (len.wrapping_neg() % 64);
        }
        Self { words, len }
    }

    /// High wherever `is_high` accepts the item.
    pub fn from_slice<T: Copy>(items: &[T], is_high: impl Fn(T) -> bool) -> Self {
        let pack = |chunk: &[T]| {
            let mut flags = [0; 64];
            flags.iter_mut().zip(chunk).for_each(|(flag, &item)| *flag = u8::from(is_high(item)));
            // The product moves the lowest bit of each of eight bytes into the top byte.
            let gather =
                |bytes| (u64::from_le_bytes(bytes).wrapping_mul(0x0102_0408_1020_4080) >> 56) as u8;
            u64::from_le_bytes(std::array::from_fn(|byte| gather(flags.as_chunks().0[byte])))
        };
        Self { words: items.chunks(64).map(pack).collect(), len: items.len() }
    }

    /// Reads values that are all in {0, 1} or all in {-1, 1}.
    pub fn from_array<T: Copy + Into<f64>>(values: ArrayView1<'_, T>) -> Result<Self> {
        let low =
            values.iter().map(|&value| value.into()).find(|&value| value == 0.0 || value == -1.0);
        let bit = |(index, &value): (usize, &T)| match value.into() {
            1.0 => Ok(true),
            value if Some(value) == low => Ok(false),
            value => Err(Error::Invalid(format!(
                "a state is all 0 and 1, or all -1 and 1, but index {index} holds {value}"
            ))),
        };
        values.iter().enumerate().map(bit).collect()
    }

    /// The neurons as numbers.
    pub fn to_array(&self, coding: Coding) -> Array1<i8> {
        self.iter().map(|high| coding.value(high)).collect()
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

    /// Every neuron flipped.
    pub fn inverse(&self) -> Self {
        Self::from_words(self.words.iter().map(|word| !word).collect(), self.len)
    }

    /// Combines two states 64 neurons at a time.
    #[doc(hidden)]
    pub fn zip_with(&self, other: &Self, combine: impl Fn(u64, u64) -> u64) -> Self {
        let words = self.words.iter().zip(&other.words).map(|(&a, &b)| combine(a, b));
        Self::from_words(words.collect(), self.len)
    }

    /// The number of neurons that differ from those of an equally long state.
    pub fn distance(&self, other: &Self) -> Result<usize> {
        check::size("neurons in the other state", self.len, other.len)?;
        Ok(self.zip_with(other, |a, b| a ^ b).count_ones())
    }

    /// The overlap `a·b / N` with an equally long state, from -1 to 1.
    pub fn overlap(&self, other: &Self) -> Result<f64> {
        Ok(1.0 - 2.0 * self.distance(other)? as f64 / self.len.max(1) as f64)
    }

    /// A copy of these neurons.
    pub fn slice(&self, range: Range<usize>) -> Self {
        let word = |index: usize| u128::from(self.words.get(index).copied().unwrap_or(0));
        let words = range
            .clone()
            .step_by(64)
            .map(|start| ((word(start / 64) | word(start / 64 + 1) << 64) >> (start % 64)) as u64);
        Self::from_words(words.collect(), range.len())
    }

    /// Overwrites the neurons from `start` on with `part`.
    #[doc(hidden)]
    pub fn splice(&mut self, start: usize, part: &Self) {
        assert!(start + part.len <= self.len, "no such neuron");
        let changes = self.slice(start..start + part.len).zip_with(part, |a, b| a ^ b);
        for (index, &word) in (start / 64..).zip(&changes.words) {
            let shifted = u128::from(word) << (start % 64);
            self.words[index] ^= shifted as u64;
            if shifted >> 64 != 0 {
                self.words[index + 1] ^= (shifted >> 64) as u64;
            }
        }
    }

    /// This state followed by `other`.
    pub fn join(&self, other: &Self) -> Self {
        let mut joined = Self::from_words(self.words.clone(), self.len + other.len);
        joined.splice(self.len, other);
        joined
    }
}

#[inline]
pub(crate) fn bit(words: &[u64], index: usize) -> bool {
    words[index / 64] >> (index % 64) & 1 == 1
}

#[inline]
pub(crate) fn set_bits(word: u64) -> impl Iterator<Item = usize> {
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
            _ => Err(Error::Invalid(format!("a state is written with 0 and 1, not {symbol:?}"))),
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
        formatter.pad(&self.iter().map(|high| if high { '1' } else { '0' }).collect::<String>())
    }
}

impl fmt::Debug for State {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "State({self})")
    }
}
