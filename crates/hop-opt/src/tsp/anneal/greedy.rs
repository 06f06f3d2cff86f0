//! The first tour: the cheapest edges that make no fork or loop, by their reduced costs.

use rayon::prelude::*;

use super::costs::{Costs, Direction, in_units};
use super::nearest::Nearest;
use super::problem::Problem;
use super::survey::Survey;
use crate::tsp::fragments::Fragments;

/// The partners that each loose end is offered at a time. Those that find none look again.
const OFFERS: usize = 5;

struct Offer {
    cost: f32,
    edge: [u32; 2],
}

/// A round trip that has the fixed edges.
pub(super) fn tour(problem: &Problem<'_>, survey: &Survey) -> Vec<u32> {
    let mut fragments = problem.fixed().clone();
    let real_cities = || 0..problem.real_cities() as u32;
    let to_neighbours = |city: u32| {
        let neighbours = &survey.neighbours.at(city, Direction::Outward)[..OFFERS];
        neighbours.iter().map(move |other| Offer { cost: other.cost, edge: [city, other.city] })
    };
    join_cheapest(&mut fragments, real_cities().flat_map(to_neighbours).collect());

    let costs = Costs::new(problem, &survey.potentials);
    loop {
        let exits: Vec<u32> = real_cities().filter(|&city| fragments.can_leave(city)).collect();
        let entries: Vec<u32> = real_cities().filter(|&city| fragments.can_enter(city)).collect();
        let nearest = Nearest::among(problem, &entries);
        let to_entries = |&exit: &u32| {
            let offer = move |entry| {
                let edge = [exit, entry];
                Offer { cost: in_units(costs.reduced(edge), survey.unit), edge }
            };
            nearest.to(exit, Direction::Outward, OFFERS, costs).into_iter().map(offer)
        };
        let edges_before = fragments.edges();
        join_cheapest(&mut fragments, exits.par_iter().flat_map_iter(to_entries).collect());
        if fragments.edges() == edges_before {
            return fragments.strung_together();
        }
    }
}

fn join_cheapest(fragments: &mut Fragments, mut offers: Vec<Offer>) {
    offers.par_sort_unstable_by(|a, b| a.cost.total_cmp(&b.cost).then(a.edge.cmp(&b.edge)));
    for Offer { edge: [from, to], .. } in offers {
        fragments.join(from, to);
    }
}
