//! The exercises of a course, each by one command, against published or independently computed values.

use serde_json::{Value, json};

use crate::{Folder, column};

/// Each row's value for a key is within the tolerance of its reference.
#[track_caller]
fn assert_rows(flags: &str, key: &str, references: &[(f64, f64)]) {
    let found = column(&Folder::new().json(&format!("capacity {flags}"))["rows"], key);
    let found: Vec<f64> = serde_json::from_value(found).unwrap();
    assert_eq!(found.len(), references.len());
    for (value, (reference, tolerance)) in found.iter().zip(references) {
        assert!((value - reference).abs() <= *tolerance, "{flags}: {found:?}");
    }
}

fn first(document: &Value) -> &Value {
    &document["results"][0]
}

/// Writes random rows of 0 and 1.
fn write_random(folder: &Folder, name: &str, count: usize, neurons: usize) {
    let random = &mut hop_core::Random::new(1);
    let rows = (0..count).map(|_| hop_core::State::random(neurons, random).to_string() + "\n");
    folder.write(name, &rows.collect::<String>());
}

#[test]
fn one_step_flips_the_share_of_bits_that_theory_gives() {
    let flags = "--neurons 120 --patterns 48 --update sync --sweeps 1 --trials 2000";
    for key in ["bit_error", "theory_bit_error"] {
        assert_rows(flags, key, &[(0.056, 0.002)]);
        assert_rows(&format!("{flags} --keep-diagonal"), key, &[(0.013, 0.001)]);
    }
}

#[test]
fn half_the_pairs_hold_less_than_all() {
    let flags = "--neurons 2000 --dilute 0.5 --loads 0.06,0.08,0.12 --trials 40";
    assert_rows(flags, "mean_overlap", &[(0.996, 0.002), (0.98, 0.01), (0.5, 0.12)]);
}

#[test]
fn dreams_make_the_patterns_stable() {
    let flags = "--neurons 60 --loads 0.3 --unlearn 0,200 --trials 200";
    assert_rows(flags, "exact", &[(0.18, 0.08), (1.0, 0.05)]);
}

#[test]
fn sparse_patterns_are_held_at_high_loads() {
    let flags = "--neurons 2000 --activity 0.05 --theta 0.5 --loads 0.2,0.4,0.6,1 --update sync --sweeps 20";
    assert_rows(flags, "mean_overlap", &[(1.0, 0.001), (0.999, 0.002), (0.99, 0.01), (0.84, 0.03)]);
}

#[test]
fn a_hebbian_sequence_holds_up_to_its_capacity() {
    let flags = "--sequence --neurons 2000 --loads 0.2,0.25,0.32 --sweeps 300 --trials 20";
    assert_rows(flags, "mean_overlap", &[(0.96, 0.01), (0.91, 0.02), (0.06, 0.07)]);
}

#[test]
fn the_time_average_follows_the_order_parameter() {
    let references = [(0.9575, 0.005), (0.7104, 0.015), (0.0, 0.05)];
    let flags = "--neurons 2000 --patterns 1 --temperature 0.5,0.8,1.3 --trials 10";
    assert_rows(flags, "mean_overlap", &references);

    let folder = Folder::new();
    write_random(&folder, "p.txt", 2, 2000);
    folder.run("store p.txt --rule hebb -o m.hop", 0);
    let recalled = folder.json("recall m.hop --temperature 0.8 --noise 0.2 --sweeps 400");
    assert!((first(&recalled)["mean_overlap"].as_f64().unwrap() - 0.7104).abs() < 0.02);
}

#[test]
fn intervals_cover_the_truth_nine_times_in_ten() {
    let folder = Folder::new();
    let row = |flags: &str| {
        folder.json(&format!("capacity --neurons 100 --loads 0.15 {flags}"))["rows"][0].take()
    };
    let truth = row("--trials 40000 --seed 999")["mean_overlap"].as_f64().unwrap();
    let covers = |seed: &u32| {
        let row = row(&format!("--seed {seed}"));
        (row["mean_overlap"].as_f64().unwrap() - truth).abs()
            <= 1.96 * row["overlap_error"].as_f64().unwrap()
    };
    assert!((0..50).filter(covers).count() >= 45);
}

#[test]
fn theory_is_given_only_for_the_experiment_that_it_describes() {
    let folder = Folder::new();
    let theory = |flags: &str| {
        folder.json(&format!("capacity --neurons 50 --loads 0.1 --trials 1 {flags}"))["rows"][0]["theory_of"].take()
    };
    assert_eq!([theory(""), theory("--dilute 0.2")], ["retrieval"; 2]);
    assert_eq!(theory("--sequence"), "sequence");
    for other in [
        "--noise 0.4",
        "--sweeps 2",
        "--keep-diagonal",
        "--dilute 0.2 --asymmetric",
        "--unlearn 3",
        "--rule hebb --activity 0.2",
    ] {
        assert_eq!(theory(other), Value::Null, "{other}");
    }
}

