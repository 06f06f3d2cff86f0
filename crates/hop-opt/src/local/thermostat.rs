//! Metropolis's rule, at a temperature that feedback holds to a falling share of uphill moves.

use hop_core::Random;

/// A move that costs more than this many temperatures is refused without a random number. It would
/// be taken once in a million tries.
const HOPELESS: f64 = 14.0;

/// The uphill moves, expected and taken together, that one correction of the temperature rests on.
const MOVES_FOR_A_CORRECTION: f64 = 32.0;

/// The share by which the temperature follows a small error, which is mostly noise.
const GENTLE_GAIN: f64 = 0.05;

/// The further share by which it follows a gross error, so that a bad first guess is soon forgotten.
const STRONG_GAIN: f64 = 0.4;

/// The lowest temperature over the highest. Below it, changes are lost in rounding.
const DEEPEST_COOLING: f64 = 1e-14;

/// The shares of the proposed moves that go uphill and are taken, at both ends of a run.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Heat {
    pub(crate) first: f64,
    pub(crate) last: f64,
}

impl Heat {
    /// The colder half of the schedule, which keeps the outline of a good state.
    pub(crate) fn for_refining(self) -> Self {
        Self { first: self.at(0.5), ..self }
    }

    fn at(self, fraction: f64) -> f64 {
        self.first * libm::pow(self.last / self.first, fraction)
    }
}

pub(crate) struct Thermostat {
    pub(crate) random: Random,
    /// The share of the moves that change no energy that are taken.
    pub(crate) level_share: f64,
    heat: Heat,
    temperature: f64,
    ceiling: f64,
    wanted_share: f64,
    proposed: u64,
    taken_uphill: u64,
}

impl Thermostat {
    /// `ceiling` is the highest temperature: about the size of a typical change. A run from a good
    /// state warms up from far below that, so as not to melt it.
    pub(crate) fn new(heat: Heat, ceiling: f64, refines: bool, random: Random) -> Self {
        let heat = if refines { heat.for_refining() } else { heat };
        let temperature = ceiling * if refines { heat.last } else { heat.first.sqrt() };
        Self {
            random,
            level_share: 0.5,
            heat,
            temperature,
            ceiling,
            wanted_share: heat.first,
            proposed: 0,
            taken_uphill: 0,
        }
    }

    pub(crate) fn temperature(&self) -> f64 {
        self.temperature
    }

    /// Whether a move with this change of energy is taken.
    #[inline]
    pub(crate) fn accepts(&mut self, change: f64) -> bool {
        self.proposed += 1;
        if change > HOPELESS * self.temperature {
            return false;
        }
        if change == 0.0 {
            // Taking every level move would send a sweep in fixed order round in circles.
            return self.random.unit() < self.level_share;
        }
        let is_taken = change < 0.0 || change < self.temperature * self.random.exponential();
        self.taken_uphill += u64::from(is_taken && change > 0.0);
        is_taken
    }

    /// The change of energy below which a move of several steps is taken. Report one that is with
    /// [`Thermostat::note_taken`].
    pub(crate) fn threshold(&mut self) -> f64 {
        self.proposed += 1;
        self.temperature * self.random.exponential()
    }

    pub(crate) fn note_taken(&mut self, change: f64) {
        self.taken_uphill += u64::from(change > 0.0);
    }

    /// Leaves feedback out, and takes the heat as shares of the ceiling.
    pub(crate) fn follow_schedule(&mut self, fraction: f64) {
        self.temperature = self.ceiling * self.heat.at(fraction);
    }

    /// Corrects the temperature, if enough has happened, for this share of the run.
    pub(crate) fn regulate(&mut self, fraction: f64) {
        let expected = self.wanted_share * self.proposed as f64;
        let taken = self.taken_uphill as f64;
        if expected + taken < MOVES_FOR_A_CORRECTION {
            return;
        }
        let error = (expected - taken) / (expected + taken);
        let factor = 1.0 + error * (GENTLE_GAIN + STRONG_GAIN * error * error);
        let floor = DEEPEST_COOLING * self.ceiling;
        self.temperature = (self.temperature * factor).clamp(floor, self.ceiling);
        self.wanted_share = self.heat.at(fraction);
        self.proposed = 0;
        self.taken_uphill = 0;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn feedback_finds_the_temperature_of_a_given_share() {
        let heat = Heat { first: 0.01, last: 0.01 };
        let mut thermostat = Thermostat::new(heat, 1e6, false, Random::new(0));
        for _ in 0..1_000_000 {
            thermostat.accepts(3.0);
            thermostat.regulate(0.0);
        }
        let expected = 3.0 / 100_f64.ln();
        assert!((thermostat.temperature() / expected - 1.0).abs() < 0.15);
    }
}
