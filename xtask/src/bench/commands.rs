//! Every command as a whole process, on a tiny input, a usual one and one ten times larger.
//!
//! `solve ms` is the library call inside it, as the command reports it.

use anyhow::Result;
use hop_core::{Patterns, Random};
use serde_json::json;

use super::memory::save;
use super::{Bench, SIZES, number};

/// Each line, with what stands for `@` at each size.
const COMMANDS: [(&str, [&str; 3]); 24] = [
    ("store @.npy -o @.hop", SIZES),
    ("store @.csv --rule hebb -o @.hop", SIZES),
    ("store @ --rule dense -o images.hop", SIZES),
    ("store @.npy --rule projection -o other.hop", SIZES),
    ("store small-@.npy --rule storkey -o other.hop", SIZES),
    ("store small-@.npy --rule margin -o other.hop", SIZES),
    ("store @.npy --rule softmax -o real-@.hop", SIZES),
    ("recall @.hop --noise 0.1 -o out.npy", SIZES),
    ("recall @.hop --noise 0.1", SIZES),
    ("recall @.hop --noise 0.1 -o out.npy --plot out.png", SIZES),
    ("recall @.hop --noise 0.1 -o out.npy --plot out.svg", SIZES),
    ("recall @.hop --noise 0.1 -o out.npy --update ode", SIZES),
    ("recall real-@.hop --noise 0.1 -o out.npy", SIZES),
    ("inspect @.hop", SIZES),
    ("basins @.hop --trials 2 --noise 0.1,0.3", SIZES),
    ("bam store @.npy @.npy -o pairs-@.hop", SIZES),
    ("bam recall pairs-@.hop --x @.npy --noise 0.1 -o out.npy", SIZES),
    ("network weights-@.csv -o net-@.hop", ["4", "17", "20"]),
    ("states net-@.hop", ["4", "17", "20"]),
    ("capacity --loads 0.05,0.1,0.15 --trials 20 --neurons @", ["50", "1000", "3162"]),
    ("tsp cities-@.csv", ["10", "200", "2000"]),
    ("maxcut graph-@.txt", ["10", "1000", "10000"]),
    ("qubo graph-@.txt --format biqmac", ["10", "1000", "10000"]),
    ("demo @", ["memory", "tsp", "maxcut"]),
];

pub(super) fn run(bench: &mut Bench<'_>) -> Result<()> {
    write_inputs(bench)?;
    for (line, fillings) in COMMANDS {
        if !bench.wants(line) {
            continue;
        }
        let mut row = json!({ "command": line });
        for (size, filling) in SIZES.iter().zip(fillings) {
            let runs = (0..3)
                .map(|_| bench.hop.run(&bench.folder, &line.replace('@', filling), &[]))
                .collect::<Result<Vec<_>>>()?;
            let best =
                runs.iter().min_by(|a, b| a.seconds.total_cmp(&b.seconds)).unwrap_or(&runs[0]);
            row[format!("{size} ms")] = (1e3 * best.seconds).into();
            row[format!("{size} solve ms")] = (1e3 * number(&best.json, "seconds")).into();
            row[format!("{size} MB")] = best.megabytes.into();
        }
        bench.record(row);
    }
    Ok(())
}

fn write_inputs(bench: &Bench<'_>) -> Result<()> {
    let random = &mut Random::new(1);
    let write = |name: String, text: String| bench.shell.write_file(bench.folder.join(name), text);
    for (size, (count, side), small) in [
        ("tiny", (3, 8), (3, 25)),
        ("usual", (50, 64), (30, 256)),
        ("large", (125, 128), (75, 512)),
    ] {
        let patterns = Patterns::random(count, side * side, random)?;
        save(bench, &format!("{size}.npy"), patterns.iter())?;
        save(bench, &format!("{size}.csv"), patterns.iter())?;
        save(
            bench,
            &format!("small-{size}.npy"),
            Patterns::random(small.0, small.1, random)?.iter(),
        )?;
        bench.hop.run(
            &bench.folder,
            &format!("store {size}.npy --size {side}x{side} -o other.hop"),
            &[],
        )?;
        bench.hop.run(&bench.folder, &format!("recall other.hop -o {size}"), &[])?;
    }
    for neurons in [4, 17, 20] {
        let weights = ndarray::Array2::from_shape_simple_fn((neurons, neurons), || random.normal());
        hop_io::write_matrix(
            &bench.folder.join(format!("weights-{neurons}.csv")),
            (&weights + &weights.t()).view(),
        )?;
    }
    for (cities, nodes) in [(10, 10), (200, 1000), (2000, 10_000)] {
        write(format!("cities-{cities}.csv"), super::tsp::random_cities(cities)?)?;
        write(format!("graph-{nodes}.txt"), super::qubo::random_graph(nodes, 3 * nodes)?)?;
    }
    Ok(())
}
