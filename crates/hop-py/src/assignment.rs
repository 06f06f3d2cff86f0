//! Quadratic assignment.

use std::path::{Path, PathBuf};

use anyhow::anyhow;
use hop_io::qap::{read_assignment, read_matrices, read_qaplib, write_assignment};
use hop_opt::qap::{Instance, Settings, Solution, bytes_needed, solve};
use hop_plot::Figure;
use pyo3::prelude::*;

use crate::answer::{Answer, Solved};
use crate::arrays::{Plain, Rows};
use crate::error::Result;
use crate::job::Job;
use crate::keywords::Keywords;
use crate::reading::{FOR_FILES, OrFile, Read, read_files};

#[derive(IntoPyObject)]
pub struct Outcome {
    solution: Plain<Solution>,
    facilities: Option<Vec<String>>,
    locations: Option<Vec<String>>,
    seconds: f64,
    notes: Vec<String>,
    answer: Answer,
}

struct Plant {
    instance: Instance,
    facilities: Option<Vec<String>>,
    locations: Option<Vec<String>>,
}

struct Assigned {
    instance: Instance,
    facilities: Option<Vec<String>>,
    solution: Solution,
    seconds: f64,
}

#[pyfunction]
pub fn qap(
    flow: OrFile<Rows<'_>>,
    distance: Option<OrFile<Rows<'_>>>,
    keywords: Keywords<'_>,
) -> Result<Outcome> {
    let job = Job::from(&keywords)?;
    let Read { contents, notes } = plant(flow, distance, &keywords, &job)?;
    let Plant { instance, facilities, locations } = contents;
    let start = keywords.or_file("start")?;
    let mut settings = Settings {
        budget: keywords.budget("sweeps")?,
        target: keywords.get("target")?,
        start: None,
        seed: keywords.or_default("seed")?,
    };
    let reader = hop_io::Reader::new(job.limit);
    let ((instance, solution), seconds) = job.time(move |observer| {
        reader.limit().allow("this assignment", bytes_needed(instance.size()))?;
        let read = |path: &Path| read_assignment(path, &instance, &reader);
        settings.start = start.map(|start| start.read(read)).transpose()?;
        let solution = solve(&instance, &settings, observer)?;
        Ok((instance, solution))
    })?;
    let answer = Answer::new(Assigned {
        instance,
        facilities: facilities.clone(),
        solution: solution.clone(),
        seconds,
    });
    Ok(Outcome { solution: Plain(solution), facilities, locations, seconds, notes, answer })
}

fn plant(
    flow: OrFile<Rows<'_>>,
    distance: Option<OrFile<Rows<'_>>>,
    keywords: &Keywords<'_>,
    job: &Job<'_>,
) -> Result<Read<Plant>> {
    match (flow, distance) {
        (OrFile::Given(flow), Some(OrFile::Given(distance))) => {
            keywords.refuse(FOR_FILES, "without files")?;
            let instance =
                Instance::new(flow.to_matrix(job)?.view(), distance.to_matrix(job)?.view())?;
            let contents = Plant { instance, facilities: None, locations: None };
            Ok(Read { contents, notes: Vec::new() })
        }
        (OrFile::File(flow), Some(OrFile::File(distance))) => {
            read_plant(flow, Some(distance), keywords)
        }
        (OrFile::File(both), None) => read_plant(both, None, keywords),
        _ => Err(anyhow!(
            "give flow and distance as two matrices or two files, or give one QAPLIB file"
        )
        .into()),
    }
}

fn read_plant(
    flow: PathBuf,
    distance: Option<PathBuf>,
    keywords: &Keywords<'_>,
) -> Result<Read<Plant>> {
    read_files(keywords, move |reader| {
        let read = match distance {
            Some(distance) => read_matrices(&flow, &distance, reader)?,
            None => read_qaplib(&flow, reader)?,
        };
        Ok(Plant {
            instance: read.instance,
            facilities: read.facilities,
            locations: read.locations,
        })
    })
}

impl Solved for Assigned {
    fn figure(&self) -> anyhow::Result<Figure> {
        hop_plot::qap::figure(
            &self.instance,
            self.facilities.as_deref(),
            &self.solution,
            self.seconds,
        )
    }

    fn save(&self, path: &Path) -> Result<()> {
        Ok(write_assignment(path, &self.solution.assignment)?)
    }
}
