//! The default method: a search over cuts, in which a mean-field network makes each repair.
//!
//! From the inside out:
//!
//! - A **round** ([`proposal`]) cuts a few edges of the tour ([`cuts`]). The pieces between the cuts
//!   form a **part** ([`part`]), which a small [`network`] puts in a new order. The result is a
//!   [`change`] to the tour, which is kept as a [`ring`].
//! - [`annealing`] makes many rounds, and accepts their changes at a falling temperature.
//! - A **level** ([`level`]) is a sample of the cities. The tour of each level is annealed, and then
//!   grown into a tour of the next ([`growth`]). A huge level is annealed one **stretch** at a time.
//! - A **pass** has one [`stage`] for each level, and a [`run`] makes passes of rising length.
//!
//! [`plan`] decides how a budget is divided among all these, from a [`speed`] that is measured.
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
