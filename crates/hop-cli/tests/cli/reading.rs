//! The flags that settle how a file is read, and the report on what was read.

use serde_json::json;

use crate::Folder;

#[test]
fn each_question_names_a_flag_that_answers_it() {
    let folder = Folder::new();
    let cases = [
        ("store p -o m.hop --rule softmax", "0,1,2\n5,3,4\n6,7,9", "--header", "patterns", 2),
        ("store p -o m.hop --rule softmax", "0,1,2\n5,3,4\n6,7,9", "--no-header", "patterns", 3),
        ("store p -o m.hop --rule softmax", "1,0.5\n2,0.1\n3,0.4", "--labels 1", "neurons", 1),
        ("store p -o m.hop", "110\n010\n\n100\n111", "--size 3x2", "neurons", 6),
        ("tsp p", "name,x,y\n#A,0,0\nB,3,0\nC,0,4", "--labels 1", "length", 12),
        ("maxcut p --format edges", "0,1,2\n0,1,3\n1,2,4", "--header", "cut", 7),
        ("qubo p --format coo", "0 0 1\n0 1 2", "--vartype spin", "objective", -3),
    ];
    for (line, text, flag, key, value) in cases {
        folder.write("p", text);
        folder.refuses(line, 1, flag);
        assert_eq!(folder.json(&format!("{line} {flag}"))[key], value, "{line} {flag}");
    }
}

#[test]
fn the_report_says_what_was_not_data() {
    let folder = Folder::new();
    folder.write("c.csv", "name,x,y,size\nA,0,0,5\nB,3,4,6");
    let [report, _] = folder.run("tsp c.csv", 0);
    assert!(
        report.ends_with(
            "read      c.csv: line 1 as the header, column 1 as labels, column 4 as unused\n"
        ),
        "{report}"
    );
    assert_eq!(
        folder.json("tsp c.csv")["read"][0],
        json!({"file": "c.csv", "line": 1, "as": "the header"})
    );
    assert_eq!(folder.json("maxcut samples/petersen.txt")["read"], json!([]));
}

#[test]
fn a_reading_flag_with_no_table_is_refused() {
    let folder = Folder::new();
    folder.refuses("store samples/digits --header -o m.hop", 2, "--header has no effect");
    folder.refuses("maxcut samples/petersen.txt --labels 1", 2, "--labels has no effect");
    folder.refuses(
        "store samples/digits --polarity inverse -o m.hop",
        2,
        "--polarity has no effect",
    );
}

#[test]
fn names_are_parallel_to_the_solution() {
    let folder = Folder::new();
    folder.write("g.txt", "Bonn Ulm 2\nUlm Kiel 3");
    let report = folder.json("maxcut g.txt --format edges");
    assert_eq!(report["names"], json!(["Bonn", "Ulm", "Kiel"]));
    assert!([json!([0, 1, 0]), json!([1, 0, 1])].contains(&report["solution"]));
}