#[test]
fn shards_of_any_sweep_merge_and_a_lost_one_is_named() {
    let folder = Folder::new();
    let sweep = "capacity --rule hebb,dense,softmax --neurons 20,30 --patterns 4 --dilute 0,0.5 --beta 1,2 --histogram --trials 5";
    folder.run(&format!("{sweep} -o whole.csv --plot whole.svg"), 0);
    for shard in 1..=3 {
        folder.run(&format!("{sweep} --shard {shard}/3 -o {shard}.csv"), 0);
    }
    folder.refuses("capacity --from 1.csv 3.csv", 1, "run shard 2/3 again");
    folder.run("capacity --from 3.csv 1.csv 2.csv -o merged.csv", 0);
    assert_eq!(folder.read("merged.csv"), folder.read("whole.csv"));
    assert_eq!(folder.read("whole.csv").lines().count(), 1 + 3 * 4);
}

#[test]
fn exported_weights_mean_the_same_at_a_temperature() {
    let folder = Folder::new();
    write_random(&folder, "p.txt", 3, 80);
    let ends = |model: &str| {
        let recalled = folder.json(&format!("recall {model} p.txt --temperature 0.7 --sweeps 5"));
        column(&recalled["results"], "energy")
    };
    for rule in ["--rule hebb", "--dilute 0.8", "--rule storkey"] {
        folder.run(&format!("store p.txt {rule} -o m.hop"), 0);
        folder.run("inspect m.hop --weights w.npy", 0);
        folder.run("inspect m.hop --weights w.npz", 0);
        folder.run("network w.npy --patterns p.txt -o attached.hop", 0);
        folder.run("network w.npz -o bare.hop", 0);
        assert_eq!(
            [ends("attached.hop"), ends("bare.hop")],
            [ends("m.hop"), ends("m.hop")],
            "{rule}"
        );
    }
    assert_eq!(first(&folder.json("recall attached.hop --noise 0.1"))["outcome"], "stored");
}

#[test]
fn a_film_plays_in_order_and_a_repeated_frame_is_named() {
    let folder = Folder::new();
    assert_eq!(folder.json("store samples/digits --sequence -o m.hop")["rule"], "dense");
    folder.run("recall m.hop samples/digits/7.pbm --noise 0.05 -o steps.csv", 0);
    folder.run("store samples/digits -o still.hop", 0);
    let steps = folder.json("recall still.hop steps.csv");
    assert_eq!(
        column(&steps["results"], "nearest"),
        json!(["8", "9", "0", "1", "2", "3", "4", "5", "6", "7"])
    );
    folder.refuses("recall m.hop --update async", 2, "on a sequence");

    folder.write("abac.csv", "a,1,1,0,0\nb,1,0,1,0\nagain,1,1,0,0\nc,0,0,0,1\n");
    let stored = folder.json("store abac.csv --sequence -o fork.hop");
    assert_eq!(stored["forks"], json!([{ "first": "a", "again": "again" }]));
}

#[test]
fn a_state_one_bit_off_is_near() {
    let folder = Folder::new();
    write_random(&folder, "p.txt", 2, 100);
    folder.run("store p.txt -o m.hop", 0);
    let outcome = |flags| {
        first(&folder.json(&format!("recall m.hop --noise 0.01 --clamp {flags}")))["outcome"]
            .clone()
    };
    assert_eq!([outcome(""), outcome("--near 0.99")], ["near", "spurious"]);
}

#[test]
fn the_similarity_can_change_at_recall() {
    let folder = Folder::new();
    folder.write("p.csv", "small,0.5,0\nlong,8,6\nslanted,2,2\n");
    folder.run("store p.csv --similarity cosine -o m.hop", 0);
    let recalled =
        |flags| folder.json(&format!("recall m.hop --state 0.5,0.5 {flags}"))["results"][0].take();
    assert_eq!(
        (&recalled("")["nearest"], &recalled("")["similarity"]),
        (&json!("slanted"), &json!(1.0))
    );
    assert_eq!(recalled("--similarity dot")["nearest"], "long");
    // The scores are -0.05, -0.3 and -1.3, and the first two exceed -0.675 by 1 in all.
    let top = &recalled("--similarity manhattan --separation sparsemax --beta 0.1 --top 3")["top"];
    assert_eq!(column(top, "label"), json!(["small", "slanted", "long"]));
    assert_eq!(column(top, "similarity"), json!([-0.5, -3.0, -13.0]));
    assert!((top[0]["weight"].as_f64().unwrap() - 0.625).abs() < 1e-12 && top[2]["weight"] == 0.0);
    folder.refuses("recall m.hop --separation max --beta 2", 2, "--beta has no effect");
}

