//! Which methods run in each heat of a search.
//!
//! No one method leads on every problem, and the coefficients do not always tell which will. So
//! the methods run side by side, and one that loses sits out for longer each time.

/// The most heats that a method sits out. It may yet lead when the runs are longer.
const LONGEST_REST: usize = 7;

#[derive(Debug, Clone, Copy, Default)]
struct Standing {
    /// How many times another method has beaten it, since it was last unbeaten in a heat.
    defeats: u32,
    /// The first heat in which it runs again.
    next_heat: usize,
}

/// The result of one method in one heat.
#[derive(Debug, Clone, Copy)]
pub(super) struct Score {
    pub(super) contender: usize,
    pub(super) energy: f64,
}

#[derive(Debug)]
pub(super) struct Contest {
    standings: Vec<Standing>,
    leader: usize,
}

impl Contest {
    /// The first contender leads until another beats it.
    pub(super) fn new(contenders: usize) -> Self {
        Self { standings: vec![Standing::default(); contenders], leader: 0 }
    }

    /// Keeps all but the two most promising out of the first heats. In search of a target those are
    /// many and short, and are often all that it takes.
    pub(super) fn with_late_outsiders(mut self) -> Self {
        for standing in self.standings.iter_mut().skip(2) {
            standing.next_heat = LONGEST_REST;
        }
        self
    }

    pub(super) fn leader(&self) -> usize {
        self.leader
    }

    /// The contenders that run in a heat, with the leader first.
    pub(super) fn entrants(&self, heat: usize) -> Vec<usize> {
        let challenges = |&contender: &usize| {
            contender != self.leader && self.standings[contender].next_heat <= heat
        };
        std::iter::once(self.leader).chain((0..self.standings.len()).filter(challenges)).collect()
    }

    /// Notes the scores of a heat, in the order of its entrants.
    pub(super) fn record(&mut self, heat: usize, scores: &[Score]) {
        for score in scores {
            let defeats = scores.iter().filter(|other| other.energy < score.energy).count() as u32;
            let standing = &mut self.standings[score.contender];
            standing.defeats = if defeats == 0 { 0 } else { standing.defeats + defeats };
            // One defeat may be bad luck. After that, each doubles the wait.
            let wait = 2_usize.saturating_pow(standing.defeats.saturating_sub(1));
            standing.next_heat = heat + wait.min(LONGEST_REST + 1);
        }
        if let Some(winner) = scores.iter().min_by(|a, b| a.energy.total_cmp(&b.energy)) {
            self.leader = winner.contender;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The entrants of each heat, when each contender always scores the same.
    fn heats(energies: [f64; 3], count: usize) -> Vec<Vec<usize>> {
        let mut contest = Contest::new(energies.len());
        let run = |heat| {
            let entrants = contest.entrants(heat);
            let score = |&contender: &usize| Score { contender, energy: energies[contender] };
            contest.record(heat, &entrants.iter().map(score).collect::<Vec<_>>());
            entrants
        };
        (0..count).map(run).collect()
    }

    #[test]
    fn the_winner_leads_and_losers_return_ever_more_rarely() {
        let heats = heats([2.0, 3.0, 1.0], 24);
        assert!(heats[1..].iter().all(|entrants| entrants[0] == 2));
        let runs = |contender| (0..24).filter(|&heat| heats[heat].contains(&contender)).collect();
        let [second, third]: [Vec<usize>; 2] = [runs(0), runs(1)];
        assert_eq!(second, [0, 1, 3, 7, 15, 23]);
        assert_eq!(third, [0, 2, 6, 14, 22]);
    }

    #[test]
    fn a_tie_keeps_the_leader_and_rests_nobody() {
        assert!(heats([1.0; 3], 5).iter().all(|entrants| entrants == &[0, 1, 2]));
    }
}
