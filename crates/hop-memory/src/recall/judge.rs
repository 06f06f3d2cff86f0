//! Comparing the starts and ends of runs with patterns of bits.

use hop_core::{Interaction, Observer, Rule, Spins, State, Status};
use hop_dynamics::analysis::{Classification, Gauge, NEAR, Outcome};
use rayon::prelude::*;

use super::result::{Ranked, Recall};
use super::settings::RecallSettings;
use crate::error::Result;

/// What a result says about the stored patterns.
#[derive(Clone, Copy)]
pub(super) struct Judge<'a> {
    /// For whole states.
    pub(super) gauge: Gauge<'a>,
    /// For cues, which in a BAM are of one layer.
    pub(super) cue_gauge: Gauge<'a>,
    top: Option<usize>,
    interaction: Option<Interaction>,
}

impl<'a> Judge<'a> {
    pub(super) fn new(gauge: Gauge<'a>, rule: Rule, settings: &RecallSettings) -> Result<Self> {
        let gauge = gauge.with_near(settings.near.unwrap_or(NEAR))?;
        let interaction =
            if let Rule::Dense(interaction) = rule { Some(interaction) } else { None };
        Ok(Self { gauge, cue_gauge: gauge, top: settings.top, interaction })
    }

    pub(super) fn overlaps(&self, spins: &Spins) -> Vec<f64> {
        self.gauge.overlaps(spins).expect("a run is as long as its model's patterns")
    }

    /// Completes the result of a run from this start to this end.
    pub(super) fn judge(&self, result: Recall, start: &Spins, end: &State) -> Result<Recall> {
        self.complete(result, self.gauge.classify(end)?, start, end)
    }

    /// [`Judge::judge`] for all the runs of a batch.
    pub(super) fn judge_all(
        &self,
        mut results: Vec<Recall>,
        start_of: impl Fn(usize) -> Spins + Sync,
        ends: &[State],
        observer: Observer<'_>,
    ) -> Result<Vec<Recall>> {
        // Looking states up among the patterns pays only for several.
        if let [end] = ends {
            return Ok(vec![self.judge(results.swap_remove(0), &start_of(0), end)?]);
        }
        let classes = self.gauge.classify_batch(ends, &|_| observer(Status::new(1.0)))?;
        let complete =
            |(index, (result, class))| self.complete(result, class, &start_of(index), &ends[index]);
        results.into_par_iter().zip(classes).enumerate().map(complete).collect()
    }

    fn complete(
        &self,
        result: Recall,
        class: Classification,
        start: &Spins,
        end: &State,
    ) -> Result<Recall> {
        let mut result = result.classed(class);
        result.similarity = Some(self.cue_gauge.overlap(class.nearest, start));
        if class.outcome == Outcome::Mixture {
            result.parts = self.gauge.parts(end)?;
        }
        if let Some(count) = self.top {
            result.top = self.most_like(start, count)?;
        }
        Ok(result)
    }

    fn most_like(&self, start: &Spins, count: usize) -> Result<Vec<Ranked>> {
        let dots = self.cue_gauge.patterns().dots(start)?;
        let weights = self.interaction.map(|interaction| interaction.shares(&dots));
        let rank = |(pattern, similarity)| Ranked {
            pattern,
            similarity,
            weight: weights.as_ref().map(|weights| weights[pattern]),
        };
        let overlaps = self.cue_gauge.overlaps(start)?;
        let mut all: Vec<Ranked> = overlaps.into_iter().enumerate().map(rank).collect();
        let order = |a: &Ranked, b: &Ranked| {
            b.similarity.total_cmp(&a.similarity).then(a.pattern.cmp(&b.pattern))
        };
        if count < all.len() {
            all.select_nth_unstable_by(count, order);
            all = all[..count].to_vec();
        }
        all.sort_unstable_by(order);
        Ok(all)
    }
}
