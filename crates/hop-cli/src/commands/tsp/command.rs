//! The steps of `hop tsp`: read, export, solve or score, and write.

use std::path::Path;

use anyhow::{Context, Result, bail};
use hop_io::tsp::{Cities, read_cities_with, read_tour, write_tour};
use hop_opt::tsp::{Settings, Tour, bytes_to_solve};

use super::flags::Args;
use super::solved::Solved;
use crate::session::{Exit, Session, Usage};

pub fn run(args: &Args, session: &Session) -> Result<Exit> {
    let options = args.method_options();
    let only_scores = args.score.is_some() && !options.exporting;
    if only_scores && options.constants.is_some() {
        bail!(Usage::no_effect("--penalties", "with --score"));
    }
    let method = options.method()?;
    session.check_outputs(args.inputs(), args.outputs())?;

    let Inputs { cities, start, scored_tour } = read_inputs(args, session)?;
    let file_name = || args.file.display().to_string();
    let exported = args.exports.write(&cities.instance, options.export_constants(), session);
    let qubo_offset = exported.with_context(file_name)?;

    let mut solved = if let Some(tour) = scored_tour {
        Solved::scored(&cities, tour)?
    } else {
        let bytes = bytes_to_solve(&cities.instance, method);
        session
            .memory_limit()
            .allow("a tour of this many cities", bytes)
            .with_context(file_name)?;
        let settings = Settings {
            method,
            budget: args.search.budget(args.rounds),
            runs: args.runs.map(|runs| runs as usize),
            start,
            target: args.target,
            seed: session.seed(),
        };
        Solved::new(&cities, settings, session).with_context(file_name)?
    };
    solved.qubo_offset = qubo_offset;

    if let Some(path) = &args.output
        && let Some(tour) = &solved.solution.tour
    {
        solved.shows_whole_tour = !session.save(Some(path), |path| write_tour(path, &cities, tour));
    }
    let plotted = solved.plotted();
    let figure = || if args.search.is_animated() { plotted.animation() } else { plotted.figure() };
    args.search.save("length", &solved.solution.history, figure, session);
    match session.report(&solved)? {
        Exit::Done if solved.solution.tour.is_none() => Ok(Exit::NoSolution),
        exit => Ok(exit),
    }
}

/// What the files on the command line hold.
struct Inputs {
    cities: Cities,
    start: Option<Tour>,
    scored_tour: Option<Tour>,
}

fn read_inputs(args: &Args, session: &Session) -> Result<Inputs> {
    let options = args.road_options();
    let mut cities =
        args.reading.read(session, |reader| Ok(read_cities_with(&args.file, &options, reader)?))?;
    let file_name = || args.file.display().to_string();
    let route = args.route(&cities).with_context(file_name)?;
    cities.instance = cities.instance.with_route(route).with_context(file_name)?;
    let tour_in = |path: &Path| read_tour(path, &cities, session.reader());
    let start = args.start.as_deref().map(tour_in).transpose()?;
    let scored_tour = args.score.as_deref().map(tour_in).transpose()?;
    Ok(Inputs { cities, start, scored_tour })
}
