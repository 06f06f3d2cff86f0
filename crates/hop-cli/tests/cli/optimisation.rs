//! `hop tsp`, `hop maxcut` and `hop qubo`.

use serde_json::json;

use crate::Folder;

/// The x and y of each corner of the first line that a plot draws in the first series' colour.
fn first_series(svg: &str) -> Vec<[i32; 2]> {
    let is_series = |line: &&str| line.starts_with("<polyline") && line.contains("#0072B2");
    let element = svg.lines().find(is_series).unwrap();
    let (_, rest) = element.split_once("points=\"").unwrap();
    let (corners, _) = rest.split_once('"').unwrap();
    let corner = |text: &str| {
        let (x, y) = text.split_once(',').unwrap();
        [x.parse().unwrap(), y.parse().unwrap()]
    };
    corners.split_whitespace().map(corner).collect()
}

#[test]
fn a_written_tour_scores_its_reported_length() {
    let folder = Folder::new();
    let solved = folder.json("tsp samples/capitals.csv -o best.tour --trace t.csv");
    let scored = folder.json("tsp samples/capitals.csv --score best.tour");
    assert_eq!(scored["length"], solved["length"]);
    assert_eq!(solved["tour"][0], 1);
    assert_eq!(solved["names"][0], "Amsterdam");

    let trace = folder.read("t.csv");
    let (_, last_length) = trace.trim_end().rsplit_once(',').unwrap();
    assert_eq!(trace.lines().next(), Some("seconds,length"));
    assert_eq!(last_length.parse().ok(), solved["length"].as_f64());
}

#[test]
fn the_plot_draws_the_tour_to_scale() {
    let folder = Folder::new();
    folder.write("box.csv", "0,0\n40,30\n40,0\n0,30");
    folder.json("tsp box.csv --plot tour.svg");
    let svg = folder.read("tour.svg");
    assert!(svg.contains(": length 140"));

    let corners = first_series(&svg);
    assert_eq!(corners.len(), 5);
    assert_eq!(corners[0], corners[4]);
    // The shortest tour runs along the sides, and the file's order would cross the middle.
    let mut sides = Vec::new();
    for &[[x, y], [next_x, next_y]] in corners.array_windows() {
        assert!(x == next_x || y == next_y, "{corners:?}");
        sides.push(f64::from((x - next_x).abs() + (y - next_y).abs()));
    }
    sides.sort_by(f64::total_cmp);
    assert!((sides[0] / sides[3] - 0.75).abs() < 0.01, "{sides:?}");
}

#[test]
fn the_plot_of_a_search_climbs_through_the_values_of_its_trace() {
    let folder = Folder::new();
    let edges: String =
        (0..900).map(|edge| format!("{} {}\n", edge % 300, edge * edge % 293)).collect();
    folder.write("graph.txt", &edges);
    let solved =
        folder.json("maxcut graph.txt --format edges --sweeps 1000 --plot p.svg --trace t.csv");
    let svg = folder.read("p.svg");
    assert!(svg.contains(&format!("Best cut: {}", solved["cut"])));

    let improvements = folder.read("t.csv").lines().skip(1).count();
    let heights: Vec<i32> = first_series(&svg).iter().map(|[_, y]| -y).collect();
    assert_eq!(heights.len(), 2 * improvements);
    assert!(heights.is_sorted() && heights.first() < heights.last(), "{heights:?}");
}

