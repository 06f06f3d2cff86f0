use std::path::Path;

use hop_core::{Coding, State};
use hop_io::quadratic::{
    Format, Graph, GraphFormat, Names, Qubo, QuboOptions, read_graph, read_qubo, write_qubo,
    write_solution,
};
use hop_io::{MemoryLimit, Reader, Remedy};
use hop_opt::quadratic::Model;

use crate::common::{Files, assert_asks, assert_refused, assert_remedy, holding};

fn qubo_with(name: &str, text: &str, options: QuboOptions) -> hop_io::Result<Qubo> {
    read_qubo(Path::new(name), options, &Reader::default().with_bytes(name, text))
}

fn qubo(name: &str, text: &str) -> hop_io::Result<Qubo> {
    qubo_with(name, text, QuboOptions::default())
}

fn graph(text: &str, format: Option<GraphFormat>) -> hop_io::Result<Graph> {
    read_graph(Path::new("p"), format, &holding(text).reader)
}

fn edges(text: &str) -> hop_io::Result<Graph> {
    graph(text, Some(GraphFormat::Edges))
}

/// The values of a model of two variables at 00, 10, 01 and 11.
fn values(model: &Model) -> Vec<f64> {
    (0..4).map(|bits| model.value(&State::from_words(vec![bits], 2)).unwrap()).collect()
}

fn path_graph() -> Model {
    Model::max_cut(3, [(0, 1, 1.0), (1, 2, 2.0)]).unwrap()
}

#[test]
fn each_qubo_format_counts_entries_its_own_way() {
    let files = [
        ("p.sparse", "2 3 stray\n1 1 -1\n2 2 1.\n1 2 2"),
        ("p.sparse", "1\n2 3\n1 1 -1\n2 2 1\n1 2 2"),
        ("p.txt", "c hello\np qubo 0 2 2 1\n0 0 -1\n1 1 1\n0 1 4"),
        ("p.txt", "c scale : 2\np qubo 0 2 2 1\n0 0 -0.5\n1 1 0.5\n0 1 2"),
        ("p.coo", "# vartype=BINARY\n0 0 -1\n1 1 1e0\n0 1 3\n1 0 1"),
        ("p.coo", "# vartype=BINARY\n0;0;-1,0\n1;1;1\n0;1;4,0"),
        ("p.csv", "-1,3\n1,1"),
        ("p.csv", "-1,7/2\n1/2,1"),
        ("p.csv", "-1;4,0\n0;1"),
        ("p.csv", ",b,a\na,3,-1\nb,1,1"),
        ("p.csv", "0,1\n-1,3\n1,1"),
        ("p.mtx", "%%MatrixMarket matrix coordinate real symmetric\n2 2 3\n1 1 -1\n2 1 2\n2 2 1"),
    ];
    for (name, text) in files {
        assert_eq!(values(&qubo(name, text).expect(text).model), [0., -1., 1., 4.], "{text}");
    }
    assert_eq!(values(&qubo("p.csv", "# offset=5\n-1,3\n1,1").unwrap().model), [5., 4., 6., 9.]);
    let repeated = graph("2 3\r\n1 2 1\r\n2 1 1,5\r\n1 1 9\r\n", None).unwrap();
    assert_eq!(values(&repeated.model), [0., 2.5, 2.5, 0.]);
}

#[test]
fn the_variables_of_coo_are_never_assumed() {
    let spins = QuboOptions { vartype: Some(Coding::Bipolar), ..QuboOptions::default() };
    for read in [
        qubo("p", "# vartype=SPIN\n0 0 1\n0 1 2"),
        qubo("p", "# a model, vartype=SPIN\n0 0 1\n0 1 2"),
        qubo_with("p.coo", "0 0 1\n0 1 2", spins),
    ] {
        assert_eq!(values(&read.unwrap().model), [1., -1., -3., 3.]);
    }
    assert_asks(qubo("p.coo", "0 0 1\n0 1 2"), Remedy::Vartype);
    assert_refused(qubo_with("p", "# vartype=BINARY\n0 1 2", spins), "another vartype");
    assert_eq!(values(&qubo_with("p.csv", "0,2\n0,0", spins).unwrap().model), [2., -2., -2., 2.]);
    assert_refused(qubo_with("p.csv", "1,2\n0,0", spins), "diagonal");
}

