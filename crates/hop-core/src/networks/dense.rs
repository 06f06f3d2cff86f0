//! Dense associative memory, whose energy is a soft maximum of the overlaps.

use std::cmp::Ordering;
use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::state::{bit, set_bits};
use crate::{Network, Patterns, Result, Signs, Spins, State, check};

/// Terms that together are below this share of a sum cannot change it in `f64`.
const NEGLIGIBLE: f64 = 1e-17;

/// Two sums this close, relative to their size, are a tie.
const TIE_TOLERANCE: f64 = 1e-12;

/// The function `F` in the energy `-Σ_μ F(ξ_μ·s)`.
///
/// Energies are reported as `-F⁻¹(Σ F)`, which orders states alike and cannot overflow.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Interaction {
    /// `F(z) = exp(βz)`, for β up to 100.
    Exponential {
        /// The sharpness β.
        beta: f64,
    },
    /// `F(z) = max(z, 0)ⁿ`, for n from 2 to 256.
    Power {
        /// The degree n.
        degree: u16,
    },
}

impl Interaction {
    /// β = 3, which keeps apart patterns that differ in one bit.
    pub const DEFAULT: Self = Self::Exponential { beta: 3.0 };

    fn check(self) -> Result<()> {
        match self {
            Self::Exponential { beta } => {
                check::that(beta > 0.0 && beta <= 100.0, "beta must be above 0 and at most 100")
            }
            Self::Power { degree } => {
                check::that((2..=256).contains(&degree), "the degree must be from 2 to 256")
            }
        }
    }

    /// `F(z) / F(top)`.
    fn ratio(self, z: i32, top: i32) -> f64 {
        match self {
            Self::Exponential { beta } => (beta * f64::from(z - top)).exp(),
            Self::Power { .. } if z <= 0 => 0.0,
            Self::Power { degree } => (f64::from(z) / f64::from(top)).powi(degree.into()),
        }
    }

    /// The `z` whose ratio to `top` is `ratio`.
    fn inverse(self, ratio: f64, top: i32) -> f64 {
        match self {
            Self::Exponential { beta } => f64::from(top) + ratio.ln() / beta,
            Self::Power { degree } => f64::from(top.max(0)) * ratio.powf(1.0 / f64::from(degree)),
        }
    }
}

/// The memory of Krotov and Hopfield, and of Demircigil et al.: each neuron takes its lower-energy value.
///
/// Its field is half the energy that a neuron saves by being high rather than low. At zero
/// temperature it never steps from one stored pattern to another one known bit away, so that both are stable.
#[derive(Debug, Clone)]
pub struct Dense {
    patterns: Patterns,
    interaction: Interaction,
    /// The ratio to the largest term below which all patterns together are negligible.
    cutoff: f64,
    /// For the exponential, the term at each distance below the top that can matter.
    falloff: Vec<f64>,
}

/// The patterns near enough to matter, and a bound on all the others.
#[derive(Debug, Clone)]
pub struct DenseCache {
    near: Vec<Near>,
    /// No pattern outside `near` has a larger overlap.
    far: i32,
    /// The largest overlap that one change can reach; terms are relative to it.
    top: i32,
    known: i32,
}

#[derive(Debug, Clone)]
struct Near {
    pattern: usize,
    overlap: i32,
    /// The pattern's term at overlaps from 2 below to 2 above the present one.
    terms: [f64; 5],
}

impl DenseCache {
    /// Whether the known neurons match one pattern, and miss this one by a bit.
    ///
    /// Two such neighbours cannot both be strict minima: any third pattern would tip one into the other.
    fn is_stored_neighbour(&self, near: &Near) -> bool {
        self.top - 2 == self.known && near.overlap == self.known - 2
    }
}

fn is_tie(a: f64, b: f64) -> bool {
    (a - b).abs() <= TIE_TOLERANCE * b
}

impl Dense {
    /// Stores the patterns.
    pub fn new(patterns: Patterns, interaction: Interaction) -> Result<Self> {
        interaction.check()?;
        let mut dense = Self {
            cutoff: NEGLIGIBLE / patterns.count() as f64,
            patterns,
            interaction,
            falloff: Vec::new(),
        };
        if let Interaction::Exponential { .. } = interaction {
            dense.falloff = (0..(5 - dense.floor(0)).min(1 << 12))
                .map(|gap| interaction.ratio(-gap, 0))
                .collect();
        }
        Ok(dense)
    }

