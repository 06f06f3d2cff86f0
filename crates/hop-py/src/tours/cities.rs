//! Cities from points, distances, roads or a file, and the route through them.

use std::path::PathBuf;

use hop_io::Reader;
use hop_io::tsp::{Cities, RoadOptions, read_cities_with};
use hop_opt::tsp::{Metric, Route, Traffic};
use pyo3::prelude::*;

use crate::arrays::{Entries, Matrix, Rows};
use crate::error::{Result, require};
use crate::job::Job;
use crate::keywords::Keywords;
use crate::reading::{FOR_FILES, Read, read_files};

#[derive(FromPyObject)]
pub enum Source<'py> {
    File { path: PathBuf },
    Points { points: Rows<'py> },
    Distances { distances: Matrix<'py> },
    Roads { roads: Entries<'py> },
}

/// The cities, with the arguments `names`, `open`, `from_`, `to` and `fixed_edges`.
pub fn cities(source: Source<'_>, keywords: &Keywords<'_>) -> Result<Read<Cities>> {
    let Read { contents: mut cities, notes } = read(source, keywords)?;
    if let Some(names) = keywords.get::<Vec<String>>("names")? {
        hop_core::check::size("names", cities.instance.cities(), names.len())?;
        cities.names = Some(names);
    }
    let from = city(&cities, "from_", keywords)?;
    let to = city(&cities, "to", keywords)?;
    let route = Route::new(keywords.or_default("open")?, from, to);
    cities.instance = cities.instance.with_route(route)?;
    if let Some(mut edges) = keywords.get::<Vec<[usize; 2]>>("fixed_edges")? {
        edges.extend(cities.instance.fixed_edges());
        cities.instance = cities.instance.with_fixed_edges(&edges)?;
    }
    Ok(Read { contents: cities, notes })
}

fn read(source: Source<'_>, keywords: &Keywords<'_>) -> Result<Read<Cities>> {
    let job = Job::from(keywords)?;
    let reader = Reader::new(job.limit);
    let options = RoadOptions { no_road: keywords.parse("no_road")?, traffic: traffic(keywords)? };
    if !matches!(source, Source::Points { .. }) {
        keywords.refuse(&["metric"], "without an array of points")?;
    }
    let contents = match source {
        Source::File { path } => {
            return read_files(keywords, move |reader| {
                Ok(read_cities_with(&path, &options, reader)?)
            });
        }
        Source::Points { points } => {
            require(
                options == RoadOptions::default(),
                "points have no roads to miss or to direct",
            )?;
            let metric = keywords.get("metric")?.unwrap_or(Metric::Euclidean);
            // The others are TSPLIB's, which round to whole numbers.
            let is_exact = matches!(metric, Metric::Euclidean | Metric::GreatCircle);
            require(
                is_exact,
                "the metric is euclidean or great-circle; for others, give distances",
            )?;
            let points = points.to_matrix(&job)?;
            job.run(move |_| Ok(Cities::of_points("points", points, metric)?))?
        }
        Source::Distances { distances } => {
            let values = distances.to_values(&job)?;
            job.run(move |_| Ok(Cities::of_distances("distances", values, &options, &reader)?))?
        }
        Source::Roads { roads } => {
            let (count, _) = roads.shape;
            let roads = roads.to_list(&job)?;
            job.run(move |_| Ok(Cities::of_roads("roads", count, roads, &options)?))?
        }
    };
    keywords.refuse(FOR_FILES, "without a file")?;
    Ok(Read { contents, notes: Vec::new() })
}

fn traffic(keywords: &Keywords<'_>) -> Result<Option<Traffic>> {
    let is_one_way: bool = keywords.or_default("one_way")?;
    let is_two_way: bool = keywords.or_default("two_way")?;
    require(!(is_one_way && is_two_way), "give one_way or two_way, and not both")?;
    Ok(is_one_way.then_some(Traffic::OneWay).or(is_two_way.then_some(Traffic::TwoWay)))
}

/// The index of the city that an argument gives by its index or its name.
fn city(cities: &Cities, argument: &str, keywords: &Keywords<'_>) -> Result<Option<usize>> {
    match keywords.object(argument).map(|city| city.extract::<String>()) {
        Some(Ok(name)) => Ok(Some(cities.find(&name)?)),
        _ => keywords.get(argument),
    }
}
