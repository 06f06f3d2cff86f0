//! The ways to look for a tour.

use hop_core::Result;
use hop_dynamics::Update;
use serde::{Deserialize, Serialize};

use super::constants::Constants;
use super::encoding::{Encoding, Penalties};
use super::instance::Instance;

/// The default steps in which a part is cooled. More steps make each repair better, but leave time
/// for fewer.
const COOLING_STEPS: u32 = 8;

/// A way to look for a tour.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Method {
    /// The default: a search over cuts, in which a mean-field network makes each repair. It builds
    /// no [`Encoding`], and always gives a tour unless roads are missing.
    Anneal {
        /// The steps in which the network of each repair is cooled.
        steps: u32,
    },
    /// The continuous network of Hopfield and Tank, on the whole [`Encoding`].
    Tank(Constants),
    /// Threshold neurons, on the whole [`Encoding`].
    Discrete {
        /// Asynchronous or synchronous.
        update: Update,
        /// Whether stochastic updates at a falling temperature come before the descent.
        cooled: bool,
        /// By default, those of [`Encoding::new`].
        penalties: Option<Penalties>,
    },
}

impl Default for Method {
    fn default() -> Self {
        Self::Anneal { steps: COOLING_STEPS }
    }
}

impl Method {
    /// The method without its settings.
    pub fn kind(self) -> MethodKind {
        match self {
            Self::Anneal { .. } => MethodKind::Anneal,
            Self::Tank(_) => MethodKind::Tank,
            Self::Discrete { .. } => MethodKind::Discrete,
        }
    }

    /// `anneal`, `tank` or `discrete`.
    pub fn name(self) -> &'static str {
        self.kind().name()
    }

    /// The encoding that this method runs, or for annealing the default one.
    ///
    /// # Errors
    /// If there are too many cities to encode, or a penalty is negative or not finite.
    pub fn encoding(self, instance: &Instance) -> Result<Encoding> {
        let encoding = Encoding::new(instance)?;
        match self {
            Self::Tank(constants) => constants.apply(encoding),
            Self::Discrete { penalties: Some(penalties), .. } => encoding.with_penalties(penalties),
            Self::Discrete { penalties: None, .. } | Self::Anneal { .. } => Ok(encoding),
        }
    }
}

/// A [`Method`] without its settings. It is serialised as its name.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum MethodKind {
    /// [`Method::Anneal`].
    Anneal,
    /// [`Method::Tank`].
    Tank,
    /// [`Method::Discrete`].
    Discrete,
}

impl MethodKind {
    /// `anneal`, `tank` or `discrete`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Anneal => "anneal",
            Self::Tank => "tank",
            Self::Discrete => "discrete",
        }
    }
}
