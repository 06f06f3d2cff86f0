//! Small models of each kind.

use hop_memory::ndarray::{Array2, array};
use hop_memory::{
    Catalog, Coding, Collection, Dynamics, Form, Matrix, Model, Pairing, Patterns, Random,
    RecallSettings, Rule, Size, Storage, StoreSettings, Updates, unobserved,
};

pub const SOFTMAX: Storage = Storage::Softmax { beta: None };

pub fn random_patterns(count: usize, neurons: usize) -> Patterns {
    Patterns::random(count, neurons, &mut Random::new(7)).unwrap()
}

pub fn store(patterns: impl Into<Collection>, rule: impl Into<Storage>) -> Model {
    Model::store(patterns, &StoreSettings::from(rule), &unobserved).unwrap().model
}

pub fn hebb() -> Model {
    store(random_patterns(3, 120), Rule::Hebb)
}

/// Images of two pixels.
pub fn images(rows: Array2<f32>) -> Collection {
    let labels = (0..rows.nrows()).map(|row| format!("image {row}")).collect();
    let form = Form::Image { size: Size { width: 2, height: 1 }, resize: false };
    Collection::from_reals(rows, Catalog { labels, form, ..Catalog::default() }).unwrap()
}

pub fn softmax() -> Model {
    store(images(array![[0.1, 0.2], [0.9, 0.8]]), SOFTMAX)
}

/// Two neurons that excite each other.
pub fn pair_network() -> Model {
    Model::Network(Matrix::new(array![[0., 1.], [1., 0.]].view(), Coding::Bipolar).unwrap())
}

/// Kosko's example.
pub fn bam(rule: Rule) -> Model {
    let x = Collection::from_array(array![[1, -1, 1, -1, 1, -1], [1, 1, 1, -1, -1, -1]].view());
    let y = Collection::from_array(array![[1, 1, -1, -1], [1, -1, 1, -1]].view());
    let pairing = Pairing::ByPosition;
    Model::store_pairs(x.unwrap(), y.unwrap(), &pairing, &rule.into(), &unobserved).unwrap().model
}

pub fn updating(update: Dynamics) -> RecallSettings {
    let updates = Updates { update: Some(update), ..Updates::default() };
    RecallSettings { updates, ..RecallSettings::default() }
}
