//! Settling whether the ink of an image stands for the high numbers of an array, or the low ones.

use hop_core::{Cue, Patterns};
use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};

/// The most cues from which the polarity is judged.
const SAMPLE: usize = 64;

/// How much more the better polarity must overlap with the stored patterns.
const MARGIN: f64 = 0.1;

/// How new patterns or cues relate to the stored ones.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Polarity {
    /// Ink and 1 are high, as they are everywhere else.
    Same,
    /// Every known bit is flipped.
    Inverse,
}

impl Polarity {
    /// The polarity in which some cues overlap more with the stored patterns.
    ///
    /// # Errors
    /// [`Error::Polarity`] if both fit alike. Also for a cue of another length.
    pub fn fitting(cues: impl Iterator<Item = Cue>, stored: &Patterns) -> Result<Self> {
        let mut leads = Vec::new();
        for cue in cues.take(SAMPLE) {
            let dots = stored.dots(cue.spins())?;
            let best_as_it_is = dots.iter().max().expect("a memory has patterns");
            let best_inverted = -dots.iter().min().expect("a memory has patterns");
            let known = cue.spins().known().count_ones().max(1);
            leads.push(f64::from(best_as_it_is - best_inverted) / known as f64);
        }
        let lead: f64 = leads.iter().sum();
        if lead.abs() < MARGIN * leads.len() as f64 {
            return Err(Error::Polarity);
        }
        Ok(if lead < 0.0 { Self::Inverse } else { Self::Same })
    }

    /// What to tell the user once [`Polarity::fitting`] has chosen this one.
    pub fn note(self) -> &'static str {
        match self {
            Self::Same => "dark as the high numbers, which fits the stored patterns",
            Self::Inverse => "dark as the low numbers, which fits the stored patterns",
        }
    }

    /// Puts a cue that has no clamped neurons in this polarity.
    pub fn apply(self, cue: &mut Cue) {
        if self == Self::Inverse {
            let spins = cue.spins();
            let inverse = Cue::from(spins.known_low()).with_unknown(&spins.known().inverse());
            *cue = inverse.expect("both states are as long as the cue");
        }
    }
}
