//! The points of a sweep, checked before any of them runs.

use std::collections::HashSet;

use hop_core::{Alterations, Budget, Interaction, Rule, Separation, check};
use hop_dynamics::analysis::capacity::Cell;
use serde::Serialize;

use super::row::{Row, Theory};
use super::settings::Sweep;
use super::variable::Variable;
use crate::dynamics::Dynamics;
use crate::error::{Circumstance, Error, Result};
use crate::storage::Storage;
use crate::store::StoreSettings;
use crate::updates::Updates;

/// The most rows in a sweep. More are surely a mistyped range, and would fill memory.
const MAX_ROWS: usize = 1_000_000;

/// The activity of the covariance rule's patterns unless one is given: the usual one of courses.
const DEFAULT_ACTIVITY: f64 = 0.1;

/// The sweeps after which a run from a pattern is near enough to its end for the theory of that end.
const SETTLED_SWEEPS: u64 = 20;

/// A row with no scores yet, and how to measure it.
#[derive(Serialize)]
pub(super) struct Point {
    pub(super) row: Row,
    pub(super) store: StoreSettings,
    pub(super) cell: Cell,
}

impl Sweep {
    /// The points of the grid, with the load changing fastest and the rule slowest.
    pub(super) fn points(&self) -> Result<Vec<Point>> {
        self.check_lists()?;
        let mut points = Vec::new();
        for storage in self.storages() {
            let mut rows = self.first_rows(storage)?;
            for variable in Variable::ALL {
                rows = self.expanded(rows, variable, storage)?;
            }
            for row in rows {
                points.push(self.point(row, storage)?);
            }
            check::at_most("rows in a sweep", points.len(), MAX_ROWS)?;
        }
        self.refuse_idle_settings(&points)?;
        Ok(points)
    }

    fn storages(&self) -> Vec<Storage> {
        let is_sparse = !self.activities.is_empty() || !self.thetas.is_empty();
        let is_real = !self.similarities.is_empty()
            || !self.separations.is_empty()
            || !self.gaussians.is_empty();
        match self.rules.as_slice() {
            [] if is_sparse => vec![Rule::Covariance { theta: None }.into()],
            [] if is_real => vec![Storage::Softmax { beta: None }],
            [] => vec![Rule::Hebb.into()],
            rules => rules.to_vec(),
        }
    }

    fn check_lists(&self) -> Result<()> {
        let is_sized =
            !self.neurons.is_empty() && self.loads.is_empty() != self.patterns.is_empty();
        check::that(is_sized, "a sweep needs neurons, and either loads or numbers of patterns")?;
        let has_two_noises = !self.noises.is_empty() && !self.gaussians.is_empty();
        check::that(!has_two_noises, "give shares of noise or Gaussian noise, not both")?;
        let has_two_heats = !self.temperatures.is_empty() && self.updates.temperature.is_some();
        check::that(!has_two_heats, "give one temperature or a list of them, not both")?;
        let has_two_limits = !self.sweeps.is_empty() && self.budget != Budget::Auto;
        check::that(!has_two_limits, "give one budget or a list of sweeps, not both")?;
        let has_two_shapes = !self.degrees.is_empty() && !self.betas.is_empty();
        Ok(check::that(!has_two_shapes, "give degrees or betas, not both")?)
    }

    /// A rule's rows before any numeric list is applied.
    fn first_rows(&self, storage: Storage) -> Result<Vec<Row>> {
        let mut row = Row {
            rule: storage.to_string(),
            y_neurons: self.y_neurons,
            trials: self.trials,
            temperature: self.updates.temperature.unwrap_or(0.0),
            sweeps: self.budget.steps(),
            sequence: self.sequence,
            ..Row::default()
        };
        let is_hebb_or_dense = matches!(storage, Storage::Rule(Rule::Hebb | Rule::Dense(_)));
        if self.y_neurons.is_some() {
            Circumstance::Pairs.refuse_named(&[("sequence", self.sequence)])?;
            if !is_hebb_or_dense {
                return Err(hop_core::Error::NotForPairs(row.rule).into());
            }
        }
        if self.sequence && !is_hebb_or_dense {
            return Err(hop_core::Error::NotForSequences(row.rule).into());
        }
        row.keep_diagonal = self.keep_diagonal
            && self.has_one_matrix(storage)
            && !self.sequence
            && !matches!(storage, Storage::Rule(Rule::Storkey | Rule::Margin));
        match storage {
            Storage::Auto | Storage::Rule(Rule::Given) => {
                return Err(Error::invalid(
                    "a sweep measures named rules, and neither auto nor given",
                ));
            }
            Storage::Rule(Rule::Dense(Interaction::Exponential { beta })) => row.beta = Some(beta),
            Storage::Rule(Rule::Dense(Interaction::Power { degree })) => row.degree = Some(degree),
            Storage::Rule(Rule::Covariance { theta }) => {
                row.theta = theta;
                row.activity = Some(DEFAULT_ACTIVITY);
            }
            Storage::Rule(_) => {}
            Storage::Softmax { beta } => {
                return Ok(self.scored_rows(Row { beta, temperature: 0.0, ..row }));
            }
        }
        Ok(vec![row])
    }

