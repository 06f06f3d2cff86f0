//! How far the nearest pattern leads the others in Hebbian fields.
//!
//! A field is the leader's overlap, signed by its bit, plus crosstalk. The clearer the lead, the less
//! exactly the crosstalk need be known.

/// Crosstalk is rounded only if the lead is this many of its deviations beyond the rounding error.
/// About one field in a hundred, or fewer, is then left in doubt.
const CLEAR_DEVIATIONS: f64 = 2.0;

/// The mean size of a rounded overlap. Eight of them then nearly always sum within a byte, which is
/// the quickest case for the look-up tables.
const LARGEST_MEAN_SIZE: i64 = 20;

pub(super) struct Lead {
    pub(super) pattern: usize,
    pub(super) overlap: i32,
    /// The sum of the sizes of the other overlaps.
    others: i64,
    count: usize,
}

/// The overlaps without the leader's, each rounded to a multiple of one power of two.
pub(super) struct RoundedCrosstalk {
    pub(super) overlaps: Vec<i32>,
    /// The most that a field is off by, with the diagonal left in.
    pub(super) error: i64,
}

impl Lead {
    pub(super) fn of(overlaps: &[i32]) -> Self {
        let largest =
            overlaps.iter().map(|overlap| overlap.abs()).max().expect("there is a pattern");
        let pattern =
            overlaps.iter().position(|overlap| overlap.abs() == largest).expect("it is there");
        let total: i64 = overlaps.iter().map(|overlap| i64::from(overlap.abs())).sum();
        Self {
            pattern,
            overlap: overlaps[pattern],
            others: total - i64::from(largest),
            count: overlaps.len(),
        }
    }

    /// Whether no crosstalk can outweigh the leader, so that every field points its way.
    pub(super) fn is_decisive(&self) -> bool {
        i64::from(self.overlap.abs()) > self.others + self.count as i64
    }

    /// Gives `None` if rounding would leave many fields in doubt.
    pub(super) fn round_crosstalk(&self, overlaps: &[i32]) -> Option<RoundedCrosstalk> {
        let ratio = self.others / (LARGEST_MEAN_SIZE * self.count as i64) + 1;
        let unit = (ratio as u32).next_power_of_two() as i32;
        let mut rounded = overlaps.to_vec();
        rounded[self.pattern] = 0;
        let mut error = self.count as i64;
        let mut squares = 0_i128;
        for overlap in &mut rounded {
            let nearest = (*overlap + unit / 2) & -unit;
            error += i64::from((nearest - *overlap).abs());
            squares += i128::from(i64::from(nearest).pow(2));
            *overlap = nearest;
        }
        let margin = f64::from(self.overlap.abs()) - error as f64;
        let is_clear = margin > CLEAR_DEVIATIONS * (squares as f64).sqrt();
        is_clear.then_some(RoundedCrosstalk { overlaps: rounded, error })
    }
}
