//! The tables and lists that optimisation problems come in, and the names of their outputs.

use serde_json::json;

use crate::Folder;

#[test]
fn edges_weigh_their_only_numeric_attribute() {
    let folder = Folder::new();
    folder.write("g", "0 1 {'cost': 4, 'toll': True}\n1 2 {'at': (1, 2), 'cost': np.int64(5)}");
    let report = folder.json("maxcut g --format edges");
    assert_eq!(report["cut"], 9);
    assert_eq!(report["read"][0]["as"], "the attribute \"cost\" as the weights");
    folder.write("g", "0 1 {'cost': 4, 'weight': 2}\n1 2 {'cost': 5}");
    assert_eq!(folder.json("maxcut g --format edges")["cut"], 3);
    folder.write("g", "0 1 {'cost': 4, 'km': 2}");
    folder.refuses("maxcut g --format edges", 1, "\"cost\" and \"km\" could each");
    folder.write("g", "0 1 {'cost': 4}\n1 2 {}");
    folder.refuses("maxcut g --format edges", 1, "line 2: this edge has no \"cost\"");
}

#[test]
fn a_list_of_three_entries_is_no_matrix() {
    let folder = Folder::new();
    for text in [
        "i,j,value\n0,0,-1\n0,1,2\n1,1,-3",
        "value,j,i\n-1,0,0\n2,1,0\n-3,1,1",
        ",u,v,bias\n0,a,a,-1\n1,a,b,2\n2,b,b,-3",
    ] {
        folder.write("q.csv", text);
        folder.refuses("qubo q.csv", 1, "--vartype");
        folder.refuses("qubo q.csv --format matrix", 1, "a list of entries");
        let report = folder.json("qubo q.csv --vartype binary");
        assert_eq!((&report["objective"], &report["solution"]), (&json!(-3), &json!([0, 1])));
    }
    folder.write("q.csv", "i,j,value\n0,1,2\nNaN,1,-3");
    folder.refuses("qubo q.csv --vartype binary", 1, "line 3: \"NaN\" is not the number");
    folder.write("q.csv", "i,j,k\n-1,0,0\n0,-2,0\n0,0,-3");
    assert_eq!(folder.json("qubo q.csv")["objective"], -6);
    folder.write("roads.csv", "i,j,distance\n0,1,5\n1,2,3\n2,0,4");
    assert_eq!(folder.json("tsp roads.csv")["length"], 12);
}

#[test]
fn dimods_own_files_are_named() {
    let folder = Folder::new();
    folder.write("m.bqm", "DIMODBQM\x02\0");
    folder.refuses("qubo m.bqm", 1, "dimod.serialization.coo");
    folder.write("m.json", r#"{"type": "BinaryQuadraticModel", "use_bytes": false}"#);
    folder.refuses("qubo m.json", 1, "dimod's JSON");
    folder.write("m.cqm", "DIMODCQM\x02\0");
    folder.refuses("solve m.cqm", 1, "dimod.lp.dump");
}

#[test]
fn stops_are_named_by_the_column_that_tells_them_apart() {
    let folder = Folder::new();
    for text in [
        "city,address,lat,lon\nBerlin,Depot,52.5,13.4\nBerlin,Mill,52.4,13.3",
        ",order,address,zip,lat,lon\n0,1001,Depot,10115,52.5,13.4\n1,1007,Mill,10117,52.4,13.3",
    ] {
        folder.write("stops.csv", text);
        assert_eq!(folder.json("tsp stops.csv --from Mill")["names"], json!(["Mill", "Depot"]));
    }
}

#[test]
fn degrees_with_no_known_heading_are_said_to_be_taken_as_a_plane() {
    let folder = Folder::new();
    folder
        .write("stops.csv", "name,Breite,Länge\nDepot,52.52,13.4\nMill,52.45,13.38\nInn,52.5,13.3");
    let [report, _] = folder.run("tsp stops.csv", 0);
    assert!(report.contains("plane coordinates") && report.contains("head them lat and lon"));
}

#[test]
fn a_solution_is_in_the_format_that_its_name_promises() {
    let folder = Folder::new();
    for command in [
        "solve samples/knapsack.lp",
        "qap samples/flows.csv samples/distances.csv",
        "qubo samples/choice.coo",
        "maxcut samples/petersen.txt",
        "tsp samples/capitals.csv",
    ] {
        for name in ["s.json", "s.xlsx", "s.npz"] {
            let [_, error] = folder.run(&format!("{command} -o {name}"), 2);
            assert!(error.contains(name) && !folder.path(name).exists(), "{error}");
        }
        folder.run(&format!("{command} -o s.tsv"), 0);
        assert!(!folder.read("s.tsv").contains([',', ':']), "{command}");
        folder.run(&format!("{command} --start s.tsv"), 0);
    }
}
