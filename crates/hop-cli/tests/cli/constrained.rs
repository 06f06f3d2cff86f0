use serde_json::json;

use crate::Folder;

#[test]
fn a_solution_is_written_by_name_and_read_back() {
    let folder = Folder::new();
    let report = folder.json("solve samples/knapsack.lp -o packed.csv --plot p.svg --trace t.csv");
    let packed =
        json!({"tent": 0, "stove": 1, "water": 1, "food": 1, "camera": 1, "guitar": 0, "map": 1});
    assert_eq!((&report["objective"], &report["optimal"]), (&json!(114), &json!(true)));
    assert_eq!(report["solution"], packed);
    assert!(folder.read("packed.csv").starts_with("name,value\ntent,"));
    assert!(folder.read("p.svg").contains("cooking"));
    assert_eq!(folder.json("solve samples/knapsack.lp --start packed.csv")["solution"], packed);
    folder.write("wide.txt", "2 0 0 0 0 0 0");
    folder.refuses("solve samples/knapsack.lp --start wide.txt", 1, "tent must be from 0 to 1");
}

#[test]
fn an_infeasible_model_names_its_broken_rows_and_exits_with_3() {
    let folder = Folder::new();
    folder.write("m.lp", "min\n x\nst\n fine: x + y >= 1\n much: x + y >= 3\nbin\n x y\nend");
    let [output, _] = folder.run("solve m.lp --json", 3);
    let report: serde_json::Value = serde_json::from_str(&output).unwrap();
    assert_eq!((&report["feasible"], &report["broken"]), (&json!(false), &json!(["much"])));
    assert_eq!(report["solution"], json!({"x": 1, "y": 1}));
}

#[test]
fn the_exported_qubo_has_the_same_optimum() {
    let folder = Folder::new();
    let objective = &folder.json("solve samples/knapsack.lp --export-qubo k.coo")["objective"];
    assert_eq!(folder.json("qubo k.coo")["objective"], -objective.as_i64().unwrap());
}

#[test]
fn every_puzzle_of_the_demo_is_solved() {
    for topic in ["knapsack", "colouring", "sudoku"] {
        assert_eq!(Folder::new().json(&format!("demo {topic} --plot p.svg"))["feasible"], true);
    }
}

#[test]
fn an_assignment_counts_from_one_and_is_read_back() {
    let folder = Folder::new();
    folder.write("q.dat", "3\n0 9 0\n0 0 1\n0 0 0\n\n0 7 7\n7 0 1\n2 7 0");
    let report = folder.json("qap q.dat -o a.txt --plot q.svg");
    assert_eq!((&report["cost"], &report["assignment"]), (&json!(11), &json!([2, 3, 1])));
    assert_eq!(folder.read("a.txt"), "2\n3\n1\n");
    assert_eq!(folder.json("qap q.dat --start a.txt --sweeps 1")["cost"], 11);
    folder.refuses("qap samples/flows.csv", 1, "second file");
}

#[test]
fn plots_name_the_broken_rows_and_the_locations() {
    let folder = Folder::new();
    let names: Vec<String> =
        (0..30).map(|index| format!("x_{}_d{}", index / 6, index % 6)).collect();
    let rows: String = names.iter().map(|name| format!(" {name} <= 1\n")).collect();
    let model =
        format!("min\n x_0_d0\nst\n{rows} crowd: x_0_d1 >= 2\nbin\n {}\nend", names.join(" "));
    folder.write("m.lp", &model);
    folder.run("solve m.lp --sweeps 5 --plot m.svg", 3);
    let plot = folder.read("m.svg");
    assert!(["Broken: crowd", "\nx_4\n", "\nd5\n"].iter().all(|text| plot.contains(text)));
    folder.run("qap samples/flows.csv samples/distances.csv --plot q.svg", 0);
    let plot = folder.read("q.svg");
    assert!(plot.contains("\nE\n") && !plot.contains("\n-35\n"));
}
