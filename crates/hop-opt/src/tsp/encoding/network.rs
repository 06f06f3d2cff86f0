//! The encoding as a network: every field follows from sums over rows and columns.

use hop_core::{Network, Pairwise, Result, Spins, State};
use ndarray::{Array1, Array2, ArrayView2, Axis};

use super::penalties::Terms;
use super::weights::{Encoding, Neuron};

/// A field below this share of the largest terms counts as zero. It is well above the rounding that
/// builds up in the sums, which would otherwise break ties.
const TIE: f64 = 1e-11;

/// The sums of outputs that give every field: an [`Encoding`]'s cache as a [`Network`].
#[derive(Debug, Clone)]
pub struct Sums {
    by_city: Array1<f64>,
    by_stop: Array1<f64>,
    total: f64,
    /// For each city and stop, the legs to the cities at the stops before and after.
    legs: Array2<f64>,
}

impl Encoding {
    /// The four terms for any state.
    ///
    /// # Errors
    /// If the state has another number of neurons.
    pub fn terms(&self, state: &State) -> Result<Terms> {
        self.check_state(state)?;
        let spins = Spins::from(state.clone());
        Ok(self.terms_of(&self.cache(&spins), &spins))
    }

    fn terms_of(&self, sums: &Sums, spins: &Spins) -> Terms {
        let pairs = |counts: &Array1<f64>| counts.iter().map(|count| count * (count - 1.0)).sum();
        let neurons_on = spins.state().ones().map(|index| self.neuron_at(index));
        Terms {
            city: pairs(&sums.by_city),
            stop: pairs(&sums.by_stop),
            count: (sums.total - self.wanted_count).powi(2),
            length: neurons_on.map(|Neuron { city, stop }| sums.legs[[city, stop]]).sum(),
        }
    }

    /// The outputs have a row for each city and a column for each stop.
    fn sums(&self, outputs: ArrayView2<'_, f64>) -> Sums {
        let onward = self.distances.dot(&outputs);
        let back = self.distances.t().dot(&outputs);
        let legs = Array2::from_shape_fn(outputs.dim(), |(city, stop)| {
            onward[[city, self.stop_after(stop)]] + back[[city, self.stop_before(stop)]]
        });
        Sums {
            by_city: outputs.sum_axis(Axis(1)),
            by_stop: outputs.sum_axis(Axis(0)),
            total: outputs.sum(),
            legs,
        }
    }

    /// The textbook weights times the outputs, at a neuron with this output of its own.
    #[inline]
    fn product(&self, sums: &Sums, Neuron { city, stop }: Neuron, own: f64) -> f64 {
        let w = self.penalties;
        -2.0 * (w.city * (sums.by_city[city] - own)
            + w.stop * (sums.by_stop[stop] - own)
            + w.count * sums.total
            + w.length * sums.legs[[city, stop]])
    }
}

/// A spin as a binary output. An unknown neuron is off.
#[inline]
fn output(spin: i8) -> f64 {
    f64::from(spin.max(0))
}

impl Network for Encoding {
    type Cache = Sums;

    fn neurons(&self) -> usize {
        self.neuron_count()
    }

    fn cache(&self, spins: &Spins) -> Sums {
        let outputs = Array2::from_shape_fn(self.distances.dim(), |(city, stop)| {
            output(spins.get(self.index_of(Neuron { city, stop })))
        });
        self.sums(outputs.view())
    }

    #[inline]
    fn field(&self, sums: &Sums, spins: &Spins, index: usize) -> f64 {
        let own = output(spins.get(index));
        let folded_diagonal = self.penalties.count * (2.0 * own - 1.0);
        let product = self.product(sums, self.neuron_at(index), own);
        let field = product + folded_diagonal - self.threshold();
        let largest_terms = self.penalties.length * self.longest - self.threshold();
        if field.abs() > TIE * largest_terms { field } else { 0.0 }
    }

    fn shift(&self, sums: &mut Sums, spins: &Spins, index: usize, old: i8) {
        let Neuron { city, stop } = self.neuron_at(index);
        let change = output(spins.get(index)) - output(old);
        sums.by_city[city] += change;
        sums.by_stop[stop] += change;
        sums.total += change;
        let to_city = self.distances.column(city);
        sums.legs.column_mut(self.stop_before(stop)).scaled_add(change, &to_city);
        let from_city = self.distances.row(city);
        sums.legs.column_mut(self.stop_after(stop)).scaled_add(change, &from_city);
    }

    fn energy(&self, sums: &Sums, spins: &Spins) -> f64 {
        self.total(self.terms_of(sums, spins)) - self.constant()
    }

    fn thermal_gain(&self) -> f64 {
        1.0
    }
}

impl Pairwise for Encoding {
    fn size(&self) -> usize {
        self.neuron_count()
    }

    fn apply(&self, outputs: &[f64], products: &mut [f64]) {
        let grid = ArrayView2::from_shape(self.distances.dim(), outputs)
            .expect("there is an output for each neuron");
        let sums = self.sums(grid);
        for (product, ((city, stop), &own)) in products.iter_mut().zip(grid.indexed_iter()) {
            *product = self.product(&sums, Neuron { city, stop }, own);
        }
    }

    fn bias(&self, _: usize) -> f64 {
        -self.threshold()
    }
}
