//! Quadratic assignment.

use std::path::Path;

use anyhow::anyhow;
use hop_io::qap::{Plant, read_assignment, read_matrices, read_qaplib, write_assignment};
use hop_opt::qap::{Settings, Solution, bytes_needed, solve};
use hop_plot::Figure;
use pyo3::prelude::*;

use crate::answer::{Answer, Solved};
use crate::arrays::Rows;
use crate::error::Result;
use crate::job::Job;
use crate::keywords::Keywords;
use crate::outputs::Plain;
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

struct Assigned {
    plant: Plant,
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
    let Read { contents: plant, notes } = plant(flow, distance, &keywords, &job)?;
    let start = keywords.or_file("start")?;
    let mut settings = Settings {
        budget: keywords.budget("sweeps")?,
        target: keywords.get("target")?,
        start: None,
        seed: keywords.or_default("seed")?,
    };
    let reader = hop_io::Reader::new(job.limit);
    let ((plant, solution), seconds) = job.time(move |observer| {
        reader.limit().allow("this assignment", bytes_needed(plant.instance.size()))?;
        let read = |path: &Path| read_assignment(path, &plant, &reader);
        settings.start = start.map(|start| start.read(read)).transpose()?;
        let solution = solve(&plant.instance, &settings, observer)?;
        Ok((plant, solution))
    })?;
    let facilities = plant.facilities.clone();
    let locations = plant.locations.clone();
    let answer = Answer::new(Assigned { plant, solution: solution.clone(), seconds });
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
            let flow = flow.to_matrix(job)?;
            let distance = distance.to_matrix(job)?;
            let mut read = read_files(keywords, move |reader| {
                Ok(Plant::of_matrices("the matrices".as_ref(), &flow, distance, reader)?)
            })?;
            read.contents.facilities = keywords.get("facilities")?;
            read.contents.locations = keywords.get("locations")?;
            Ok(read)
        }
        (OrFile::File(flow), Some(OrFile::File(distance))) => {
            read_files(keywords, move |reader| Ok(read_matrices(&flow, &distance, reader)?))
        }
        (OrFile::File(both), None) => {
            read_files(keywords, move |reader| Ok(read_qaplib(&both, reader)?))
        }
        _ => Err(anyhow!(
            "give flow and distance as two matrices or two files, or give one QAPLIB file"
        )
        .into()),
    }
}

impl Solved for Assigned {
    fn figure(&self) -> anyhow::Result<Figure> {
        hop_plot::qap::figure(&self.plant, &self.solution, self.seconds)
    }

    fn save(&self, path: &Path) -> Result<()> {
        Ok(write_assignment(path, &self.solution.assignment)?)
    }
}
