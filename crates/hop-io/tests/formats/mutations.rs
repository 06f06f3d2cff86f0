use std::path::Path;

use hop_io::patterns::{Options, read_cues, read_patterns, read_real_patterns};
use hop_io::quadratic::{Format, GraphFormat, QuboOptions, read_graph, read_qubo};
use hop_io::tsp::{read_cities, read_tour};
use hop_io::{MemoryLimit, Model, ModelFile, Reader, read_network};
use hop_opt::{Budget, constrained, unobserved};
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

use crate::common::{Files, blank_network, npy};

const LIMIT: MemoryLimit = MemoryLimit(20_000_000);

const SPLICES: [&str; 30] = [
    "[",
    "]",
    "(",
    "{",
    "\n\n",
    ".",
    "",
    "\n",
    "\r",
    ",",
    ";",
    "\t",
    " ",
    "\"",
    "#",
    "?",
    "-",
    "0",
    "1",
    "9999999",
    "99999999999999999999",
    "1e308",
    "nan",
    "é",
    "\0",
    ":",
    "x",
    "EOF",
    ",,",
    "\n,\n",
];

fn samples() -> Vec<(&'static str, Vec<u8>)> {
    let texts = [
        ("p.csv", "title\nname,a,b,c\nx,1,0,1\ny,0,1,1\n"),
        ("p.txt", "101\n0?1\n"),
        ("m.csv", ",A,B,C\nA,,3,4\nB,3,,5\nC,4,5,\n"),
        ("r.csv", "from,to,km\nA,B,3\nB,C,inf\nC,A,4\n"),
        ("c.csv", "city;lat;lon\na;1,5;2\nb;3;4\n"),
        ("c.tsp", "DIMENSION: 2\nEDGE_WEIGHT_TYPE: GEO\nNODE_COORD_SECTION\n1 0 0\n2 1 1\nEOF\n"),
        (
            "c.tsp",
            "DIMENSION: 3\nEDGE_WEIGHT_TYPE: EXPLICIT\nEDGE_WEIGHT_FORMAT: UPPER_ROW\nEDGE_WEIGHT_SECTION\n1 2 3\n",
        ),
        ("t.tour", "TOUR_SECTION\n1 3 2\n-1\n"),
        ("q.sparse", "3 2\n1 2 1\n2 3 -1\n"),
        ("q.qubo", "c offset=1\np qubo 0 2 1 1\n0 0 1\n0 1 2\n"),
        ("q.coo", "# vartype=SPIN\n0 1 2\n"),
        ("p.txt", "A\n#.#\n.#.\n\nB\n##.\n.?#\n"),
        ("p.txt", "1 0\n0 1\n\n1 1\n0 0\n"),
        ("p.txt", "a = [[1, 0], [0, 1]]\nb = np.array([[1, 1], [0, 0]])\n"),
        ("t.csv", ",stop,node\n0,1,1\n1,2,3\n2,3,2\n"),
        ("g.col", "p edge 3 2\ne 1 2\ne 2 3\n"),
        ("g.mtx", "%%MatrixMarket matrix coordinate real symmetric\n2 2 1\n2 1 3\n"),
        ("g.mtx", "%%MatrixMarket matrix array real symmetric\n2 2\n0\n3\n0\n"),
        ("g.txt", "(0, 1) b {'weight': 2}\nb c {}\n"),
        ("g.csv", ",source,target,weight\n0,a,b,2\n1,b,c,3\n"),
        ("q.txt", "2\n2 1\n1 2 3\n2 1\n1 1 4\n"),
        (
            "m.lp",
            "max\n o: 2 x - y + [ x * y + 4 y ^ 2 ] / 2\nst\n c: 1 <= x + 1.5 y <= 4\n x - y = 0\nbounds\n -1 <= y <= 3\nbin\n x\ngen\n y\nend\n",
        ),
        (
            "m.mps",
            "NAME m\nROWS\n N o\n L c\nCOLUMNS\n m 'MARKER' 'INTORG'\n x o 1 c 2\n y c 1\nRHS\n r c 2\nRANGES\n r c 1\nBOUNDS\n UP b y 3\nQUADOBJ\n x y 2\nENDATA\n",
        ),
        ("m.opb", "* #variable= 2 #constraint= 1\nmin: 1 x1 -2 ~x1 x2;\n+1 x1 +2 x2 >= 1;\n"),
        ("q.dat", "2\n0 1\n1 0\n\n0 3\n2 0\n"),
        ("i.pbm", "P1\n3 1\n1 0 1\n"),
    ];
    let arrays = [
        ("a.npy", npy("<i2", true, "(2, 1, 3)", &[0; 12])),
        ("a.npy", npy("|u1", false, "(3, 3)", &[1; 9])),
    ];
    texts.map(|(name, text)| (name, text.into())).into_iter().chain(arrays).collect()
}

/// Whatever the reader lets through, the solver must take too.
fn read_and_solve(path: &Path, reader: &Reader) -> hop_io::Result<()> {
    let problem = hop_io::constrained::read_problem(path, None, reader)?.problem;
    let settings = constrained::Settings { budget: Budget::Steps(20), ..Default::default() };
    constrained::solve(&problem, &settings, &unobserved).unwrap();
    Ok(())
}

fn read_every_way(path: &Path) -> Vec<Option<hop_io::Error>> {
    let paths = &[path.into()];
    let reader = &Reader::new(LIMIT).with_bytes("three", "A,0,0\nB,1,1\nC,2,0");
    let options = &Options { reader: reader.clone(), ..Options::default() };
    let cities = read_cities(Path::new("three"), reader).unwrap();
    let second_problem =
        QuboOptions { format: Some(Format::Biqmac), problem: Some(2), vartype: None };
    vec![
        read_patterns(paths, options).err(),
        read_patterns(paths, &Options { words: true, ..options.clone() }).err(),
        read_patterns(paths, &Options { size: "2x1".parse().ok(), ..options.clone() }).err(),
        read_real_patterns(paths, options).err(),
        read_cues(paths, &blank_network(3).layer(None).unwrap(), reader).err(),
        read_network(path, None, reader).err(),
        read_network(path, None, &reader.clone().with_header(Some(true))).err(),
        read_cities(path, reader).err(),
        read_tour(path, &cities, reader).err(),
        read_graph(path, None, reader).err(),
        read_graph(path, Some(GraphFormat::Edges), reader).err(),
        read_qubo(path, QuboOptions::default(), reader).err(),
        read_qubo(path, second_problem, reader).err(),
        read_and_solve(path, reader).err(),
        hop_io::qap::read_qaplib(path, reader).err(),
        hop_io::qap::read_matrices(path, path, reader).err(),
        Model::load(path, LIMIT).err(),
    ]
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 6000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn no_mutation_makes_a_reader_panic(
        (name, mut bytes) in select(samples()),
        edits in prop::collection::vec((any::<Index>(), 0..6_usize, select(&SPLICES)), 1..5),
    ) {
        for (place, removed, inserted) in edits {
            let start = place.index(bytes.len() + 1);
            bytes.splice(start..bytes.len().min(start + removed), inserted.bytes());
        }
        let files = Files::new();
        let path = files.write(name, bytes);
        for error in read_every_way(&path).into_iter().flatten() {
            prop_assert_eq!(error.path, path.clone());
            prop_assert!(!error.message.is_empty());
        }
    }
}