#[test]
fn one_problem_is_chosen_from_an_or_library_file() {
    let text = "2\n2 1\n1 2 3\n2 2\n1 1 4\n2 2 5";
    let read = |problem| {
        qubo_with("p", text, QuboOptions { format: Some(Format::Biqmac), problem, vartype: None })
    };
    assert_eq!(values(&read(Some(1)).unwrap().model), [0., 0., 0., 6.]);
    assert_eq!(values(&read(Some(2)).unwrap().model), [0., 4., 5., 9.]);
    assert_asks(read(None), Remedy::Problem);
    assert_refused(read(Some(3)), "holds 2 problems");
}

#[test]
fn a_bad_qubo_is_refused() {
    let cases = [
        ("p.sparse", "2 2\n1 2 1", "cut short"),
        ("p.sparse", "2 1\n0 1 1", "line 2: index 0"),
        ("p.sparse", "2 1\n1 2 inf", "finite"),
        ("p.sparse", "2 1\n1 2", "line 2"),
        ("p.sparse", "99999999999 1\n1 2 1", "limit"),
        ("p.csv", "1,2,4\n3,4,5", "square"),
    ];
    for (name, text, cause) in cases {
        assert_refused(qubo(name, text), cause);
    }
    assert_asks(qubo("p.txt", "2 1\n1 2 1"), Remedy::QuboFormat);
    assert_remedy(qubo("p.sparse", "60000000 1\n1 2 1"), Remedy::Memory);
}

#[test]
fn an_export_keeps_its_values_and_offset_or_is_refused() {
    let files = Files::new();
    let ising = Model::new(2, Coding::Bipolar, [(0, 0, 0.25), (0, 1, -3.0)]).unwrap();
    for (name, format) in [
        ("m", Format::Qbsolv),
        ("m", Format::Biqmac),
        ("m", Format::Coo),
        ("m.csv", Format::Matrix),
        ("m.npz", Format::Matrix),
    ] {
        write_qubo(&files.path(name), &ising, format).unwrap();
        let options = QuboOptions { format: Some(format), ..QuboOptions::default() };
        let read = read_qubo(&files.path(name), options, &Reader::default()).unwrap();
        assert_eq!(values(&read.model), values(&ising), "{name} as {format}");
    }
    assert_refused(write_qubo(&files.path("m.npy"), &ising, Format::Matrix), "offset");
}

#[test]
fn edge_lists_are_read_as_their_writers_mean_them() {
    for text in [
        "0 1 {}\n1 2 {'weight': 2}",
        "0 1 {'weight': np.int64(1)}\n1 2 {'color': 'red', 'weight': np.float64(2.0)}",
        "(0, 0) (0, 1) {}\n(0, 1) (1, 1) {'weight': 2}",
        "source,target,weight\n1,2,1\n2,3,2",
        "My graph\nweight,target,source,note\n1,2,1,a\n2,3,2,b",
        "cost,from,to\n1,0,1\n2,1,2",
        "node,neighbour,weight\n0,1,1\n1,2,2",
        ",source,target,weight,cost\n0,0,1,1,57\n1,1,2,2,37",
        ",0,1,2\n0,0,1,1\n1,1,2,2",
        "Cologne c 1\nc Ulm 2",
        "\"New York\";\"Rio\";1,0\n\"Rio\";\"Ulm\";2,0",
        "c a remark\n# another\n9000001 9000002 1 # first\n9000002 9000017 2",
        "# a collection\n0\t1\t1\n1\t2\t2",
        "Roads,,\nsource,target,weight\n-,-,km\nA,B,1\nB,C,2\nTotal,,3",
        "Roads,,\n1,2,1\n2,3,2",
        "3 2\n0 1 1\n1 2 2",
        "0\t1\t1\n1\t0\t1\n1\t2\t2\n2\t1\t2",
        "edges = [(0, 1, 1), (1, 2, 2)]",
    ] {
        assert_eq!(edges(text).expect(text).model, path_graph(), "{text}");
    }
    assert_eq!(edges("source,target\n0,1\n1,2\n2,0").unwrap().model.coupling_count(), 3);
}

