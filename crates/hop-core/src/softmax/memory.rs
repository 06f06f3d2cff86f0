//! Real patterns, and the update that moves a state towards them.

use std::borrow::Cow;
use std::sync::{Arc, OnceLock};

use fearless_simd::Level;
use ndarray::{ArcArray2, Array1, Array2, ArrayView1, ArrayView2, Axis};

use super::batch;
use super::extremes::Extremes;
use super::rough::RoughPatterns;
use super::scoring::{Separation, Similarity};
use super::screen::Screen;
use super::spacing::least_distance;
use super::update::{Share, SoftmaxUpdate, Updater};
use crate::check;
use crate::error::{Error, Result};
use crate::kernels::{products, squared_distance};
use crate::random::Random;

/// The default β gives a pattern at the least distance the weight `exp(-SEPARATION)`. At nine
/// tenths of that distance the weight is still negligible, so a stored pattern is a fixed point.
const SEPARATION: f64 = 50.0;

/// Memory for real vectors: a state `x` moves to `Ξᵀ separation(β · similarity(Ξ, x))`.
///
/// By default that is the softmax of `-β/2` times the squared distances. A state marks an unknown
/// entry with NaN. A clone shares the patterns, so it is cheap to try other constants.
///
/// ```
/// use hop_core::SoftmaxMemory;
/// use ndarray::array;
///
/// let memory = SoftmaxMemory::new(array![[0.1, 0.2, 0.3], [0.9, 0.9, 0.8]])?;
/// let (next, _energy) = memory.update(array![0.15, f32::NAN, f32::NAN].view())?;
/// assert_eq!(next, array![0.1, 0.2, 0.3]);
/// # Ok::<(), hop_core::Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct SoftmaxMemory {
    /// One pattern a row, stored row by row.
    patterns: ArcArray2<f32>,
    similarity: Similarity,
    separation: Separation,
    beta: f64,
    /// About the least distance between two different patterns.
    spacing: f64,
    /// The length of the longest pattern, if the similarity is the dot product.
    longest: f64,
    smallest_value: f32,
    largest_value: f32,
    layouts: Arc<Layouts>,
}

/// The patterns as batches take them, for one similarity. Each costs as much as several updates.
#[derive(Debug, Default)]
struct Layouts {
    /// It is set once the memory is prepared for batches. Only Euclidean distance has a screen.
    screen: OnceLock<Option<Screen>>,
    rough: OnceLock<Option<RoughPatterns>>,
}

/// The β at which a pattern gives no weight to another at this distance.
fn separating_beta(similarity: Similarity, distance: f64) -> f64 {
    match similarity {
        Similarity::Manhattan => SEPARATION / distance,
        _ => 2.0 * SEPARATION / distance.powi(2),
    }
}

impl SoftmaxMemory {
    /// Stores one pattern a row, with a β at which every pattern is a fixed point.
    ///
    /// # Errors
    /// [`Error::Empty`] or [`Error::NotFinite`].
    pub fn new(mut patterns: Array2<f32>) -> Result<Self> {
        check::at_least_one("pattern, with at least one entry", patterns.len())?;
        if !patterns.is_standard_layout() {
            patterns = patterns.as_standard_layout().into_owned();
        }
        let entries = patterns.as_slice().expect("the patterns are stored row by row");
        let Extremes { smallest_value, largest_value } = Extremes::of(entries)?;
        // If all patterns are equal, any β will do.
        let spacing = least_distance(patterns.view()).unwrap_or(1.0);
        Ok(Self {
            patterns: patterns.into(),
            similarity: Similarity::Euclidean,
            separation: Separation::Softmax,
            beta: separating_beta(Similarity::Euclidean, spacing),
            spacing,
            longest: 0.0,
            smallest_value,
            largest_value,
            layouts: Arc::default(),
        })
    }

