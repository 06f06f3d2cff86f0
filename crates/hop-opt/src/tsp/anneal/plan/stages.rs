//! The division of a run's rounds among passes, levels and stretches.

/// The default rounds a city, for each city that the instance has. Larger instances need more.
const DEFAULT_ROUNDS_A_PAIR: u64 = 20;

/// The bounds on the default rounds a city. The lower one is meant to solve a few cities exactly,
/// and past the upper one tours improve only slowly.
const FEWEST_DEFAULT_ROUNDS_A_CITY: u64 = 250;
const MOST_DEFAULT_ROUNDS_A_CITY: u64 = 1000;

/// The default rounds stop growing at this many, so that a large instance is not a long wait.
const DEFAULT_ROUNDS_CAP: u64 = 4_000_000;

/// The default rounds a city that the cap never takes away. It is above [`ROUNDS_TO_GROW`].
const GUARANTEED_ROUNDS_A_CITY: u64 = 10;

/// Each level has this many times the cities of the one before, which halves the edges in a plane.
const GROWTH: usize = 4;

/// The most cities in the first level. So few are soon untangled from a random order.
const LARGEST_FIRST_LEVEL: usize = 40;

/// The rounds for a city of a coarse level, as a share of those for a city of the last level. A
/// coarse tour fixes only the outline.
const COARSE_EFFORT: f64 = 0.5;

/// Each pass has this many times the rounds of the one before, so the early ones cost about 5%.
const PASS_RATIO: f64 = 20.0;

/// The fewest rounds a city for which an early pass gives a tour worth falling back on.
const FEWEST_ROUNDS_FOR_A_PASS: f64 = 15.0;

/// A smaller instance is given early passes as if it had this many cities. Any shorter pass would
/// be over before anyone could interrupt it.
const FEWEST_CITIES_FOR_A_PASS: usize = 100;

/// A level of more cities than this is huge: it is far larger than a processor's cache, and its
/// changes are often too long to make.
const HUGE: usize = 150_000;

/// The most cities in a stretch of a huge level. Their points, neighbours and tour take about 2 MB.
const STRETCH: usize = 20_000;

/// The rounds a city that a huge instance needs for growth to beat a start from a curve.
const ROUNDS_TO_GROW: f64 = 6.0;

/// The rounds a city that a huge level needs to be annealed whole. Stretches are quicker, but
/// cannot exchange cities with each other.
const ROUNDS_FOR_THE_WHOLE: f64 = 30.0;

/// The rounds of a run that is given no budget.
pub fn default_rounds(cities: usize) -> u64 {
    let cities = cities as u64;
    let for_each_city = (DEFAULT_ROUNDS_A_PAIR * cities)
        .clamp(FEWEST_DEFAULT_ROUNDS_A_CITY, MOST_DEFAULT_ROUNDS_A_CITY);
    (for_each_city * cities).min(DEFAULT_ROUNDS_CAP).max(GUARANTEED_ROUNDS_A_CITY * cities)
}

/// All that a plan depends on.
#[derive(Debug, Clone, Copy)]
pub struct Task {
    pub cities: usize,
    /// Whether the cities are points, rather than the rows of a matrix.
    pub has_positions: bool,
    /// Whether the caller gave a tour to start from.
    pub has_start: bool,
    /// The rounds that the run has, or expects to make in its time.
    pub rounds: f64,
}

/// How a run lists the cities. Each level is the beginning of that list.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Start {
    /// As the caller's tour does. There is one level.
    Given,
    /// Along a space-filling curve. There is one level.
    Curve,
    /// At random, so that each level is an even sample.
    Samples,
    /// The same, with the cities that each level adds sorted along the curve, so that near cities
    /// are near in memory.
    SortedSamples,
}

/// How one run spends its budget.
#[derive(Debug, Clone, PartialEq)]
pub struct Plan {
    pub start: Start,
    /// The cities in each level, from coarse to fine.
    pub levels: Vec<usize>,
    /// From the shortest to the longest. A tour is poor while it is hot, so an interrupted run
    /// falls back on that of an earlier pass.
    pub passes: Vec<Pass>,
}

/// One way through all the levels, from a fresh start.
#[derive(Debug, Clone, PartialEq)]
pub struct Pass {
    /// The number of its random stream. The longest pass has stream 0, however many come before it.
    pub stream: usize,
    /// One for each level.
    pub stages: Vec<Stage>,
}

/// The work on one level in one pass.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Stage {
    /// Its share of the run's budget.
    pub share: f64,
    /// The stretches in which the level is annealed, or none if it is annealed whole.
    pub stretches: Option<usize>,
}

impl Plan {
    pub fn new(task: Task) -> Self {
        let start = task.start();
        let levels = match start {
            Start::Given | Start::Curve => vec![task.cities],
            Start::Samples | Start::SortedSamples => task.growing_levels(),
        };
        let weights = task.pass_weights();
        let total_effort: f64 = levels.iter().map(|&level| task.effort(level)).sum();
        let total = weights.iter().sum::<f64>() * total_effort;

        let mut passes = Vec::new();
        for (stream, weight) in weights.iter().enumerate().rev() {
            let stage = |&level: &usize| Stage {
                share: weight * task.effort(level) / total,
                stretches: task.stretches(level),
            };
            passes.push(Pass { stream, stages: levels.iter().map(stage).collect() });
        }
        Self { start, levels, passes }
    }
}

