//! The travelling salesman: a short round trip through some cities.
//!
//! ```
//! use hop_opt::ndarray::array;
//! use hop_opt::tsp::{Instance, Metric, Settings, solve};
//!
//! let points = array![[0., 0.], [4., 3.], [4., 0.], [0., 3.], [2., 0.]];
//! let instance = Instance::from_points(points.view(), Metric::Euclidean)?;
//! let solution = solve(&instance, &Settings::default(), &hop_opt::unobserved)?;
//!
//! assert_eq!(solution.length, Some(14.0));
//! let tour = solution.tour.expect("no road is missing");
//! assert!(matches!(tour.cities(), [0, 4, 2, 1, 3] | [0, 3, 1, 2, 4]));
//! # Ok::<(), hop_opt::Error>(())
//! ```
//!
//! # The default method
//!
//! [`Method::Anneal`] is a search over cuts, in which a mean-field network makes each repair. A round
//! cuts about fourteen edges of the tour, and a small network with a neuron for each possible join
//! connects the pieces again. The change is kept if it is no longer, once random tolls at a falling
//! temperature are put on the cut edges. The first tour is greedy, and the ends of successive
//! coolings are merged. No 2-opt, Or-opt or Lin-Kernighan runs behind it. It does not build the
//! penalty [`Encoding`], so it needs no penalties, and takes millions of cities.
//!
//! It also honours missing roads ([`Instance::from_roads`], or infinity in a matrix), open paths
//! ([`Instance::with_route`]) and fixed edges ([`Instance::with_fixed_edges`]). Unless roads are
//! missing, it always gives a tour.
//!
//! # The textbook networks
//!
//! [`Encoding`] is the penalty energy, with a neuron for each city at each stop. [`Method::Tank`] and
//! [`Method::Discrete`] run that whole network. Their tours are far longer, and a run may end in no
//! tour. [`export_network`] and [`export_qubo`] build the same energy for other tools.
//!
//! Cities and stops are numbered from 0, except in messages.

mod anneal;
mod constants;
mod encoding;
mod export;
mod fragments;
mod instance;
mod memory;
mod method;
mod metric;
mod options;
mod roads;
mod route;
mod settings;
mod settling;
mod snapshots;
mod solution;
mod solve;
mod tour;
mod whole;

pub use constants::Constants;
pub use encoding::{Encoding, MAX_ENCODED_CITIES, Neuron, Penalties, Sums, Terms};
pub use export::{export_network, export_qubo};
pub use instance::{Instance, MAX_CITIES};
pub use memory::{bytes_to_export, bytes_to_solve};
pub use method::{Method, MethodKind};
pub use metric::Metric;
pub use options::{MethodOptions, UnusedOption};
pub use roads::{Road, Traffic};
pub use route::Route;
pub use settings::Settings;
pub use settling::settling;
pub use snapshots::Snapshot;
pub use solution::{Solution, score};
pub use solve::solve;
pub use tour::Tour;