    /// Sets the similarity, and a β at which only the most similar pattern carries weight.
    ///
    /// ```
    /// use hop_core::{Similarity, SoftmaxMemory};
    /// use ndarray::array;
    ///
    /// let memory = SoftmaxMemory::new(array![[1.0, 0.0], [5.0, 5.0]])?;
    /// let faint = array![0.5, 0.5];
    /// assert_eq!(memory.update(faint.view())?.0, array![1.0, 0.0]);
    /// assert_eq!(memory.with_similarity(Similarity::Cosine).update(faint.view())?.0, array![5.0, 5.0]);
    /// # Ok::<(), hop_core::Error>(())
    /// ```
    pub fn with_similarity(mut self, similarity: Similarity) -> Self {
        let length = |pattern: ArrayView1<'_, f32>| {
            let pattern = pattern.to_slice().expect("the patterns are stored row by row");
            products(Level::new(), pattern, pattern).state.sqrt()
        };
        let mut spacing = self.spacing;
        match similarity {
            Similarity::Euclidean | Similarity::Manhattan => {}
            Similarity::Dot => {
                self.longest = self.patterns.outer_iter().map(length).fold(0.0, f64::max);
            }
            // The cosine is 1 less half the squared distance between unit vectors.
            Similarity::Cosine => {
                let mut directions = self.patterns.to_owned();
                for mut direction in directions.outer_iter_mut() {
                    let length = length(direction.view()).max(f64::MIN_POSITIVE);
                    direction.mapv_inplace(|entry| (f64::from(entry) / length) as f32);
                }
                spacing = least_distance(directions.view()).unwrap_or(1.0);
            }
        }
        if similarity != self.similarity {
            self.layouts = Arc::default();
        }
        Self { similarity, beta: separating_beta(similarity, spacing), ..self }
    }

    /// Sets how similarities become weights.
    pub fn with_separation(self, separation: Separation) -> Self {
        Self { separation, ..self }
    }

    /// A memory with these constants and only some of the patterns.
    ///
    /// # Errors
    /// [`Error::Empty`] if there are none. An index past the last pattern panics.
    pub fn select(&self, patterns: &[usize]) -> Result<Self> {
        let part = Self::new(self.patterns.select(Axis(0), patterns))?;
        part.with_similarity(self.similarity).with_separation(self.separation).with_beta(self.beta)
    }

    /// Sets the inverse temperature. At a low β, near patterns merge into one attractor.
    ///
    /// # Errors
    /// [`Error::OutOfRange`] unless β is finite and above 0.
    pub fn with_beta(self, beta: f64) -> Result<Self> {
        check::positive("beta", beta)?;
        Ok(Self { beta, ..self })
    }

    /// The stored patterns.
    pub fn patterns(&self) -> ArrayView2<'_, f32> {
        self.patterns.view()
    }

    /// The inverse temperature.
    pub fn beta(&self) -> f64 {
        self.beta
    }

    /// How patterns are scored.
    pub fn similarity(&self) -> Similarity {
        self.similarity
    }

    /// How scores become weights.
    pub fn separation(&self) -> Separation {
        self.separation
    }

    /// Whether the constants prove that every pattern is a fixed point.
    pub fn separates(&self) -> bool {
        let is_sharp = self.beta >= separating_beta(self.similarity, self.spacing)
            || self.separation == Separation::Max;
        is_sharp && matches!(self.similarity, Similarity::Euclidean | Similarity::Manhattan)
    }

    /// The distance from a pattern beyond which no other carries weight for it.
    pub fn reach(&self) -> f64 {
        let window = self.updater().window();
        match self.similarity {
            Similarity::Euclidean => (2.0 * window).sqrt(),
            Similarity::Manhattan => window,
            Similarity::Dot | Similarity::Cosine => f64::INFINITY,
        }
    }

    /// The smallest and largest stored values.
    pub fn range(&self) -> (f32, f32) {
        (self.smallest_value, self.largest_value)
    }

    /// The squared distance from a state to each pattern, over the state's known entries.
    ///
    /// # Errors
    /// [`Error::Size`] for a state of another length, and
    /// [`Error::OutOfRange`] for an infinite entry.
    pub fn squared_distances(&self, state: ArrayView1<'_, f32>) -> Result<Array1<f64>> {
        let state = self.checked(state)?;
        let entries = self.patterns.as_slice().expect("the patterns are stored row by row");
        let distance = |pattern| squared_distance(Level::new(), pattern, &state);
        Ok(entries.chunks(state.len()).map(distance).collect())
    }

    /// The similarity of a state to the pattern with this index, over the state's known entries.
    ///
    /// # Errors
    /// [`Error::NoSuch`], and those of [`SoftmaxMemory::squared_distances`].
    pub fn similarity_to(&self, index: usize, state: ArrayView1<'_, f32>) -> Result<f64> {
        if index >= self.patterns.nrows() {
            return Err(Error::NoSuch { what: "pattern", index });
        }
        Ok(self.updater().similarity_of(index, &self.checked(state)?))
    }

    /// The next state, and the [energy](SoftmaxUpdate::energy) of the given one.
    ///
    /// # Errors
    /// Those of [`SoftmaxMemory::squared_distances`].
    pub fn update(&self, state: ArrayView1<'_, f32>) -> Result<(Array1<f32>, f64)> {
        let update = self.update_all(&[state])?.swap_remove(0);
        Ok((update.next, update.energy))
    }

    /// Makes later updates several times faster, for the time of a few and up to twice the
    /// patterns' memory. Their results stay the same, to the last digit or so of an `f32`. Call it
    /// before a batch, and not from inside a parallel loop.
    pub fn prepare_for_batches(&self) {
        if self.layouts.screen.get().is_none() {
            // It is built outside the lock, since waiting for one can deadlock a pool of threads.
            let is_euclidean = self.similarity == Similarity::Euclidean;
            let screen = is_euclidean.then(|| Screen::new(self.patterns())).flatten();
            self.layouts.screen.get_or_init(|| screen);
        }
    }

    /// The patterns for rough scores, if the memory is prepared for batches.
    fn rough(&self) -> Option<&RoughPatterns> {
        self.layouts.screen.get()?;
        let build = || RoughPatterns::new(self.patterns(), self.similarity);
        self.layouts.rough.get_or_init(build).as_ref()
    }

    /// Updates each of some states, on this thread. Each pattern is read once for all of them, after
    /// [`SoftmaxMemory::prepare_for_batches`].
    ///
    /// # Errors
    /// Those of [`SoftmaxMemory::squared_distances`].
    pub fn update_all(&self, states: &[ArrayView1<'_, f32>]) -> Result<Vec<SoftmaxUpdate>> {
        self.update_unless_crowded(states, |_| false)
    }

    /// [`SoftmaxMemory::update_all`] for the next states of some earlier updates. It saves a search
    /// for a few patterns where the earlier update needed them all.
    ///
    /// # Errors
    /// Those of [`SoftmaxMemory::squared_distances`].
    pub fn update_successors(&self, earlier: &[&SoftmaxUpdate]) -> Result<Vec<SoftmaxUpdate>> {
        let states: Vec<_> = earlier.iter().map(|update| update.next.view()).collect();
        self.update_unless_crowded(&states, |index| earlier[index].around.is_none())
    }

    /// Tries the screen first, but for the states that are known to be near many patterns.
    fn update_unless_crowded(
        &self,
        states: &[ArrayView1<'_, f32>],
        is_crowded: impl Fn(usize) -> bool,
    ) -> Result<Vec<SoftmaxUpdate>> {
        let states = states.iter().map(|&state| self.checked(state)).collect::<Result<Vec<_>>>()?;
        let pick = |indices: &[usize]| -> Vec<&[f32]> {
            indices.iter().map(|&index| states[index].as_ref()).collect()
        };
        let updater = self.updater();
        let mut updates = vec![None; states.len()];
        if let Some(Some(screen)) = self.layouts.screen.get() {
            let screened: Vec<usize> =
                (0..states.len()).filter(|&index| !is_crowded(index)).collect();
            let lists = screen.shortlists(&pick(&screened), 2.0 * updater.window());
            for (index, list) in screened.into_iter().zip(lists) {
                updates[index] = list.map(|list| updater.update(&states[index], Some(list)));
            }
        }
        let waiting: Vec<usize> =
            (0..states.len()).filter(|&index| updates[index].is_none()).collect();
        if !waiting.is_empty() {
            let rest = match self.rough() {
                Some(rough) => batch::update_all(updater, rough, &pick(&waiting)),
                None => pick(&waiting).iter().map(|state| updater.update(state, None)).collect(),
            };
            for (index, update) in waiting.into_iter().zip(rest) {
                updates[index] = Some(update);
            }
        }
        Ok(updates.into_iter().flatten().collect())
    }

    /// For each state, the `count` most similar patterns, best first, with their weights.
    ///
    /// # Errors
    /// [`Error::Empty`] if the count is 0, and those of [`SoftmaxMemory::squared_distances`].
    pub fn rank_all(
        &self,
        states: &[ArrayView1<'_, f32>],
        count: usize,
    ) -> Result<Vec<Vec<Share>>> {
        check::at_least_one("pattern to list", count)?;
        let updates = self.update_all(states)?;
        let states = states.iter().map(|&state| self.checked(state)).collect::<Result<Vec<_>>>()?;
        let states: Vec<&[f32]> = states.iter().map(AsRef::as_ref).collect();
        let updater = self.updater();
        let rank_exactly =
            |state: &&[f32]| updater.ranked(state, (0..self.patterns.nrows()).collect(), count);
        let mut rankings = match self.rough() {
            Some(rough) => batch::rank_all(updater, rough, &states, count),
            None => states.iter().map(rank_exactly).collect(),
        };
        for (ranking, update) in rankings.iter_mut().zip(updates) {
            for share in ranking {
                share.weight = update.weighing.weight(share.pattern, share.similarity);
            }
        }
        Ok(rankings)
    }

    /// Updates a state from the few patterns that an `earlier` update of this memory found, if it is
    /// certain that no other carries weight. The result is that of [`SoftmaxMemory::update_all`].
    pub fn update_nearby(
        &self,
        state: ArrayView1<'_, f32>,
        earlier: &SoftmaxUpdate,
    ) -> Option<SoftmaxUpdate> {
        let state = state.to_slice().filter(|state| state.len() == self.patterns.ncols())?;
        let around = earlier.around.as_ref()?;
        let is_finite = state.iter().fold(true, |all, entry| all & entry.is_finite());
        is_finite.then(|| self.updater().update_nearby(state, around)).flatten()
    }

    fn updater(&self) -> Updater<'_> {
        let Self { similarity, separation, beta, longest, .. } = *self;
        let patterns = self.patterns();
        Updater { patterns, similarity, separation, beta, longest, level: Level::new() }
    }

    fn checked<'a>(&self, state: ArrayView1<'a, f32>) -> Result<Cow<'a, [f32]>> {
        check::size("entries in the state", self.patterns.ncols(), state.len())?;
        let state = state.to_slice().map_or_else(|| state.to_vec().into(), Cow::Borrowed);
        // A pass with no early exit is several times faster, since it runs in vectors.
        if state.iter().fold(false, |any, entry| any | entry.is_infinite()) {
            let what = "a state's entries".into();
            return Err(Error::OutOfRange { what, range: "finite", found: f64::INFINITY });
        }
        Ok(state)
    }

    /// Adds normal noise with this standard deviation to each known entry.
    ///
    /// # Errors
    /// [`Error::OutOfRange`] unless the deviation is finite, and 0 or more.
    pub fn with_gaussian_noise(
        cue: Array1<f32>,
        deviation: f64,
        random: &mut Random,
    ) -> Result<Array1<f32>> {
        check::non_negative("the deviation of Gaussian noise", deviation)?;
        Ok(cue.mapv_into(|entry| entry + (deviation * random.normal()) as f32))
    }

    /// Redraws exactly `round(share · K)` of the K known entries, uniformly over the stored range.
    ///
    /// # Errors
    /// [`Error::OutOfRange`] unless the share is from 0 to 1.
    pub fn with_noise(
        &self,
        mut cue: Array1<f32>,
        share: f64,
        random: &mut Random,
    ) -> Result<Array1<f32>> {
        check::fraction("noise", share)?;
        let known: Vec<usize> = (0..cue.len()).filter(|&index| !cue[index].is_nan()).collect();
        let smallest = f64::from(self.smallest_value);
        let width = f64::from(self.largest_value) - smallest;
        for pick in random.choose(share, known.len()) {
            cue[known[pick]] = (smallest + width * random.unit()) as f32;
        }
        Ok(cue)
    }
}
