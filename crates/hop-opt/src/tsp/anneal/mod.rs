//! The default method: a search over cuts, in which a mean-field network makes each repair.
//!
//! Before the search, an instance becomes a [`problem`]: a round trip with a price for every edge.
//! A [`survey`] finds each city's neighbours and its potential, which turns prices into reduced
//! [`costs`], and [`greedy`] makes the first tour. Then, from the inside out:
//!
//! - A **round** ([`proposal`]) cuts some edges of the tour ([`cuts`]). The pieces between the cuts
//!   form a **part** ([`part`]), which a small [`network`] joins again, at the costs in [`weights`].
//!   The result is a [`change`].
//! - A **chain** ([`chain`]) is a tour that takes such changes. It is kept twice: as a [`ring`],
//!   which knows the order, and as [`links`], which know the costs.
//! - A **pass** ([`pass`]) heats and cools a few chains. Each ends in a [`trip`], which is merged
//!   into the best one.
//! - A **run** ([`run`]) makes passes for as long as its budget lasts, as the [`plan`] says.
//!
//! Most constants here are empirical, and their comments say what they trade off. Judge a change
//! to one with `cargo xtask bench tsp`.

mod boxes;
mod chain;
mod change;
mod costs;
mod curve;
mod cuts;
mod greedy;
mod links;
mod long_edges;
mod nearest;
mod network;
mod part;
mod pass;
mod patience;
mod plan;
mod problem;
mod proposal;
mod ring;
mod run;
mod sketch;
mod survey;
mod trip;
mod weights;

pub(super) use run::{Annealer, record_one_part};
