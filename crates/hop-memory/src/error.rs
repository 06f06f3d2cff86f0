//! What a memory refuses, with causes that a front end can put in its own words.

use std::fmt;

use crate::dynamics::Dynamics;

/// The most characters of a word that a message repeats, so that it stays one short line.
const QUOTED_CHARACTERS: usize = 30;

/// What a memory refused, and why.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A value or a size that the mathematics refuses.
    #[error(transparent)]
    Core(hop_core::Error),
    /// The observer cancelled a call that has no partial result to give.
    #[error("interrupted")]
    Interrupted,
    /// A setting was given that would be ignored.
    #[error("the setting `{setting}` has no effect {circumstance}")]
    NoEffect {
        /// The setting.
        setting: Setting,
        /// What makes it idle.
        circumstance: Circumstance,
    },
    /// The job needs stored patterns.
    #[error("a network given by hand stores no patterns")]
    NoPatterns,
    /// The model's states cannot be listed.
    #[error("states are listed for one-layer networks of bits only")]
    NoStates,
    /// Real values were given where bits are needed.
    ///
    /// [`Collection::from_array_above`](crate::Collection::from_array_above) cuts them into bits, and
    /// [`Storage::Softmax`](crate::Storage::Softmax) stores them as they are.
    #[error("the values must all be 0 and 1, or all -1 and 1, and these are real numbers")]
    NotBits,
    /// A word was given to a model of something else.
    #[error("the cue is a word, but the stored patterns are not words")]
    NotWords,
    /// A word cannot be the start of any stored word.
    #[error("{} has {} bytes, but the longest stored word has {longest}", quote(.word), .word.len())]
    WordTooLong {
        /// The word given.
        word: String,
        /// The bytes in the longest stored word.
        longest: usize,
    },
    /// An image's pixels run from 0 to 255 and the stored ones from 0 to 1, or the reverse.
    #[error(
        "{label}: the {role} is on another scale than the stored pixels, which run from {black} to {white}"
    )]
    Scale {
        /// The image's label.
        label: String,
        /// Whether the image is a "cue" or a "pattern".
        role: &'static str,
        /// The stored value of black.
        black: f32,
        /// The stored value of white.
        white: f32,
    },
    /// Images meet numbers, and neither polarity fits the stored patterns better.
    #[error("between images and numbers, dark could stand for 1 or for 0, and both fit alike")]
    Polarity,
    /// A table has the stored columns in another order, but lacks the one with this name.
    #[error("no column is named {}, and the others are not in the stored order", quote(.0))]
    NoColumn(String),
    /// Thresholds were given for weights that came with their own.
    #[error("thresholds would replace those in the file")]
    ThresholdsTwice,
    /// Patterns cannot be added to this kind of model, or not under this rule.
    #[error(
        "appending adds bits to a memory of bits, or real values to a softmax memory, and this is neither"
    )]
    CannotAppend,
    /// No Y pattern is left with the name of this X pattern.
    #[error("no Y pattern of its own pairs with {0}")]
    Unpaired(String),
    /// The shard with this index, counted from 0, was run with other settings than those before it.
    #[error("this shard is from another sweep; all shards need the same settings and seed")]
    OtherSweep(usize),
    /// The shards do not make a whole sweep.
    #[error(
        "a shard is missing or unfinished: there are {found} of {expected} rows, and row {row} is not among them; run {} again",
        .shards.join(", ")
    )]
    MissingRow {
        /// The first row that is missing, counted from 1.
        row: usize,
        /// The rows that the shards hold.
        found: usize,
        /// The rows of the whole sweep.
        expected: usize,
        /// The first few shards that have the missing rows, each as `shard K/N`.
        shards: Vec<String>,
    },
}

fn quote(word: &str) -> String {
    let start: String = word.chars().take(QUOTED_CHARACTERS).collect();
    let ellipsis = if start.len() < word.len() { "…" } else { "" };
    format!("\"{start}{ellipsis}\"")
}

/// A result whose error is [`Error`].
pub type Result<T> = std::result::Result<T, Error>;

impl From<hop_core::Error> for Error {
    fn from(error: hop_core::Error) -> Self {
        match error {
            hop_core::Error::Interrupted => Self::Interrupted,
            other => Self::Core(other),
        }
    }
}