    fn scored_rows(&self, row: Row) -> Vec<Row> {
        fn or_default<T: Default + Clone>(list: &[T]) -> Vec<T> {
            if list.is_empty() { vec![T::default()] } else { list.to_vec() }
        }
        let mut rows = Vec::new();
        for similarity in or_default(&self.similarities) {
            for separation in or_default(&self.separations) {
                rows.push(Row {
                    similarity: Some(similarity),
                    separation: Some(separation),
                    ..row.clone()
                });
            }
        }
        rows
    }

    fn has_one_matrix(&self, storage: Storage) -> bool {
        let has_weights =
            !matches!(storage, Storage::Softmax { .. } | Storage::Rule(Rule::Dense(_)));
        has_weights && self.y_neurons.is_none()
    }

    fn applies(&self, variable: Variable, storage: Storage, row: &Row) -> bool {
        let is_real = matches!(storage, Storage::Softmax { .. });
        let is_dense = matches!(storage, Storage::Rule(Rule::Dense(_)));
        let is_sparse = matches!(storage, Storage::Rule(Rule::Covariance { .. }));
        match variable {
            Variable::Degree => is_dense,
            Variable::Beta => is_dense || (is_real && row.separation != Some(Separation::Max)),
            Variable::Theta => is_sparse,
            Variable::Activity | Variable::Temperature => !is_real,
            Variable::Dilute => self.has_one_matrix(storage),
            Variable::Unlearn => self.has_one_matrix(storage) && !is_sparse && !self.sequence,
            Variable::Gaussian => is_real,
            _ => true,
        }
    }

    /// Each row once for each value of a list that applies to it.
    fn expanded(&self, rows: Vec<Row>, variable: Variable, storage: Storage) -> Result<Vec<Row>> {
        let values = self.list(variable);
        check::at_most("rows in a sweep", rows.len().saturating_mul(values.len()), MAX_ROWS)?;
        let mut expanded = Vec::new();
        for row in rows {
            if values.is_empty() || !self.applies(variable, storage, &row) {
                expanded.push(row);
                continue;
            }
            let with_value = |&value: &f64| {
                let mut row = row.clone();
                variable.set(&mut row, value);
                row
            };
            let own = values.iter().map(with_value).collect();
            expanded.extend(if variable == Variable::Load { distinct_loads(own) } else { own });
        }
        Ok(expanded)
    }

    fn point(&self, mut row: Row, storage: Storage) -> Result<Point> {
        check::fraction("noise", row.noise)?;
        check::fraction("the share that is cut", row.dilute.unwrap_or(0.0))?;
        check::fraction("the activity", row.activity.unwrap_or(0.0))?;
        let dilute = row.dilute.filter(|&share| share > 0.0);
        let unlearn = row.unlearn.filter(|&dreams| dreams > 0);
        row.asymmetric = self.asymmetric && row.dilute.is_some();
        let storage = match (storage, row.degree, row.beta) {
            (Storage::Softmax { .. }, _, beta) => Storage::Softmax { beta },
            (Storage::Rule(Rule::Covariance { .. }), ..) => {
                Rule::Covariance { theta: row.theta }.into()
            }
            (_, Some(degree), _) => Rule::Dense(Interaction::Power { degree }).into(),
            (_, _, Some(beta)) => Rule::Dense(Interaction::Exponential { beta }).into(),
            _ => storage,
        };
        let store = StoreSettings {
            rule: Some(storage),
            sequence: row.sequence,
            alterations: Alterations {
                keep_diagonal: row.keep_diagonal,
                unlearn,
                unlearn_rate: unlearn.and(self.unlearn_rate),
                dilute,
                asymmetric: row.asymmetric && dilute.is_some(),
            },
            similarity: row.similarity,
            separation: row.separation,
            seed: self.seed,
        };
        store.check()?;

        let updates = Updates { temperature: Some(row.temperature), ..self.updates };
        let cell = Cell {
            // Real-valued memory is dense memory's form for real values. The cell stores nothing itself.
            rule: if let Storage::Rule(rule) = storage { rule } else { Rule::DENSE },
            neurons: row.neurons,
            load: row.load,
            noise: row.gaussian.unwrap_or(row.noise),
            trials: self.trials,
            settings: updates.discrete(row.sweeps.map_or(self.budget, Budget::Steps), self.seed)?,
        };
        cell.check()?;
        row.theory_of = self.theory_of(&row, &store);
        Ok(Point { row, store, cell })
    }

