//! The temperature at which changes to the tour are accepted, in edge lengths.

/// The highest starting temperature. It loosens a level's detail, but keeps its outline.
const HOT: f64 = 2.5;

/// The last temperature. Hardly any lengthening is accepted at it.
const COLD: f64 = 0.05;

/// The rounds a city that a tour needs to recover from [`HOT`]. With fewer, it starts cooler in proportion.
const ROUNDS_TO_RECOVER: f64 = 60.0;

/// The temperature once this fraction of a stage's rounds is made. It falls geometrically.
pub fn temperature(cities: usize, rounds: f64, fraction: f64) -> f64 {
    let first = (HOT * rounds / cities as f64 / ROUNDS_TO_RECOVER).clamp(COLD, HOT);
    first * (COLD / first).powf(fraction)
}

/// The rounds that a timed stage will make in all, if it keeps the speed that it has shown.
pub fn projected_rounds(rounds_made: f64, fraction_of_time: f64) -> f64 {
    if fraction_of_time > 0.0 { rounds_made / fraction_of_time } else { 0.0 }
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
    fn a_timed_stage_expects_the_rounds_that_its_speed_allows() {
        assert_eq!(projected_rounds(500.0, 0.25), 2000.0);
        assert_eq!(projected_rounds(0.0, 0.0), 0.0);
    }
}
