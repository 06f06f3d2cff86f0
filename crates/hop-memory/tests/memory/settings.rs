use hop_memory::capacity::{Shard, Sweep};
use hop_memory::ndarray::array;
use hop_memory::{
    BasinSettings, Circumstance, Cues, Dynamics, Error, Model, Order, RecallSettings, Rule,
    Setting, Side, Tie, Updates, unobserved,
};

use crate::common::{bam, hebb, pair_network, softmax, updating};

/// Settings in the JSON form that a front end can build from its keywords.
fn settings(json: &str) -> RecallSettings {
    serde_json::from_str(json).unwrap()
}

#[test]
fn a_setting_that_would_be_ignored_is_named() {
    use Circumstance::{
        Continuous, Discrete, HebbianBam, OneLayer, Softmax, SteadyGain, Synchronous, Thermal,
    };
    let cases: [(Model, &str, Setting, Circumstance); 10] = [
        (softmax(), r#"{"updates": {"update": "sync"}}"#, Setting::Update(Dynamics::Sync), Softmax),
        (
            softmax(),
            r#"{"updates": {"update": "async"}}"#,
            Setting::Update(Dynamics::Async),
            Softmax,
        ),
        (softmax(), r#"{"updates": {"temperature": 1}}"#, Setting::Temperature, Softmax),
        (bam(Rule::Hebb), r#"{"updates": {"order": "cyclic"}}"#, Setting::Order, HebbianBam),
        (
            hebb(),
            r#"{"updates": {"update": "sync", "order": "random"}}"#,
            Setting::Order,
            Synchronous,
        ),
        (hebb(), r#"{"updates": {"update": "ode", "tie": "low"}}"#, Setting::Tie, Continuous),
        (hebb(), r#"{"updates": {"temperature": 0.1, "tie": "low"}}"#, Setting::Tie, Thermal),
        (hebb(), r#"{"circuit": {"gain": 2}}"#, Setting::Gain, Discrete),
        (
            hebb(),
            r#"{"updates": {"update": "ode"}, "circuit": {"ramp": 2}}"#,
            Setting::Ramp,
            SteadyGain,
        ),
        (hebb(), r#"{"side": "x"}"#, Setting::Side, OneLayer),
    ];
    for (model, json, setting, circumstance) in cases {
        let refusal = model.recall(Cues::Stored, &settings(json)).unwrap_err();
        assert_eq!(refusal, Error::NoEffect { setting, circumstance }, "{json}");
    }
}

#[test]
fn the_same_settings_are_taken_where_they_act() {
    let cases = [
        (bam(Rule::DENSE), r#"{"updates": {"order": "cyclic"}, "side": "y"}"#),
        (bam(Rule::Hebb), r#"{"updates": {"update": "sync", "tie": "low"}}"#),
        (hebb(), r#"{"updates": {"temperature": 0, "tie": "low"}}"#),
        (hebb(), r#"{"updates": {"update": "ode"}, "circuit": {"ramp": 2, "final_gain": 30}}"#),
    ];
    for (model, json) in cases {
        let results = model.recall(Cues::Stored, &settings(json)).unwrap().results;
        assert_eq!(results[1].overlap, Some(1.0), "{json}");
    }
}

#[test]
fn noise_is_refused_on_the_circuits_own_outputs() {
    let noisy = RecallSettings { noise: Some(0.1), ..updating(Dynamics::Ode) };
    let refusal = pair_network().recall(Cues::from_array(array![[0.5, 0.1]].view()), &noisy);
    let expected =
        Error::NoEffect { setting: Setting::Noise, circumstance: Circumstance::RealCues };
    assert_eq!(refusal.unwrap_err(), expected);
}

#[test]
fn basins_refuse_the_same_settings() {
    let updates = Updates { order: Some(Order::Cyclic), ..Updates::default() };
    let ordered = BasinSettings { updates, ..BasinSettings::default() };
    let sided = BasinSettings { side: Some(Side::Y), ..BasinSettings::default() };
    for (model, settings) in [(bam(Rule::Hebb), &ordered), (softmax(), &ordered), (hebb(), &sided)]
    {
        assert!(matches!(model.basins(settings, &unobserved), Err(Error::NoEffect { .. })));
    }
}

#[test]
fn a_sweep_refuses_a_setting_only_if_no_row_heeds_it() {
    let small = Sweep { neurons: vec![20], loads: vec![0.1], trials: 2, ..Sweep::default() };
    let rows = |sweep: Sweep| sweep.run(Shard::ALL, &unobserved).map(|rows| rows.len());

    let updates = Updates { tie: Some(Tie::Low), ..Updates::default() };
    let tied = |temperatures| Sweep { updates, temperatures, ..small.clone() };
    assert_eq!(rows(tied(vec![0.0, 0.5])), Ok(2));
    assert!(matches!(rows(tied(vec![0.5])), Err(Error::NoEffect { setting: Setting::Tie, .. })));

    let updates = Updates { order: Some(Order::Cyclic), ..Updates::default() };
    let ordered = |rules| Sweep { updates, rules, y_neurons: Some(20), ..small.clone() };
    assert_eq!(rows(ordered(vec![Rule::Hebb.into(), Rule::DENSE.into()])), Ok(2));
    assert!(matches!(
        rows(ordered(vec![Rule::Hebb.into()])),
        Err(Error::NoEffect { setting: Setting::Order, .. })
    ));
}