impl Error {
    /// A request that has no meaning for this model.
    pub(crate) fn invalid(message: &str) -> Self {
        Self::Core(hop_core::Error::Invalid(message.into()))
    }
}

/// A setting that some models or updates ignore. It displays as the name of its field.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Setting {
    /// The kind of update.
    Update(Dynamics),
    /// The order of asynchronous updates.
    Order,
    /// The tie rule.
    Tie,
    /// The temperature.
    Temperature,
    /// The side of a BAM that is cued.
    Side,
    /// The noise added to cues.
    Noise,
    /// The mask of unknown neurons.
    Mask,
    /// The circuit's gain.
    Gain,
    /// The circuit's activation function.
    Activation,
    /// The gain at the end of the circuit's ramp.
    FinalGain,
    /// The length of the circuit's ramp.
    Ramp,
    /// The circuit's resistances.
    Resistance,
    /// The circuit's capacitances.
    Capacitance,
    /// The circuit's time limit.
    Until,
    /// The integrator's tolerance.
    Tolerance,
    /// Another setting, with the name of its field.
    Named(&'static str),
}

impl fmt::Display for Setting {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(match self {
            Self::Update(_) => "update",
            Self::Order => "order",
            Self::Tie => "tie",
            Self::Temperature => "temperature",
            Self::Side => "side",
            Self::Noise => "noise",
            Self::Mask => "mask",
            Self::Gain => "gain",
            Self::Activation => "activation",
            Self::FinalGain => "final_gain",
            Self::Ramp => "ramp",
            Self::Resistance => "resistance",
            Self::Capacitance => "capacitance",
            Self::Until => "until",
            Self::Tolerance => "tolerance",
            Self::Named(name) => name,
        })
    }
}

/// What makes a setting idle. It displays as the end of the sentence "It has no effect …".
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Circumstance {
    /// Softmax memory has only one way to update.
    Softmax,
    /// The neurons of a Hebbian BAM's layer do not see each other.
    HebbianBam,
    /// The model has no sides.
    OneLayer,
    /// All neurons are updated at once.
    Synchronous,
    /// The continuous circuit runs.
    Continuous,
    /// The continuous circuit does not run.
    Discrete,
    /// Updates are stochastic, so no field is tied.
    Thermal,
    /// The cues are the circuit's outputs themselves.
    RealCues,
    /// The circuit's gain does not change.
    SteadyGain,
    /// The memory holds bits, and not real values.
    Bits,
    /// The memory has no weights between pairs of neurons.
    NoMatrix,
    /// A sequence plays one synchronous step at a time.
    Sequence,
    /// The model stores pairs.
    Pairs,
    /// The model stores no patterns.
    NoPatterns,
    /// The most similar pattern takes all the weight.
    MaxSeparation,
    /// No rule in use has this constant.
    OtherRules,
    /// It only qualifies the setting with this name, which was not given.
    Without(&'static str),
}

impl Circumstance {
    /// Refuses a setting if it was given.
    pub(crate) fn refuse(self, setting: Setting, is_given: bool) -> Result<()> {
        if is_given { Err(Error::NoEffect { setting, circumstance: self }) } else { Ok(()) }
    }

    /// Refuses the first of some named settings that was given.
    pub(crate) fn refuse_named(self, settings: &[(&'static str, bool)]) -> Result<()> {
        settings
            .iter()
            .try_for_each(|&(name, is_given)| self.refuse(Setting::Named(name), is_given))
    }
}

impl fmt::Display for Circumstance {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(match self {
            Self::Softmax => "on a softmax memory",
            Self::HebbianBam => "on a Hebbian BAM",
            Self::OneLayer => "on a memory with one layer",
            Self::Synchronous => "on synchronous updates",
            Self::Continuous => "on the continuous circuit",
            Self::Discrete => "without the continuous circuit",
            Self::Thermal => "at a temperature",
            Self::RealCues => "on real-valued cues",
            Self::SteadyGain => "without a final gain",
            Self::Bits => "on a memory of bits",
            Self::NoMatrix => "on a memory that has no weight matrix",
            Self::Sequence => "on a sequence",
            Self::Pairs => "on a memory of pairs",
            Self::NoPatterns => "on a network that stores no patterns",
            Self::MaxSeparation => "under the separation max",
            Self::OtherRules => "under this rule",
            Self::Without(other) => return write!(formatter, "without `{other}`"),
        })
    }
}