    fn theory_of(&self, row: &Row, store: &StoreSettings) -> Option<Theory> {
        let is_textbook = store.rule == Some(Rule::Hebb.into())
            && row.y_neurons.is_none()
            && row.noise == 0.0
            && row.activity.is_none_or(|activity| activity == 0.5)
            && store.alterations.unlearn.is_none();
        let Alterations { keep_diagonal, dilute, asymmetric, .. } = store.alterations;
        let is_one_step = row.sweeps == Some(1)
            && self.updates.update == Some(Dynamics::Sync)
            && row.temperature == 0.0;
        let has_settled = row.sweeps.is_none_or(|sweeps| sweeps >= SETTLED_SWEEPS);
        let theory = if row.sequence {
            (has_settled && dilute.is_none()).then_some(Theory::Sequence)
        } else if is_one_step {
            dilute.is_none().then_some(Theory::OneStep)
        } else {
            (has_settled && !keep_diagonal && !asymmetric).then_some(Theory::Retrieval)
        };
        theory.filter(|_| is_textbook)
    }

    /// A choice is refused only if every row would ignore it.
    fn refuse_idle_settings(&self, points: &[Point]) -> Result<()> {
        let circumstance = match self.y_neurons {
            Some(_) => Circumstance::Pairs,
            None if self.sequence => Circumstance::Sequence,
            None => Circumstance::OtherRules,
        };
        let all = |holds: &dyn Fn(&Point) -> bool| points.iter().all(holds);
        for variable in Variable::ALL {
            let is_idle = !self.list(variable).is_empty()
                && all(&|point| !self.applies(variable, point.store.storage(), &point.row));
            circumstance.refuse_named(&[(variable.name(), is_idle)])?;
        }
        let are_bits = all(&|point| point.row.similarity.is_none());
        let are_real = all(&|point| point.row.similarity.is_some());
        circumstance.refuse_named(&[
            ("keep_diagonal", self.keep_diagonal && all(&|point| !point.row.keep_diagonal)),
            ("similarity", are_bits && !self.similarities.is_empty()),
            ("separation", are_bits && !self.separations.is_empty()),
            ("histogram", are_real && self.histogram),
        ])?;
        Circumstance::Without("dilute")
            .refuse_named(&[("asymmetric", self.asymmetric && self.dilutions.is_empty())])?;
        let has_idle_rate = self.unlearn_rate.is_some() && self.dreams.is_empty();
        Circumstance::Without("unlearn").refuse_named(&[("unlearn_rate", has_idle_rate)])?;
        if are_real {
            return self.updates.check_for_softmax();
        }

        let temperatures = points.iter().map(|point| point.row.temperature);
        let is_ever_hot = temperatures.clone().any(|temperature| temperature > 0.0);
        let updates = Updates {
            temperature: temperatures.reduce(f64::min),
            burn_in: self.updates.burn_in.filter(|_| !is_ever_hot),
            ..self.updates
        };
        if self.sequence {
            Updates { burn_in: None, ..updates }.check_for_sequence()?;
            Updates { order: None, ..updates }.check()
        } else if self.y_neurons.is_some() && all(&|point| point.cell.rule == Rule::Hebb) {
            updates.check_for_hebbian_bam()
        } else {
            updates.check()
        }
    }
}

/// If loads round to the same number of patterns, each number gets one row, under its true load.
fn distinct_loads(rows: Vec<Row>) -> Vec<Row> {
    let mut counts = HashSet::new();
    let mut distinct = rows.clone();
    distinct.retain(|row| counts.insert(row.patterns));
    // A load that is out of range is kept, to be refused.
    let are_valid = rows.iter().all(|row| row.load > 0.0 && row.load.is_finite());
    if distinct.len() == rows.len() || !are_valid {
        return rows;
    }
    for row in &mut distinct {
        Variable::Patterns.set(row, row.patterns as f64);
    }
    distinct
}
