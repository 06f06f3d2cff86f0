//! The sampler: a model, its network, and an engine that runs batches of replicas.

use std::fmt;
use std::sync::Arc;

use hop_core::{Budget, Network, Result, Sparse, State};
use hop_dynamics::Order;

use crate::quadratic::methods::choice::choose;
use crate::quadratic::methods::engine::Engine;
use crate::quadratic::methods::method::Method;
use crate::quadratic::model::Model;

/// The neurons and pairs that a batch visits between reports to the observer. A report takes a lock
/// and reads the clock, which is a small cost beside this much work.
const VISITS_BETWEEN_REPORTS: usize = 20_000;

/// Draws independent samples from a model. It is prepared once, and can be used many times.
///
/// ```
/// use hop_opt::quadratic::{Model, SampleSettings, Sampler, Temperature};
/// use hop_opt::{ndarray::array, unobserved};
///
/// let qubo = Model::from_matrix(array![[-1.0, 3.0], [0.0, -2.0]].view())?;
/// let temperature = Temperature::Fixed(1.0);
/// let settings = SampleSettings { count: 1000, temperature, ..Default::default() };
/// let drawn = Sampler::new(&qubo)?.sample(&settings, &unobserved)?;
///
/// // The best state has a Boltzmann probability of e² / (1 + e + e² + 1) = 61%.
/// let optimal = drawn.samples.iter().filter(|sample| sample.value == -2.0).count();
/// assert!((560..660).contains(&optimal));
/// assert_eq!(drawn.best_first()[0].state.to_string(), "01");
/// # Ok::<(), hop_opt::Error>(())
/// ```
pub struct Sampler<'a> {
    model: &'a Model,
    network: Arc<Sparse>,
    /// The model's value where the network's energy is 0.
    offset: f64,
    method: Method,
    engine: Box<dyn Engine>,
}

/// A state with its energy in the network, where lower is always better.
#[derive(Debug, Clone)]
pub(crate) struct Candidate {
    pub(crate) state: State,
    pub(crate) energy: f64,
}

impl<'a> Sampler<'a> {
    /// Prepares the stochastic network, [`Method::Anneal`], which runs at any temperature.
    ///
    /// # Errors
    /// If the coefficients are so large that a variable's sum of them is past 1e150.
    pub fn new(model: &'a Model) -> Result<Self> {
        Self::with_method(model, Some(Method::Anneal))
    }

    /// Prepares a method, or for `None` the one that [`solve`](crate::quadratic::solve()) would pick.
    ///
    /// # Errors
    /// As for [`Sampler::new`].
    pub fn with_method(model: &'a Model, method: Option<Method>) -> Result<Self> {
        let (network, offset) = model.to_network()?;
        let network = Arc::new(network);
        let choice = choose(&network, method)?;
        Ok(Self { model, network, offset, method: choice.method, engine: choice.engine })
    }

    /// The method that was prepared.
    pub fn method(&self) -> Method {
        self.method
    }

    pub(crate) fn model(&self) -> &Model {
        self.model
    }

    pub(crate) fn network(&self) -> &Sparse {
        &self.network
    }

    pub(crate) fn engine(&self) -> &dyn Engine {
        &*self.engine
    }

    /// The model's value at an energy of the network.
    pub(crate) fn value_at(&self, energy: f64) -> f64 {
        self.offset + self.model.sense().sign() * energy
    }

    /// The network's energy at a value of the model.
    pub(crate) fn energy_at(&self, value: f64) -> f64 {
        (value - self.offset) * self.model.sense().sign()
    }

    pub(crate) fn sweeps_between_reports(&self) -> u64 {
        let visits = self.network.neurons() + self.network.pair_count();
        1 + (VISITS_BETWEEN_REPORTS / visits) as u64
    }

    /// The local minimum below a state. Lanes may round the weights, so this uses the exact ones.
    pub(crate) fn descend(&self, state: State) -> Result<Candidate> {
        let settings = hop_dynamics::Settings {
            order: Order::Cyclic,
            budget: Budget::Steps(u64::MAX),
            ..Default::default()
        };
        let end = hop_dynamics::recall(self.network(), &state.into(), &settings)?;
        Ok(Candidate { state: end.state, energy: end.energy })
    }
}

impl fmt::Debug for Sampler<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("Sampler")
            .field("variables", &self.model.variables())
            .field("method", &self.method)
            .finish_non_exhaustive()
    }
}