#[test]
fn graphs_that_declare_their_format_need_no_other_word() {
    for text in [
        "c a path\np edge 3 2\ne 1 2 1\ne 2 3 2",
        "p edge 3 2\ne 1 2 1\ne 2 1 1\ne 2 3 2\ne 3 2 2",
        "%%MatrixMarket matrix coordinate integer symmetric\n%\n3 3 2\n2 1 1\n3 2 2",
        "%%MatrixMarket matrix coordinate real general\n3 3 4\n1 2 1\n2 1 1\n2 3 2\n3 2 2",
    ] {
        assert_eq!(graph(text, None).expect(text).model, path_graph(), "{text}");
    }
    for text in ["0,1,0\n1,0,2\n0,2,0", "0,1,0\n0,0,2\n0,0,0", "0,1,0\n1.0000000001,0,2\n0,2,0"] {
        assert_eq!(graph(text, Some(GraphFormat::Matrix)).unwrap().model, path_graph(), "{text}");
    }
}

#[test]
fn only_the_nodes_that_occur_cost_memory_and_they_keep_their_names() {
    let reader = Reader::new(MemoryLimit(10_000)).with_bytes("p", "9000001 9000002\n9000002 17");
    let names = read_graph(Path::new("p"), Some(GraphFormat::Edges), &reader).unwrap().names;
    assert_eq!(names.iter().collect::<Vec<_>>(), ["17", "9000001", "9000002"]);
    assert_eq!(edges("1 2\n2 3").unwrap().names, Names::Counted(1..4));
    assert_eq!(qubo("p", "# vartype=SPIN\n0 60000000 1").unwrap().names.count(), 2);

    let files = Files::new();
    write_solution(&files.path("s"), &"101".parse().unwrap(), Coding::Binary, &names).unwrap();
    assert_eq!(
        std::fs::read_to_string(files.path("s")).unwrap(),
        "name,value\n17,1\n9000001,0\n9000002,1\n"
    );
}

#[test]
fn a_doubtful_graph_is_refused_or_asked_about() {
    for text in ["0,1,2\n0,1,3\n0,4,8", "4 2\n0 1\n1 3", "left,right\nAnn,Bob\nBob,Cy"] {
        assert_asks(edges(text), Remedy::Header);
    }
    assert_asks(edges("a b 1\n#rust b 2"), Remedy::KeepRow(1));
    assert_refused(graph("3 2\n1 2\n2 3 5", None), "line 3: this entry has a value");
    assert_refused(edges("1;2;1,5\n2;3;1.200"), "thousands point");
    assert_refused(edges("#make.py\n# GMT Mon Jan  4\n# \n0 1 2\n1 2 3"), "adjacency list");
    assert_refused(edges("edge,source,target\n1,1,3"), "in doubt");
    assert_refused(edges("0 1\n1 2 5\n2 3 1"), "line 1: it has 2 cells");
    assert_remedy(graph("0 1\n1 2", None), Remedy::GraphFormat);
    assert_refused(graph("0,3\n2,0", Some(GraphFormat::Matrix)), "symmetric or triangular");
    assert_refused(graph("3 3\r1 2 1\r\n\n2 9 1\n0 0 0", None), "line 4: index 9");
    let reader = Reader::default().with_bytes("g.sparse", "2 2\n1 1 5\n1 2 1");
    assert_asks(read_graph(Path::new("g.sparse"), None, &reader), Remedy::ReadAsQubo);
}