impl Task {
    fn affords(self, rounds_a_city: f64) -> bool {
        self.rounds >= rounds_a_city * self.cities as f64
    }

    fn start(self) -> Start {
        if self.has_start {
            Start::Given
        } else if self.cities <= HUGE || !self.has_positions {
            Start::Samples
        } else if self.affords(ROUNDS_TO_GROW) {
            Start::SortedSamples
        } else {
            Start::Curve
        }
    }

    fn growing_levels(self) -> Vec<usize> {
        let mut levels = vec![self.cities];
        while levels[0] > LARGEST_FIRST_LEVEL {
            levels.insert(0, levels[0] / GROWTH);
        }
        levels
    }

    /// Each pass's rounds as a share of the longest's, from the longest down.
    fn pass_weights(self) -> Vec<f64> {
        let fewest = FEWEST_ROUNDS_FOR_A_PASS * self.cities.max(FEWEST_CITIES_FOR_A_PASS) as f64;
        let mut weights = vec![1.0];
        let mut weight = 1.0 / PASS_RATIO;
        while weight * self.rounds >= fewest {
            weights.push(weight);
            weight /= PASS_RATIO;
        }
        weights
    }

    /// What a level of this many cities gets, in proportion to the others.
    fn effort(self, level: usize) -> f64 {
        if level == self.cities { level as f64 } else { COARSE_EFFORT * level as f64 }
    }

    fn stretches(self, level: usize) -> Option<usize> {
        (level > HUGE && !self.affords(ROUNDS_FOR_THE_WHOLE)).then(|| level.div_ceil(STRETCH))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn task(cities: usize, rounds_a_city: f64) -> Task {
        let rounds = rounds_a_city * cities as f64;
        Task { cities, has_positions: true, has_start: false, rounds }
    }

    fn share(pass: &Pass) -> f64 {
        pass.stages.iter().map(|stage| stage.share).sum()
    }

    #[test]
    fn every_plan_spends_the_whole_budget_and_ends_with_all_the_cities() {
        for cities in [1, 3, 40, 41, 1000, 150_001, 10_000_000] {
            for rounds_a_city in [0.0, 1.0, 10.0, 1000.0, 1e19] {
                let plan = Plan::new(task(cities, rounds_a_city));
                let total: f64 = plan.passes.iter().map(share).sum();
                assert!((total - 1.0).abs() < 1e-12, "{plan:?}");
                assert_eq!(plan.levels.last(), Some(&cities));
                assert!(plan.passes.iter().all(|pass| pass.stages.len() == plan.levels.len()));
            }
        }
    }

    #[test]
    fn levels_grow_fourfold_and_coarse_cities_get_half_the_rounds() {
        let plan = Plan::new(task(1000, 100.0));
        assert_eq!(plan.levels, [15, 62, 250, 1000]);
        let shares: Vec<f64> = plan.passes[0].stages.iter().map(|stage| stage.share).collect();
        assert_eq!(shares, [7.5, 31.0, 125.0, 1000.0].map(|effort| effort / 1163.5));
    }

    #[test]
    fn a_long_run_makes_short_passes_first() {
        assert_eq!(Plan::new(task(1000, 299.0)).passes.len(), 1);
        assert_eq!(Plan::new(task(1000, 300.0)).passes.len(), 2);

        let passes = Plan::new(task(1000, 10_000.0)).passes;
        assert_eq!(passes.len(), 3);
        for (pass, expected) in passes.iter().zip([1.0, 20.0, 400.0]) {
            assert!((share(pass) - expected / 421.0).abs() < 1e-12);
        }
        assert_eq!(passes[2].stream, 0);
    }

    #[test]
    fn a_given_start_is_annealed_as_it_is() {
        let plan = Plan::new(Task { has_start: true, ..task(1_000_000, 1.0) });
        assert_eq!(plan.start, Start::Given);
        assert_eq!(plan.levels, [1_000_000]);
    }

    #[test]
    fn only_a_huge_instance_of_points_with_few_rounds_starts_from_the_curve() {
        assert_eq!(Plan::new(task(150_000, 1.0)).start, Start::Samples);
        assert_eq!(Plan::new(task(150_001, 5.9)).start, Start::Curve);
        assert_eq!(Plan::new(task(150_001, 6.0)).start, Start::SortedSamples);
        let matrix = Task { has_positions: false, ..task(150_001, 1.0) };
        assert_eq!(Plan::new(matrix).start, Start::Samples);
    }

    #[test]
    fn huge_levels_are_annealed_in_stretches_unless_rounds_are_plenty() {
        let stretches = |rounds_a_city| -> Vec<Option<usize>> {
            let plan = Plan::new(task(1_000_000, rounds_a_city));
            plan.passes[0].stages.iter().rev().take(3).map(|stage| stage.stretches).collect()
        };
        assert_eq!(stretches(29.0), [Some(50), Some(13), None]);
        assert_eq!(stretches(30.0), [None; 3]);
    }

    #[test]
    fn the_default_rounds_follow_the_size_and_always_allow_growth() {
        let rounds = [10, 30, 1000, 100_000, 1_000_000].map(default_rounds);
        assert_eq!(rounds, [2500, 18_000, 1_000_000, 4_000_000, 10_000_000]);
        let cities = crate::tsp::MAX_CITIES;
        let largest = Task { rounds: default_rounds(cities) as f64, ..task(cities, 0.0) };
        assert_eq!(Plan::new(largest).start, Start::SortedSamples);
    }
}
