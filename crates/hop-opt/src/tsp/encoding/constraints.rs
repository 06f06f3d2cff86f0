//! The encoding's first three terms, as named constraints.

use hop_core::{Result, State};

use super::weights::{Encoding, Neuron};
use crate::quadratic::{Constraint, Problem};

impl Encoding {
    /// The same energy as an objective with constraints; its model's value is the weighted sum.
    ///
    /// # Errors
    /// If there are too many neurons for a full matrix.
    pub fn to_problem(&self) -> Result<Problem> {
        self.check_matrix_size()?;
        let mut problem = Problem::new(self.neuron_count());
        self.add_constraints(&mut problem)?;
        self.add_legs(&mut problem)?;
        Ok(problem)
    }

    /// The constraints that a state breaks, in words that count from 1. A tour breaks none.
    ///
    /// # Errors
    /// If the state has another number of neurons.
    pub fn broken(&self, state: &State) -> Result<Vec<String>> {
        self.check_state(state)?;
        let mut by_city = vec![0; self.cities()];
        let mut by_stop = vec![0; self.cities()];
        for index in state.ones() {
            let Neuron { city, stop } = self.neuron_at(index);
            by_city[city] += 1;
            by_stop[stop] += 1;
        }
        let mut broken = Vec::new();
        for line in 0..self.cities() {
            if by_city[line] > 1 {
                broken.push(city_constraint(line));
            }
            if by_stop[line] > 1 {
                broken.push(stop_constraint(line));
            }
        }
        if state.count_ones() != self.cities() {
            broken.push(count_constraint(self.cities() as f64));
        }
        Ok(broken)
    }

    fn add_constraints(&self, problem: &mut Problem) -> Result<()> {
        // E1 and E2 count ordered pairs, where a constraint counts each pair once.
        let city_weight = 2.0 * self.penalties.city;
        let stop_weight = 2.0 * self.penalties.stop;
        for line in 0..self.cities() {
            let row = (0..self.cities()).map(|stop| self.index_of(Neuron { city: line, stop }));
            problem.require(city_constraint(line), Constraint::at_most_one(row), city_weight)?;
            let column = (0..self.cities()).map(|city| self.index_of(Neuron { city, stop: line }));
            problem.require(stop_constraint(line), Constraint::at_most_one(column), stop_weight)?;
        }
        let count = Constraint::Equality {
            terms: (0..self.neuron_count()).map(|index| (index, 1.0)).collect(),
            total: self.wanted_count,
        };
        problem.require(count_constraint(self.wanted_count), count, self.penalties.count)
    }

    fn add_legs(&self, problem: &mut Problem) -> Result<()> {
        for ((from, to), &distance) in self.distances.indexed_iter() {
            if from == to {
                continue;
            }
            // E4 counts each leg from both of its ends.
            let coefficient = 2.0 * self.penalties.length * distance;
            for stop in 0..self.cities() {
                let leaving = self.index_of(Neuron { city: from, stop });
                let arriving = self.index_of(Neuron { city: to, stop: self.stop_after(stop) });
                problem.add_term(leaving, arriving, coefficient)?;
            }
        }
        Ok(())
    }
}

fn city_constraint(city: usize) -> String {
    format!("city {} is visited at most once", city + 1)
}

fn stop_constraint(stop: usize) -> String {
    format!("stop {} has at most one city", stop + 1)
}

fn count_constraint(wanted: f64) -> String {
    format!("{wanted} neurons are on")
}
