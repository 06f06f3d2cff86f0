//! The sampler: a model, its network, and an engine that runs batches of replicas.

use std::fmt;

use hop_core::Result;

use crate::quadratic::methods::choice::{Choice, Purpose, choose};
use crate::quadratic::methods::engine::Engine;
use crate::quadratic::methods::method::Method;
use crate::quadratic::model::Model;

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
    choice: Choice,
}

impl<'a> Sampler<'a> {
    /// Prepares the stochastic network, [`Method::Anneal`], which runs at any temperature.
    ///
    /// # Errors
    /// If the coefficients are so large that a variable's sum of them is past 1e150.
    pub fn new(model: &'a Model) -> Result<Self> {
        Self::with_method(model, Some(Method::Anneal))
    }

    /// Prepares a method, or for `None` one that suits the model: [`Method::Tabu`] under stiff
    /// penalties, and otherwise [`Method::Anneal`].
    ///
    /// # Errors
    /// As for [`Sampler::new`].
    pub fn with_method(model: &'a Model, method: Option<Method>) -> Result<Self> {
        let choice = choose(model.network(), method, Purpose::Sampling)?.swap_remove(0);
        Ok(Self { model, choice })
    }

    /// The method that was prepared.
    pub fn method(&self) -> Method {
        self.choice.method
    }

    pub(crate) fn model(&self) -> &Model {
        self.model
    }

    pub(crate) fn engine(&self) -> &dyn Engine {
        &*self.choice.engine
    }
}

impl fmt::Debug for Sampler<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("Sampler")
            .field("variables", &self.model.variables())
            .field("method", &self.method())
            .finish_non_exhaustive()
    }
}