#[test]
fn an_invalid_end_state_exits_with_3_and_writes_no_tour() {
    let folder = Folder::new();
    let [report, _] =
        folder.run("tsp samples/ten.csv --method discrete --update sync -o t.tour --json", 3);
    assert!(
        report.contains(r#""length":null,"tour":null,"open":false,"runs":1,"valid_runs":0"#),
        "{report}"
    );
    assert!(!folder.path("t.tour").exists());
}

#[test]
fn a_flag_that_the_method_would_ignore_is_named() {
    let folder = Folder::new();
    for (flags, cause) in [
        ("--update sync", "--update has no effect without --method discrete"),
        ("--method tank --cool", "--cool has no effect without --method discrete"),
        (
            "--preset 1985 --cooling-steps 3",
            "--cooling-steps has no effect without --method anneal",
        ),
        ("--method discrete --preset 1985", "--preset has no effect without --method tank"),
        ("--method anneal --preset 1985", "no penalties; use --method tank or discrete"),
        ("--score t.tour --penalties 1,1,1,1", "--penalties has no effect with --score"),
    ] {
        folder.refuses(&format!("tsp samples/ten.csv {flags}"), 2, cause);
    }
}

#[test]
fn a_job_past_the_memory_limit_names_the_flag() {
    let folder = Folder::new();
    folder.write("huge.txt", "50000000 1\n1 2 1");
    for line in [
        "tsp samples/ten.csv --method tank --max-memory 10KB",
        "tsp samples/ten.csv --export-qubo q.coo --max-memory 100KB",
        "maxcut huge.txt",
    ] {
        folder.refuses(line, 1, "; raise --max-memory or make the job smaller");
    }
}

#[test]
fn exports_hold_the_same_energy() {
    let folder = Folder::new();
    folder.write("square.csv", "0,0\n0,1\n1,1\n1,0");
    let exported = folder
        .json("tsp square.csv --penalties 5,5,5,1 --export-qubo q.qubo --export-network n.hop");
    assert_eq!(exported["offset"], 80);
    assert_eq!(folder.json("qubo q.qubo")["objective"], 8);
    let recalled = folder.json("recall n.hop --state 1000010000100001");
    assert_eq!(recalled["results"][0]["energy"], 8.0 - 80.0);
}

#[test]
fn fixed_edges_are_honoured_in_solving_and_passed_over_in_scoring() {
    let folder = Folder::new();
    folder.write("f.tsp", "DIMENSION: 4\nEDGE_WEIGHT_TYPE: EUC_2D\nFIXED_EDGES_SECTION\n1 3\n-1\nNODE_COORD_SECTION\n1 0 0\n2 4 0\n3 4 3\n4 0 3");
    folder.write("t", "1 2 3 4");
    assert_eq!(folder.json("tsp f.tsp --score t")["length"], 14);
    assert_eq!(folder.json("tsp f.tsp")["length"], 16);
    folder.refuses("tsp f.tsp --start t", 1, "lacks the fixed edge from city 1 to city 3");
    folder.refuses("tsp f.tsp --method tank", 1, "no term for a fixed edge");
}

#[test]
fn a_path_has_the_ends_that_are_named_and_can_be_scored_again() {
    let folder = Folder::new();
    folder.write("c.csv", "name,x,y\nA,0,0\nB,1,0\nC,3,0\nD,7,0");
    for (flags, length) in [
        ("--open", 7),
        ("--open --from B", 8),
        ("--to 3", 10),
        ("--from B --to C", 12),
        ("--from C", 14),
    ] {
        assert_eq!(
            folder.json(&format!("tsp c.csv {flags} -o t.csv"))["length"],
            length,
            "{flags}"
        );
        assert_eq!(folder.json(&format!("tsp c.csv {flags} --score t.csv"))["length"], length);
    }
    assert_eq!(folder.json("tsp c.csv --from C")["names"][0], "C");
    assert_eq!(folder.json("tsp c.csv --target 14 --time 1h")["stop"], "target");
    folder.refuses("tsp c.csv --to E", 1, "there is no city");
    folder.refuses("tsp c.csv --open --from A --to A", 1, "cannot end where it begins");
}

#[test]
fn roads_that_allow_no_tour_exit_with_3_and_name_the_missing_one() {
    let folder = Folder::new();
    folder.write("r.csv", "from,to,km\nA,B,1\nB,C,2\nC,D,4");
    let [out, _] = folder.run("tsp r.csv --one-way --json --plot p.svg", 3);
    let report: serde_json::Value = serde_json::from_str(&out).unwrap();
    assert!(report["tour"].is_null() && report["length"].is_null());
    assert_eq!(report["broken"][0], "no road from D to A");
    assert_eq!(folder.json("tsp r.csv --open")["length"], 7);
}

#[test]
fn solutions_come_in_the_files_own_variables_and_sense() {
    let folder = Folder::new();
    folder.write("p.coo", "# vartype=SPIN\n0 0 1\n0 1 2");
    let lowest = folder.json("qubo p.coo -o s.txt");
    assert_eq!(lowest["objective"], -3);
    assert_eq!(lowest["solution"], json!([-1, 1]));
    assert_eq!(folder.read("s.txt"), "-1\n1\n");
    assert_eq!(folder.json("qubo p.coo --maximize")["objective"], 3);
}

#[test]
fn a_search_stops_at_its_target() {
    let solved = Folder::new().json("maxcut samples/petersen.txt --target 12 --time 1h");
    assert_eq!(solved["cut"], 12);
    assert_eq!(solved["stop"], "target");
}

#[test]
fn samples_come_best_first_and_are_read_back_as_starts() {
    let folder = Folder::new();
    let line = "maxcut samples/petersen.txt --samples 30";
    let drawn = folder.json(&format!("{line} --temperature 2 -o all.csv --plot p.svg"));
    let samples = drawn["samples"].as_array().unwrap();
    let cuts: Vec<i64> = samples.iter().map(|sample| sample["cut"].as_i64().unwrap()).collect();
    assert!(cuts.len() == 30 && cuts.is_sorted_by(|a, b| a >= b) && cuts[0] > cuts[29]);
    assert_eq!(drawn["solution"], samples[0]["solution"]);
    for (row, sample) in folder.read("all.csv").lines().zip(samples) {
        assert_eq!(format!("[{row}]"), sample["solution"].to_string());
    }
    let svg = folder.read("p.svg");
    assert!(svg.contains("30 samples; best cut") && svg.contains("of 15 edges"));

    let again = folder.json(&format!("{line} --start all.csv --sweeps 1"));
    assert!(again["samples"][0]["cut"].as_i64().unwrap() >= cuts[0]);
    folder.run(&format!("{line} --target 3"), 2);
    folder.refuses(&format!("{line} --temperature 1 --method tabu"), 2, "no effect");
    folder.run("maxcut samples/petersen.txt --temperature 1", 2);
}

/// Both states of the pair are minima, so a cold sample stays where it starts.
#[test]
fn a_start_is_read_in_each_form_that_a_solution_is_shown_in() {
    let folder = Folder::new();
    folder.write("g.txt", "Ulm Bonn 1");
    let line = "maxcut g.txt --format edges --samples 1 --temperature 0 --start s.csv";
    for start in ["name,value\nBonn,0\nUlm,1", "Ulm,Bonn\n1,0", "1\n0", "1,-1", "10", "+-"] {
        folder.write("s.csv", start);
        assert_eq!(folder.json(line)["solution"], json!([1, 0]), "{start}");
    }
    for (start, cause) in [
        ("101", "3 values"),
        ("1,2", "one is 2"),
        ("name,value\nUlm,1", "Bonn"),
        ("name,value\nUlm,1\nKiel,0", "Kiel"),
    ] {
        folder.write("s.csv", start);
        folder.refuses(line, 1, cause);
    }
}
