//! The temperature at which changes to the tour are accepted, in edge lengths.

/// The highest starting temperature. It loosens a level's detail, but keeps its outline.
const HOT: f64 = 2.5;

/// The last temperature. Hardly any lengthening is accepted at it.
const COLD: f64 = 0.05;

/// The rounds a city that a tour needs to recover from [`HOT`]. With fewer, it starts cooler in proportion.
const ROUNDS_TO_RECOVER: f64 = 60.0;

/// What a timed stage's projected rounds are multiplied by. Its first steps are slow, as they find
/// the neighbours, and too cold a start costs more length than too hot a one.
const OPTIMISM: f64 = 3.0;

/// The temperature once this fraction of a stage's rounds is made. It falls geometrically.
pub fn temperature(cities: usize, rounds: f64, fraction: f64) -> f64 {
    let first = (HOT * rounds / cities as f64 / ROUNDS_TO_RECOVER).clamp(COLD, HOT);
    first * (COLD / first).powf(fraction)
}

/// The rounds that a timed stage takes its temperature from: a generous projection of its speed so far.
pub fn projected_rounds(rounds_made: f64, fraction_of_time: f64) -> f64 {
    if fraction_of_time > 0.0 { OPTIMISM * rounds_made / fraction_of_time } else { 0.0 }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_stage_cools_geometrically() {
        assert_eq!(temperature(100, 1e6, 0.0), HOT);
        assert!((temperature(100, 1e6, 0.5) - (HOT * COLD).sqrt()).abs() < 1e-12);
        assert!((temperature(100, 1e6, 1.0) - COLD).abs() < 1e-12);
    }

    #[test]
    fn a_short_stage_starts_cooler() {
        assert_eq!(temperature(100, 3000.0, 0.0), HOT / 2.0);
        assert_eq!(temperature(100, 0.0, 0.0), COLD);
    }

    #[test]
    fn a_timed_stage_projects_its_rounds_from_its_own_speed() {
        assert_eq!(projected_rounds(500.0, 0.25), OPTIMISM * 2000.0);
        assert_eq!(projected_rounds(0.0, 0.0), 0.0);
    }
}