    /// The stored patterns.
    pub fn patterns(&self) -> &Patterns {
        &self.patterns
    }

    /// The overlap below which a pattern has no say in any field.
    fn floor(&self, best: i32) -> i32 {
        (self.interaction.inverse(self.cutoff, best - 2) as i32).max(-(1 << 30)) - 3
    }

    /// The overlap from which patterns are tracked. The slack makes full recounts rare.
    fn tracked_from(&self, best: i32) -> i32 {
        (self.floor(best) - 8 - (self.neurons() as i32).isqrt()).min(best)
    }

    fn refresh_terms(&self, cache: &mut DenseCache, best: i32) {
        cache.top = best + 2;
        let floor = self.floor(best);
        for near in &mut cache.near {
            near.terms = match near.overlap {
                overlap if overlap < floor => [0.0; 5],
                overlap => std::array::from_fn(|step| {
                    let z = overlap + step as i32 - 2;
                    self.falloff
                        .get((best + 2 - z) as usize)
                        .copied()
                        .unwrap_or_else(|| self.interaction.ratio(z, best + 2))
                }),
            };
        }
    }

    /// The sums of terms with the neuron low and with it high, equal if they tie; and whether
    /// flipping it leads to a stored neighbour.
    fn sums(&self, cache: &DenseCache, spins: &Spins, neuron: usize) -> (f64, f64, bool) {
        let spin = spins.get(neuron);
        let (mut low, mut high, mut held) = (0.0, 0.0, false);
        for near in &cache.near {
            let sign = 2 * i8::from(bit(self.patterns.row(near.pattern), neuron)) - 1;
            held |= spin == -sign && cache.is_stored_neighbour(near);
            low += near.terms[(2 + sign * (-1 - spin)) as usize];
            high += near.terms[(2 + sign * (1 - spin)) as usize];
        }
        (low, if is_tie(low, high) { low } else { high }, held)
    }

    /// Whether a stored pattern is stable, if its nearest neighbours alone settle that.
    pub(crate) fn holds(&self, pattern: &State) -> Result<bool> {
        self.is_clearly_stable(pattern).map_or_else(|| self.is_stable(pattern), Ok)
    }

    fn is_clearly_stable(&self, pattern: &State) -> Option<bool> {
        let (spins, best) = (pattern.clone().into(), pattern.len() as i32);
        let slack = self.interaction.ratio(best, best + 2) / 8.0;
        let from =
            self.interaction.inverse(slack / self.patterns.count() as f64, best + 2).max(-1e9)
                as i32
                - 2;
        let (kept, flipped) = self.sums_by_differences(
            &self.track(&self.patterns.dots_unchecked(&spins), &spins, from),
            pattern,
            0..pattern.len(),
        );
        let most = flipped.into_iter().fold(0.0, f64::max);
        ((most - kept).abs() > slack).then_some(most < kept)
    }

    /// A cache of the patterns whose overlap is at least `from`.
    fn track(&self, overlaps: &[i32], spins: &Spins, from: i32) -> DenseCache {
        let mut near = Vec::new();
        for (first, some) in (0..).step_by(32).zip(overlaps.chunks(32)) {
            // Few patterns are near, and a test with no early exit takes a vector at a time.
            if some.iter().fold(false, |any, &overlap| any | (overlap >= from)) {
                let some = (first..).zip(some).filter(|&(_, &overlap)| overlap >= from);
                near.extend(some.map(|(pattern, &overlap)| Near {
                    pattern,
                    overlap,
                    terms: [0.0; 5],
                }));
            }
        }
        let best = near.iter().map(|near| near.overlap).max().unwrap_or(0);
        let far = if near.len() < overlaps.len() { from - 1 } else { i32::MIN };
        let mut cache = DenseCache { near, far, top: 0, known: spins.known().count_ones() as i32 };
        self.refresh_terms(&mut cache, best);
        cache
    }