#[test]
fn clamped_cues_are_classified_by_label_or_by_hidden_neurons() {
    let folder = Folder::new();
    folder.write("train.csv", "low,0.1,0.2,1,0\nlow,0.2,0.1,1,0\nhigh,0.9,0.8,0,1\n");
    folder
        .write("named.csv", "low,0.3,0.3,?,?\nhigh,0.7,0.7,?,?\nhigh,0.2,0.2,?,?\nlow,0,0.1,?,?\n");
    folder.write("hot.csv", "0.3,0.3,1,0\n0.2,0.2,0,1\n");
    folder.write("mask.csv", "0,0,1,1\n");
    folder.run("store train.csv --rule softmax -o m.hop", 0);
    assert_eq!(folder.json("recall m.hop named.csv --clamp")["accuracy"], 0.75);
    assert_eq!(folder.json("recall m.hop hot.csv --mask mask.csv --clamp")["accuracy"], 0.5);
}

#[test]
fn colours_are_kept_or_their_loss_is_noted() {
    let folder = Folder::new();
    folder.write("flag.ppm", "P3 2 1 255 255 0 0 0 0 255\n");
    folder.write("grey.pgm", "P2 2 1 255 0 255\n");
    folder.write("right.pbm", "P1 2 1 0 1\n");
    folder.run("store flag.ppm grey.pgm --rule softmax -o m.hop", 0);
    let filled = folder.json("recall m.hop flag.ppm --mask right.pbm");
    assert_eq!(first(&filled)["state"], json!([1.0, 0.0, 0.0, 0.0, 0.0, 1.0]));
    folder.run("recall m.hop flag.ppm -o out.png", 0);
    folder.run("recall m.hop flag.ppm -o out.npy", 0);
    let again = folder.json("recall m.hop out.png out.npy");
    assert_eq!(column(&again["results"], "similarity"), json!([0.0, 0.0]));
    for flags in ["--rule softmax --grey", ""] {
        let stored = folder.json(&format!("store flag.ppm {flags} -o grey.hop"));
        assert_eq!(
            (&stored["neurons"], &stored["read"][0]["as"]),
            (&json!(2), &json!("colours as grey"))
        );
    }
}

#[test]
fn sampling_finds_the_attractors_that_listing_does() {
    let folder = Folder::new();
    write_random(&folder, "p.txt", 3, 9);
    for flags in ["--rule hebb", "--rule hebb --sequence"] {
        folder.run(&format!("store p.txt {flags} -o m.hop"), 0);
        let listed = folder.json("states m.hop --update sync");
        let sampled = folder.json("states m.hop --update sync --sample 8000 --plot s.svg");
        assert_eq!(sampled["attractor_count"], listed["attractor_count"], "{flags}");
    }
}

#[test]
fn a_gif_has_a_frame_for_each_step_at_the_size_given() {
    let folder = Folder::new();
    folder.run("store samples/digits --sequence -o m.hop", 0);
    folder.run("recall m.hop --sweeps 3 --plot m.gif --plot-size 240x120", 0);
    assert_eq!(folder.json("store m.gif --rule softmax --grey -o frames.hop")["patterns"], 4);
    assert_eq!(folder.json("inspect frames.hop")["neurons"], 240 * 120);
    folder.run("tsp samples/capitals.csv --plot tour.gif --plot-size 200x150", 0);
    assert!(folder.json("store tour.gif -o tours.hop")["patterns"].as_u64() > Some(1));
}

#[test]
fn alterations_that_a_rule_would_ignore_are_refused() {
    let folder = Folder::new();
    for flags in [
        "--asymmetric",
        "--rule dense --dilute 0.5",
        "--sequence --unlearn 5",
        "--theta 1",
        "--grey",
        "--rule hebb --similarity dot",
    ] {
        folder.refuses(&format!("store samples/digits -o m.hop {flags}"), 2, "has no effect");
    }
}

#[test]
fn loads_that_round_to_the_same_patterns_are_one_row() {
    let sweep = Folder::new().json("capacity --neurons 25 --loads 0.02:0.12:0.02 --trials 4");
    assert_eq!(column(&sweep["rows"], "patterns"), json!([1, 2, 3]));
    assert_eq!(column(&sweep["rows"], "load"), json!([0.04, 0.08, 0.12]));
}
