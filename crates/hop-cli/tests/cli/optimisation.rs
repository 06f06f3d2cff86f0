use serde_json::json;

use crate::Folder;

#[test]
fn a_written_tour_scores_its_reported_length() {
    let folder = Folder::new();
    let solved = folder.json("tsp samples/capitals.csv -o best.tour --trace t.csv");
    assert_eq!(
        folder.json("tsp samples/capitals.csv --score best.tour")["length"],
        solved["length"]
    );
    assert_eq!((&solved["tour"][0], &solved["names"][0]), (&json!(1), &json!("Amsterdam")));
    assert!(folder.read("t.csv").trim_end().ends_with(&solved["length"].to_string()));
}

#[test]
fn an_invalid_end_state_exits_with_3_and_writes_no_tour() {
    let folder = Folder::new();
    let [report, _] =
        folder.run("tsp samples/ten.csv --method discrete --update sync -o t.tour --json", 3);
    assert!(
        report.contains(r#""length":null,"tour":null,"runs":1,"valid_runs":0"#)
            && !folder.path("t.tour").exists()
    );
    folder.refuses("tsp samples/ten.csv --method anneal --preset 1985", 2, "no penalties");
}

#[test]
fn exports_hold_the_same_energy() {
    let folder = Folder::new();
    folder.write("square.csv", "0,0\n0,1\n1,1\n1,0");
    assert_eq!(
        folder
            .json("tsp square.csv --penalties 5,5,5,1 --export-qubo q.qubo --export-network n.hop")
            ["offset"],
        80
    );
    assert_eq!(folder.json("qubo q.qubo")["objective"], 8);
    assert_eq!(
        folder.json("recall n.hop --state 1000010000100001")["results"][0]["energy"],
        8.0 - 80.0
    );
}

#[test]
fn fixed_edges_are_scored_but_not_solved() {
    let folder = Folder::new();
    folder.write("f.tsp", "DIMENSION: 2\nEDGE_WEIGHT_TYPE: EUC_2D\nFIXED_EDGES_SECTION\n1 2\n-1\nNODE_COORD_SECTION\n1 0 0\n2 3 4");
    folder.write("t", "1 2");
    assert_eq!(folder.json("tsp f.tsp --score t")["length"], 10);
    folder.refuses("tsp f.tsp", 1, "FIXED_EDGES_SECTION");
}

#[test]
fn solutions_come_in_the_files_own_variables_and_sense() {
    let folder = Folder::new();
    folder.write("p.coo", "# vartype=SPIN\n0 0 1\n0 1 2");
    let (low, high) = (folder.json("qubo p.coo -o s.txt"), folder.json("qubo p.coo --maximize"));
    assert_eq!(
        [&low["objective"], &low["solution"], &high["objective"]],
        [&json!(-3), &json!([-1, 1]), &json!(3)]
    );
    assert_eq!(folder.read("s.txt"), "-1\n1\n");
    let cut = folder.json("maxcut samples/petersen.txt --target 12 --time 1h");
    assert_eq!([&cut["cut"], &cut["stop"]], [&json!(12), &json!("target")]);
}