    /// The sum of terms for a complete state, and with each neuron of a range flipped (-∞ for a
    /// step to a stored neighbour). The cost follows the few bits in which near patterns differ.
    fn sums_by_differences(
        &self,
        cache: &DenseCache,
        state: &State,
        range: Range<usize>,
    ) -> (f64, Vec<f64>) {
        let [kept, left] =
            [2, 0].map(|step| cache.near.iter().map(|near| near.terms[step]).sum::<f64>());
        let (first, last) = (range.start / 64, range.end.div_ceil(64));
        let mut flipped = vec![left; 64 * (last - first)];
        for near in cache.near.iter().filter(|near| near.terms[4] > 0.0) {
            let gain = if cache.is_stored_neighbour(near) {
                f64::NEG_INFINITY
            } else {
                near.terms[4] - near.terms[0]
            };
            let words = self.patterns.row(near.pattern)[first..last]
                .iter()
                .zip(&state.words()[first..last]);
            for ((pattern, state), flipped) in words.zip(flipped.chunks_exact_mut(64)) {
                set_bits(pattern ^ state).for_each(|place| flipped[place] += gain);
            }
        }
        (kept, flipped[range.start % 64..][..range.len()].to_vec())
    }

    fn survey_differences(&self, cache: &DenseCache, state: &State, range: Range<usize>) -> Signs {
        let (kept, flipped) = self.sums_by_differences(cache, state, range.clone());
        let sign = |(neuron, flipped): (usize, f64)| match flipped {
            flipped if is_tie(flipped, kept) => Ordering::Equal,
            flipped if state.get(neuron) => kept.total_cmp(&flipped),
            flipped => flipped.total_cmp(&kept),
        };
        Signs::from_orderings(&range.zip(flipped).map(sign).collect::<Vec<_>>())
    }
}

impl Network for Dense {
    type Cache = DenseCache;

    fn neurons(&self) -> usize {
        self.patterns.neurons()
    }

    fn cache(&self, spins: &Spins) -> DenseCache {
        let overlaps = self.patterns.dots_unchecked(spins);
        self.track(&overlaps, spins, self.tracked_from(overlaps.iter().copied().max().unwrap_or(0)))
    }

    fn field(&self, cache: &DenseCache, spins: &Spins, neuron: usize) -> f64 {
        let (low, high, _) = self.sums(cache, spins, neuron);
        (self.interaction.inverse(high, cache.top) - self.interaction.inverse(low, cache.top)) / 2.0
    }

    fn sign(&self, cache: &DenseCache, spins: &Spins, neuron: usize) -> Ordering {
        let (low, high, held) = self.sums(cache, spins, neuron);
        if held { spins.get(neuron).cmp(&0) } else { high.total_cmp(&low) }
    }

    fn shift(&self, cache: &mut DenseCache, spins: &Spins, neuron: usize, old: i8) {
        let change = i32::from(spins.get(neuron) - old);
        cache.known += i32::from(old == 0);
        let mut best = i32::MIN;
        for near in &mut cache.near {
            near.overlap +=
                if bit(self.patterns.row(near.pattern), neuron) { change } else { -change };
            best = best.max(near.overlap);
        }
        if cache.far > i32::MIN {
            cache.far += change.abs();
        }
        if cache.far >= self.floor(best) {
            *cache = self.cache(spins);
            return;
        }
        let from = self.tracked_from(best);
        for dropped in cache.near.extract_if(.., |near| near.overlap < from) {
            cache.far = cache.far.max(dropped.overlap);
        }
        self.refresh_terms(cache, best);
    }

    fn energy(&self, cache: &DenseCache, _: &Spins) -> f64 {
        0.0 - self.interaction.inverse(cache.near.iter().map(|near| near.terms[2]).sum(), cache.top)
    }

    fn survey(&self, cache: &mut DenseCache, spins: &Spins, range: Range<usize>) -> Option<Signs> {
        let [only] = cache.near.as_slice() else {
            return (cache.known as usize == self.neurons())
                .then(|| self.survey_differences(cache, spins.state(), range));
        };
        // With one pattern in reach, every field points at it.
        if only.terms[0] >= only.terms[2] * (1.0 - 2.0 * TIE_TOLERANCE) || only.terms[1] == 0.0 {
            return None;
        }
        let words =
            self.patterns.row(only.pattern)[range.start / 64..range.end.div_ceil(64)].to_vec();
        let offset = range.start % 64;
        let above =
            State::from_words(words, offset + range.len()).slice(offset..offset + range.len());
        Some(Signs { below: above.inverse(), above })
    }

    fn rebuild_cost(&self) -> usize {
        self.patterns.count() * self.neurons() / 20_000
    }
}
