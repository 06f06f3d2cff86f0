//! A sparse list of roads, in memory in proportion to their number.

use hop_core::{Error, Result, check};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

/// A road between two cities, which are numbered from 0.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Road {
    /// Where it begins.
    pub from: usize,
    /// Where it ends.
    pub to: usize,
    /// Its length. An infinite road is as good as none.
    pub length: f64,
}

/// Which ways the roads of a list can be travelled.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Traffic {
    /// Both ways, at the same length.
    TwoWay,
    /// Only as it is listed.
    OneWay,
}

impl Road {
    fn reversed(self) -> Self {
        Self { from: self.to, to: self.from, ..self }
    }

    fn check(self, cities: usize) -> Result<()> {
        check_city(self.from, cities)?;
        check_city(self.to, cities)?;
        check_distance(self.length)
    }
}

pub(super) fn check_city(city: usize, cities: usize) -> Result<()> {
    if city < cities {
        return Ok(());
    }
    let number = city.saturating_add(1);
    Err(Error::Invalid(format!("city {number} is not among the {cities} cities")))
}

/// A distance is 0 or more, or is infinite where there is no road.
pub(super) fn check_distance(distance: f64) -> Result<()> {
    if distance == f64::INFINITY {
        return Ok(());
    }
    check::finite("a distance", [distance])?;
    check::non_negative("a distance", distance)
}

/// The roads that leave each city, in the order of the cities that they lead to.
#[derive(Debug, Clone, PartialEq)]
pub(super) struct Roads {
    /// Where each city's roads begin in the two lists, and at last their length.
    starts: Vec<usize>,
    destinations: Vec<u32>,
    lengths: Vec<f64>,
}

impl Roads {
    pub(super) fn checked(cities: usize, roads: &[Road], traffic: Traffic) -> Result<Self> {
        for road in roads {
            road.check(cities)?;
        }
        let mut one_way = roads.to_vec();
        if traffic == Traffic::TwoWay {
            one_way.extend(roads.iter().map(|road| road.reversed()));
        }
        Ok(Self::new(cities, one_way))
    }

    /// Of several roads between the same cities, a tour would take the shortest, so only that is kept.
    pub(super) fn new(cities: usize, mut roads: Vec<Road>) -> Self {
        let ends = |road: &Road| (road.from, road.to);
        roads.retain(|road| road.from != road.to && road.length.is_finite());
        roads
            .par_sort_unstable_by(|a, b| ends(a).cmp(&ends(b)).then(a.length.total_cmp(&b.length)));
        roads.dedup_by_key(|road| ends(road));

        let mut starts = vec![0; cities + 1];
        for road in &roads {
            starts[road.from + 1] += 1;
        }
        for city in 0..cities {
            starts[city + 1] += starts[city];
        }
        Self {
            starts,
            destinations: roads.iter().map(|road| road.to as u32).collect(),
            lengths: roads.iter().map(|road| road.length).collect(),
        }
    }

    pub(super) fn cities(&self) -> usize {
        self.starts.len() - 1
    }

    pub(super) fn leaving(&self, from: usize) -> impl Iterator<Item = Road> + '_ {
        let road = move |index: usize| Road {
            from,
            to: self.destinations[index] as usize,
            length: self.lengths[index],
        };
        (self.starts[from]..self.starts[from + 1]).map(road)
    }

    pub(super) fn all(&self) -> impl Iterator<Item = Road> + '_ {
        (0..self.cities()).flat_map(|city| self.leaving(city))
    }

    /// The same roads, each run the other way.
    pub(super) fn reversed(&self) -> Self {
        Self::new(self.cities(), self.all().map(Road::reversed).collect())
    }

    #[inline]
    pub(super) fn distance(&self, from: usize, to: usize) -> f64 {
        assert!(to < self.cities(), "there is no city {to}");
        let start = self.starts[from];
        match self.destinations[start..self.starts[from + 1]].binary_search(&(to as u32)) {
            Ok(index) => self.lengths[start + index],
            Err(_) if from == to => 0.0,
            Err(_) => f64::INFINITY,
        }
    }
}
