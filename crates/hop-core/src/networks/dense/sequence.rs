//! A sequence under dense memory's interaction.

use std::ops::Range;
use std::sync::OnceLock;

use super::interaction::Interaction;
use super::network::Dense;
use crate::bank::PatternBank;
use crate::cue::Spins;
use crate::error::Result;
use crate::estimates::{Estimates, Signs};
use crate::network::{Cached, Network};
use crate::networks::ties::round_to_tie;
use crate::patterns::Patterns;
use crate::sieve::Match;
use crate::state::bit;

/// A field below this is a tie: some thousands of roundings of shares that sum to 1.
const TIE_TOLERANCE: f64 = 1e-12;

/// Estimates count shares in these parts of 1, whose sums an `f32` holds exactly.
const SHARE_STEPS: f64 = (1 << 22) as f64;

/// The sequence memory of Chaudhry et al.: `s ← sign(Σ_μ ξ^(μ+1) F(ξ^μ·s))`, in a ring.
///
/// A field is divided by `Σ F`, and so runs from -1 to 1. The energy is that of [`Dense`] memory,
/// which tells how near the state is to a frame. It does not fall as the sequence plays.
///
/// ```
/// use hop_core::{DenseSequence, Interaction, Network, Patterns, Spins, State};
///
/// let frames = Patterns::new(["1100".parse()?, "1110".parse()?, "0111".parse()?])?;
/// let film = DenseSequence::new(frames, Interaction::DEFAULT)?;
/// let spins = Spins::from("1110".parse::<State>()?);
/// let next = film.survey(&mut film.cache(&spins), &spins, 0..4).unwrap();
/// assert_eq!(next.above.to_string(), "0111");
/// # Ok::<(), hop_core::Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct DenseSequence {
    frames: Dense,
    successors: Patterns,
    /// The successors again, laid out when a state is first near many frames.
    bank: OnceLock<PatternBank>,
}

/// The frames that pull the state on to their successors.
#[derive(Debug, Clone)]
pub struct DenseSequenceCache {
    pulls: Vec<Pull>,
    energy: f64,
}

#[derive(Debug, Clone, Copy)]
struct Pull {
    frame: usize,
    /// Its share of `Σ F`.
    share: f64,
}

impl DenseSequence {
    /// Stores the frames, in order.
    ///
    /// # Errors
    /// As for [`Dense::new`].
    pub fn new(frames: Patterns, interaction: Interaction) -> Result<Self> {
        let successors = frames.successors();
        Ok(Self { frames: Dense::new(frames, interaction)?, successors, bank: OnceLock::new() })
    }

    fn cache_of(&self, matches: Vec<Match>) -> DenseSequenceCache {
        let terms = self.frames.terms();
        let best = matches.iter().map(|found| found.overlap).max();
        let best = best.expect("the nearest frame always matters");
        let matters_from = terms.matters_from(best);
        let mut pulls = Vec::with_capacity(matches.len());
        let mut total = 0.0;
        for found in matches.into_iter().filter(|found| found.overlap >= matters_from) {
            let term = terms.term(found.overlap, best);
            if term > 0.0 {
                pulls.push(Pull { frame: found.index, share: term });
                total += term;
            }
        }
        for pull in &mut pulls {
            pull.share /= total;
        }
        DenseSequenceCache { pulls, energy: terms.energy(total, best) }
    }

    /// The fields times [`SHARE_STEPS`], from shares that are rounded to whole steps.
    fn estimate_fields(&self, cache: &DenseSequenceCache, range: Range<usize>) -> Estimates {
        let mut steps = vec![0; self.successors.count()];
        for pull in &cache.pulls {
            steps[pull.frame] = (pull.share * SHARE_STEPS) as i32;
        }
        if self.bank.get().is_none() {
            // It is built outside the lock, since waiting for one can deadlock a pool of threads.
            let bank = PatternBank::new(self.successors.clone());
            self.bank.get_or_init(|| bank);
        }
        let mut estimates = Estimates::default();
        self.bank.wait().combine(&steps, range, &mut estimates);
        estimates.widen(cache.pulls.len() as f32);
        estimates
    }
}

impl Network for DenseSequence {
    type Cache = DenseSequenceCache;

    fn neurons(&self) -> usize {
        self.successors.neurons()
    }

    fn cache(&self, spins: &Spins) -> DenseSequenceCache {
        self.caches(&[spins]).swap_remove(0)
    }

    fn field(&self, cache: &DenseSequenceCache, _: &Spins, neuron: usize) -> f64 {
        let signed = |pull: &Pull| {
            if bit(self.successors.row(pull.frame), neuron) { pull.share } else { -pull.share }
        };
        round_to_tie(cache.pulls.iter().map(signed).sum(), TIE_TOLERANCE)
    }

    fn shift(&self, cache: &mut DenseSequenceCache, spins: &Spins, _: usize, _: i8) {
        *cache = self.cache(spins);
    }

    fn energy(&self, cache: &DenseSequenceCache, _: &Spins) -> f64 {
        cache.energy
    }

    /// A frame that outweighs all the others together decides every sign.
    fn survey(
        &self,
        cache: &mut DenseSequenceCache,
        spins: &Spins,
        range: Range<usize>,
    ) -> Option<Signs> {
        if let Some(pull) = cache.pulls.iter().find(|pull| pull.share > 0.5 + TIE_TOLERANCE) {
            let above = self.successors.get(pull.frame)?.slice(range);
            return Some(Signs { below: above.inverse(), above });
        }
        let mut signs = self.estimate_fields(cache, range.clone()).sure_signs(range.clone());
        signs.settle_doubts(|offset| self.sign(cache, spins, range.start + offset));
        Some(signs)
    }

    fn rebuild_cost(&self) -> usize {
        0
    }

    fn batch_size(&self) -> usize {
        self.frames.batch_size()
    }

    fn caches(&self, batch: &[&Spins]) -> Vec<DenseSequenceCache> {
        let groups = batch.chunks(self.batch_size());
        let matches = groups.flat_map(|group| self.frames.near_patterns(group));
        matches.map(|matches| self.cache_of(matches)).collect()
    }

    fn rebuild_batch(&self, batch: &mut [Cached<'_, DenseSequenceCache>]) {
        let states: Vec<&Spins> = batch.iter().map(|run| run.spins).collect();
        for (run, cache) in batch.iter_mut().zip(self.caches(&states)) {
            *run.cache = cache;
        }
    }
}
