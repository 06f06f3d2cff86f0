//! Sparse matrices, and exported networks.

use std::path::Path;

use hop_core::{Coding, Network};
use hop_io::{Reader, Remedy, read_matrix, read_network, write_network};
use hop_opt::tsp::{Encoding, Instance};
use ndarray::array;

use crate::common::{Files, assert_asks, assert_refused, holding, npy, npz};

fn integers(shape: &str, values: &[i8]) -> Vec<u8> {
    npy("|i1", false, shape, &values.iter().map(|&value| value as u8).collect::<Vec<_>>())
}

/// SciPy's file for a matrix of 2 × 3.
fn scipy(layout: &str, parts: &[(&'static str, &[i8])]) -> Vec<u8> {
    let mut arrays = vec![
        ("format", npy("|S3", false, "()", layout.as_bytes())),
        ("shape", integers("(2,)", &[2, 3])),
    ];
    for &(name, values) in parts {
        let shape = if layout == "dia" && name == "data" {
            "(2, 3)".into()
        } else {
            format!("({},)", values.len())
        };
        arrays.push((name, integers(&shape, values)));
    }
    npz(&arrays)
}

#[test]
fn every_sparse_layout_gives_the_same_matrix() {
    for file in [
        scipy("coo", &[("row", &[0, 1, 1]), ("col", &[1, 0, 2]), ("data", &[5, 6, 7])]),
        scipy("csr", &[("indptr", &[0, 1, 3]), ("indices", &[1, 0, 2]), ("data", &[5, 6, 7])]),
        scipy("csc", &[("indptr", &[0, 1, 2, 3]), ("indices", &[1, 0, 1]), ("data", &[6, 5, 7])]),
        scipy("dia", &[("offsets", &[-1, 1]), ("data", &[6, 9, 9, 9, 5, 7])]),
        b"%%MatrixMarket matrix coordinate real general\n2 3 3\n1 2 5\n2 1 6\n2 3 7".into(),
        b"%%MatrixMarket matrix array integer general\n2 3\n0\n6\n5\n0\n0\n7".into(),
    ] {
        let matrix = read_matrix(Path::new("p"), &holding(file).reader).unwrap();
        assert_eq!(matrix, array![[0., 5., 0.], [6., 0., 7.]]);
    }
    let outside = scipy("coo", &[("row", &[2]), ("col", &[1]), ("data", &[5])]);
    assert_refused(read_matrix(Path::new("p"), &holding(outside).reader), "damaged");
}

#[test]
fn an_exported_network_reads_back_whole() {
    let instance = Instance::from_matrix(array![[0., 3., 4.], [3., 0., 5.], [4., 5., 0.]]).unwrap();
    let network = Encoding::new(&instance).unwrap().to_matrix().unwrap();
    let files = Files::new();
    for name in ["n.npz", "n.npy", "n.csv"] {
        write_network(&files.path(name), network.clone()).unwrap();
        let read = read_network(&files.path(name), None, &Reader::default()).unwrap();
        assert_eq!(
            (read.coding(), read.to_array()),
            (Coding::Binary, network.to_array()),
            "{name}"
        );
        assert_eq!(read.thresholds(), &network.thresholds() - &network.input(), "{name}");
    }
}

#[test]
fn an_extra_column_of_other_weights_is_asked_about() {
    let reader = holding("0,3,7\n3,0,8").reader;
    assert_asks(read_network(Path::new("p"), None, &reader), Remedy::Coding);
    let network = read_network(Path::new("p"), Some(Coding::Bipolar), &reader).unwrap();
    assert_eq!((network.neurons(), network.thresholds().to_vec()), (2, vec![7.0, 8.0]));
}
