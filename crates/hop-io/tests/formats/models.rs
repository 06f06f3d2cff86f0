use std::path::{Path, PathBuf};

use hop_core::{Coding, Memory, Patterns, Rule};
use hop_io::patterns::{Catalog, Form};
use hop_io::{MemoryLimit, Model, ModelFile};
use hop_memory::Side;
use ndarray::array;

use crate::common::{Files, assert_refused};

/// Models saved in format version 1. They never change: every later release must open them.
fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("tests/format-1/{name}.hop"))
}

fn load(name: &str) -> Model {
    Model::load(&fixture(name), MemoryLimit::default()).unwrap()
}

fn strings(patterns: &Patterns) -> Vec<String> {
    patterns.iter().map(String::from).collect()
}

#[test]
fn version_1_memories_open_whole() {
    for rule in ["hebb", "storkey", "projection", "margin", "dense", "power"] {
        let Model::Memory(memory, catalog) = load(rule) else { panic!("{rule}") };
        assert_eq!(strings(memory.patterns()), ["1111100000", "1010101010"]);
        assert_eq!(
            (memory.rule().to_string(), memory.stable()),
            (rule.replace("power", "dense"), vec![true; 2])
        );
        let form = Form::Image { size: "5x2".parse().unwrap(), resize: true };
        assert_eq!(
            catalog,
            Catalog {
                labels: vec!["top".into(), "checks".into()],
                form,
                coding: Coding::Binary,
                threshold: Some(0.5),
                automatic: false,
                origin: None,
                shape: None,
                columns: None,
                shades: None,
            }
        );
    }
    let Model::Memory(memory, _) = load("power") else { panic!() };
    assert_eq!(memory.rule(), Rule::Dense(hop_core::Interaction::Power { degree: 4 }));
}

#[test]
fn the_other_version_1_models_open_whole() {
    let Model::Softmax(memory, _) = load("softmax") else { panic!() };
    assert_eq!((memory.patterns(), memory.beta()), (array![[0.25, 0.5], [1.0, -2.0]].view(), 8.0));

    let Model::Network(network) = load("network") else { panic!() };
    assert_eq!(
        (network.weights(), network.coding()),
        (array![[0.25, 0.5], [1.0, -2.0]].view(), Coding::Binary)
    );
    assert_eq!(
        (network.thresholds().to_vec(), network.input().to_vec()),
        (vec![1.0, 2.0], vec![3.0, 4.0])
    );

    let Model::Bam(bam, [_, y]) = load("bam") else { panic!() };
    assert_eq!(
        (strings(bam.patterns(Side::Y)), y.form, bam.rule()),
        (vec!["01100001".into(), "01111010".into()], Form::Words, Rule::Hebb)
    );
    assert_eq!(strings(bam.patterns(Side::X)), ["1111100000", "1010101010"]);
}

#[test]
fn saving_what_was_loaded_gives_the_same_bytes() {
    let files = Files::new();
    for name in
        ["hebb", "storkey", "projection", "margin", "dense", "power", "softmax", "network", "bam"]
    {
        load(name).save(&files.path("m")).unwrap();
        assert_eq!(
            std::fs::read(files.path("m")).unwrap(),
            std::fs::read(fixture(name)).unwrap(),
            "{name}"
        );
    }
}

#[test]
fn damage_is_noticed_wherever_it_is() {
    let (files, bytes) = (Files::new(), std::fs::read(fixture("hebb")).unwrap());
    let load = |bytes: &[u8]| Model::load(&files.write("m", bytes), MemoryLimit::default());
    for place in 0..bytes.len() {
        let mut flipped = bytes.clone();
        flipped[place] ^= 1;
        assert!(load(&flipped).is_err() && load(&bytes[..place]).is_err(), "byte {place}");
    }
    assert_refused(load(&bytes[..bytes.len() - 1]), "damaged");
    let mut newer = bytes.clone();
    newer[bytes.windows(9).position(|window| window == br#"format\":"#).unwrap() + 9] = b'4';
    assert_refused(load(&newer), "format version 4");
}

#[test]
fn a_catalog_that_does_not_fit_is_not_saved() {
    let memory =
        Memory::store(Patterns::new(["10".parse().unwrap()]).unwrap(), Rule::Hebb).unwrap();
    assert_refused(
        Model::Memory(memory, Catalog::default()).save(&Files::new().path("m")),
        "labels",
    );
}

#[test]
fn labels_past_the_limit_of_a_header_fit_in_a_model() {
    let patterns = Patterns::new(["10", "11"].map(|bits| bits.parse().unwrap())).unwrap();
    let labels = vec!["a".repeat(101_000_000), "b".into()];
    let catalog = Catalog { labels, ..Catalog::default() };
    let files = Files::new();
    let model = Model::Memory(Memory::store(patterns, Rule::Hebb).unwrap(), catalog.clone());
    model.save(&files.path("m")).unwrap();
    let loaded = Model::load(&files.path("m"), MemoryLimit::default()).unwrap();
    assert!(*loaded.layer(None).unwrap().catalog() == catalog);
}

#[test]
fn a_version_2_model_opens_whole() {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/format-2/hebb.hop");
    let model = Model::load(&path, MemoryLimit::default()).unwrap();
    let Model::Memory(memory, catalog) = model else { panic!() };
    assert_eq!(strings(memory.patterns()), ["1111100000", "1010101010"]);
    assert_eq!(catalog.labels, ["top", "checks"]);
}

#[test]
fn version_3_models_open_whole_and_are_saved_as_they_were() {
    let load = |name: &str| {
        let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("tests/format-3/{name}.hop"));
        let model = Model::load(&path, MemoryLimit::default()).unwrap();
        assert_eq!(model.to_bytes().unwrap(), std::fs::read(path).unwrap(), "{name}");
        model.describe(&hop_core::unobserved).unwrap()
    };
    let sparse = load("covariance");
    assert_eq!(sparse.rule, Some(Rule::Covariance { theta: Some(0.125) }.into()));
    assert_eq!((sparse.activity, sparse.stable), (Some(0.25), vec![true; 3]));

    let film = load("sequence");
    assert_eq!((film.sequence, film.stable), (true, vec![true; 3]));

    let altered = load("altered");
    assert!(altered.alterations.keep_diagonal);
    assert_eq!((altered.alterations.dilute, altered.scale), (Some(0.5), Some(8.0)));

    let flag = load("colour");
    assert_eq!(flag.layers[0].form, Form::Colour { size: "2x1".parse().unwrap(), resize: false });
    assert_eq!(flag.similarity, Some(hop_core::Similarity::Cosine));
    assert_eq!(flag.separation, Some(hop_core::Separation::Sparsemax));
}
