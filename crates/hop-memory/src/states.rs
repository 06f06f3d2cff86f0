//! Every state of a small model, with its attractors.

use hop_core::{Memory, Observer};
use hop_dynamics::analysis::states::{Attractor, Census, MAX_ENUMERATED_NEURONS, StateSpace};
use hop_dynamics::analysis::{Classification, Gauge};
use hop_dynamics::{Tie, Update};

use crate::dynamics::Dynamics;
use crate::error::{Circumstance, Error, Result, Setting};
use crate::model::Model;
use crate::stages::stage;

/// The bytes for one state: 12 for its energy and its moves, and as many to search for attractors.
const BYTES_PER_STATE: u64 = 24;

/// The state space of a model, with its attractors.
#[derive(Debug, Clone)]
pub struct States {
    /// Every state, with its energy and its moves.
    pub space: StateSpace,
    /// The attractors, with their basins.
    pub census: Census,
    memory: Option<Memory>,
}

impl States {
    /// What an attractor is, if it is a fixed point of a model that stores patterns.
    pub fn classify(&self, attractor: &Attractor) -> Option<Classification> {
        let memory = self.memory.as_ref()?;
        let &[fixed_point] = attractor.states.as_slice() else { return None };
        let class = Gauge::of(memory).classify(&self.space.state(fixed_point));
        Some(class.expect("a state is as long as the model's patterns"))
    }
}

impl Model {
    /// Lists every state, and finds the attractors and their basins.
    ///
    /// ```
    /// use hop_memory::{Model, Outcome, Patterns, Rule, Tie, Update, unobserved};
    ///
    /// let model = Model::store(Patterns::new(["111".parse()?])?, &Rule::Hebb.into(), &unobserved)?.model;
    /// let states = model.states(Update::Async, Tie::Keep, &unobserved)?;
    /// let outcomes = states.census.attractors.iter().filter_map(|found| states.classify(found));
    /// assert!(outcomes.map(|class| class.outcome).eq([Outcome::Inverse, Outcome::Stored]));
    /// # Ok::<(), hop_memory::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::NoStates`] for a BAM or a softmax memory, and [`Error::Interrupted`] if the observer
    /// breaks. Also if the model has more than 24 neurons, or is a sequence and the update is asynchronous.
    pub fn states(&self, update: Update, tie: Tie, observer: Observer<'_>) -> Result<States> {
        let is_idle = self.is_sequence() && update == Update::Async;
        Circumstance::Sequence.refuse(Setting::Update(Dynamics::Async), is_idle)?;
        let listing = stage(observer, 0, 2);
        let space = match self {
            Self::Memory(memory, _) => StateSpace::new(memory.network(), update, tie, &listing)?,
            Self::Network(matrix) => StateSpace::new(matrix, update, tie, &listing)?,
            Self::Softmax(..) | Self::Bam(..) => return Err(Error::NoStates),
        };
        let census = space.attractors(&stage(observer, 1, 2))?;
        let memory = if let Self::Memory(memory, _) = self { Some(memory.clone()) } else { None };
        Ok(States { space, census, memory })
    }

    /// The update that the model gets by default: synchronous for a sequence, and otherwise not.
    pub fn default_update(&self) -> Update {
        if self.is_sequence() { Update::Sync } else { Update::Async }
    }

    /// About how many bytes [`Model::states`] takes.
    pub fn bytes_to_list_states(&self) -> u64 {
        match self {
            Self::Memory(..) | Self::Network(_) => {
                BYTES_PER_STATE << self.layers()[0].neurons().min(MAX_ENUMERATED_NEURONS)
            }
            Self::Softmax(..) | Self::Bam(..) => 0,
        }
    }
}
