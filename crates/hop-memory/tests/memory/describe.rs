use hop_memory::ndarray::array;
use hop_memory::{Catalog, Coding, Convergence, Form, Rule, Size, unobserved};

use crate::common::{bam, pair_network, random_patterns, softmax, store};

#[test]
fn koskos_example_has_his_weights_and_their_bound() {
    let model = bam(Rule::Hebb);
    let weights = model.weights().unwrap();
    assert_eq!(weights.row(0), array![2., 0., 0., -2.]);
    assert_eq!(weights.row(1), array![0., -2., 2., 0.]);
    let about = model.describe(&unobserved).unwrap();
    assert_eq!((about.energy_bound, about.convergence), (Some(-24.0), Convergence::Passes));
    assert_eq!(about.stable, [true, true]);
    assert_eq!(model.bytes_to_describe(), 6 * 4 * 8);
    assert_eq!(bam(Rule::DENSE).describe(&unobserved).unwrap().energy_bound, None);
}

#[test]
fn a_given_network_has_constants_and_no_rule() {
    let about = pair_network().describe(&unobserved).unwrap();
    assert_eq!((about.rule, about.given.unwrap().thresholds), (None, array![0., 0.]));
    let Convergence::Threshold { guarantee, .. } = about.convergence else { panic!() };
    assert!(guarantee.async_fixed_point && !guarantee.sync_fixed_point);
}

#[test]
fn large_hebbian_weights_are_sampled_evenly() {
    let patterns = random_patterns(3, 2100);
    let rows = patterns.to_array::<f64>(Coding::Bipolar);
    let model = store(patterns, Rule::Hebb);
    let sample = model.sample_weights().unwrap().unwrap();
    assert_eq!((sample.step, sample.values.nrows()), (5, 420));
    for column in 1..420 {
        assert_eq!(sample.values[[0, column]], rows.column(0).dot(&rows.column(5 * column)));
    }
    assert!(
        (420 * 420 * 8..model.bytes_of_weights() / 10).contains(&model.bytes_to_sample_weights())
    );
    assert_eq!(softmax().sample_weights().unwrap(), None);
}

#[test]
fn overlaps_are_normalised_dot_products() {
    let patterns = random_patterns(4, 50);
    let rows = patterns.to_array::<f64>(Coding::Bipolar);
    let model = store(patterns, Rule::Hebb);
    assert_eq!(model.overlaps(4).unwrap().values, rows.dot(&rows.t()) / 50.0);
    assert_eq!(model.overlaps(2).unwrap().values[[0, 1]], rows.row(0).dot(&rows.row(2)) / 50.0);
}

#[test]
fn a_catalog_reads_as_model_files_hold_it() {
    let json = r#"{"labels":["a"],"form":{"image":{"size":{"width":5,"height":2},"resize":true}},"coding":"binary","threshold":0.5,"automatic":false}"#;
    let catalog: Catalog = serde_json::from_str(json).unwrap();
    assert_eq!(catalog.form, Form::Image { size: Size { width: 5, height: 2 }, resize: true });
    assert_eq!(serde_json::to_string(&catalog).unwrap(), json);
}
