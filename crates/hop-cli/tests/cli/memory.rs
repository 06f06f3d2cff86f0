use serde_json::json;

use crate::{Folder, column};

#[test]
fn the_default_rule_holds_correlated_pictures_where_hebb_does_not() {
    let folder = Folder::new();
    let hebb = folder.json("store samples/digits --rule hebb -o m.hop");
    assert_eq!(hebb["stable"], 1);
    assert_eq!(hebb["unstable"], json!(["0", "1", "2", "3", "4", "5", "6", "7", "8"]));
    assert!(hebb["cause"].as_str().unwrap().starts_with("correlation"));
    let auto = folder.json("store samples/digits -o m.hop");
    assert_eq!([&auto["rule"], &auto["stable"]], [&json!("dense"), &json!(10)]);
    let results = &folder.json("recall m.hop --noise 0.05 -o out")["results"];
    assert_eq!(
        (column(results, "nearest"), column(results, "outcome")),
        (column(results, "cue"), json!(["stored"; 10].to_vec()))
    );
    assert!(results[0].get("state").is_none() && folder.path("out/10-9.png").exists());
}

#[test]
fn appending_equals_storing_at_once_under_every_rule() {
    let folder = Folder::new();
    for rule in ["auto", "hebb", "storkey", "projection", "margin", "dense", "softmax"] {
        folder.json(&format!("store samples/digits/0.pbm samples/digits/8.pbm samples/digits/9.pbm --rule {rule} -o whole.hop"));
        folder.json(&format!("store samples/digits/0.pbm --rule {rule} -o grown.hop"));
        folder.json("store samples/digits/8.pbm samples/digits/9.pbm --append -o grown.hop");
        assert_eq!(folder.read("grown.hop"), folder.read("whole.hop"), "{rule}");
    }
}

#[test]
fn words_are_completed_and_those_one_bit_apart_both_hold() {
    let folder = Folder::new();
    folder.write("short.txt", "cat\nbat\nhat\ncats\ncate\n");
    assert_eq!(folder.json("store short.txt --words -o m.hop")["stable"], 5);
    folder.json("store samples/names.txt --append -o m.hop");
    for (cue, word) in [("Newt", "Newton"), ("?urie", "Curie"), ("cat", "cat"), ("bat", "bat")] {
        assert_eq!(folder.json(&format!("recall m.hop --word {cue}"))["results"][0]["word"], word);
    }
}

#[test]
fn a_given_network_reports_its_states_and_no_outcome() {
    let folder = Folder::new();
    folder.json("network samples/weights.csv --thresholds -5,0,3 --coding binary -o n.hop");
    let states = folder.json("states n.hop --tie low --dot s.dot");
    assert_eq!(
        states["states"][0],
        json!({ "state": "000", "energy": 0.0, "next": { "100": 1.0 / 3.0, "000": 2.0 / 3.0 } })
    );
    assert_eq!(
        [&states["attractors"][0]["states"], &states["attractors"][0]["basin"]],
        [&json!(["110"]), &json!(8)]
    );
    assert!(folder.read("s.dot").contains(r#""000" -> "100" [label="1/3"]"#));
    let end = &folder.json("recall n.hop --state 011 --trace t.csv")["results"][0];
    assert_eq!(
        [&end["state"], &end["stop"], &end["outcome"]],
        [&json!([1, 1, 0]), &json!("fixed-point"), &json!(null)]
    );
    assert!(folder.read("t.csv").starts_with(
        "cue,sweep,energy,nearest,overlap,neuron_1,neuron_2,neuron_3\n011,0,6,,,0,1,1\n"
    ));
    assert_eq!(
        folder.json("recall n.hop --state 0?1 --clamp")["results"][0]["state"],
        json!([0, 0, 1])
    );
}

#[test]
fn the_circuit_reads_and_writes_real_outputs() {
    let folder = Folder::new();
    folder.write("w.csv", "0,1\n1,0");
    folder.write("v.csv", "-0.3,0.1");
    folder.json("network w.csv -o n.hop");
    folder.json("recall n.hop v.csv --update ode --activation atan --gain 1.4 -o end.csv");
    let written = folder.read("end.csv");
    let starts: Vec<&str> = written.split(',').map(|output| &output[..8]).collect();
    assert_eq!(starts, ["-0.57287"; 2]);
    let origin = folder.json("recall n.hop --state 0,0 --update ode --gain 2");
    assert_eq!(origin["results"][0]["outputs"], json!([0.0, 0.0]));
    let held = folder.json("recall n.hop --state 0.1,? --update ode --clamp");
    assert_eq!(held["results"][0]["outputs"][0], 0.1);
}

#[test]
fn merged_shards_equal_the_whole_sweep() {
    let (folder, sweep) = (
        Folder::new(),
        "capacity --rule hebb,projection --neurons 40 --loads 0.1,1.5 --temperature 0,0.3 --trials 5",
    );
    let whole = folder.json(&format!("{sweep} -o whole.csv --plot p.svg"));
    (1..=3).for_each(|shard| {
        _ = folder.json(&format!("{sweep} --shard {shard}/3 --threads {shard} -o {shard}.csv"))
    });
    assert_eq!(
        folder.json("capacity --from 3.csv 1.csv 2.csv -o merged.csv")["rows"],
        whole["rows"]
    );
    assert_eq!(folder.read("merged.csv"), folder.read("whole.csv"));
    folder.json(&format!("{sweep} --from 1.csv 2.csv 3.csv"));
    folder.refuses("capacity --from 1.csv 2.csv 3.csv --loads 0.1", 2, "another value");
    folder.refuses("capacity --from 1.csv 3.csv", 1, "a shard is missing");
    folder.json(&format!("{sweep} --shard 2/3 --seed 1 -o 2.csv"));
    folder.refuses("capacity --from 1.csv 2.csv 3.csv", 1, "another sweep");
}

#[test]
fn pairs_recall_each_other_and_mismatches_are_named() {
    let folder = Folder::new();
    folder.json("bam store samples/digits samples/numbers.txt --words y -o b.hop");
    assert_eq!(
        folder.json("bam recall b.hop --x samples/digits/7.pbm --noise 0.1")["results"][0]["word"],
        "seven"
    );
    assert_eq!(folder.json("bam recall b.hop --y-word thr")["results"][0]["nearest"], "3");
    folder.refuses("bam recall b.hop --y samples/digits/7.pbm", 1, "wrong side");
    folder.refuses("bam recall b.hop --x-word one", 1, "wrong side");
    folder.refuses(
        "bam store samples/digits/1.pbm samples/numbers.txt --words y -o b.hop",
        1,
        "X has 1 patterns",
    );

    for (name, bits) in
        [("x/a.txt", "1100"), ("x/a-b.txt", "1010"), ("y/a.a", "100"), ("y/a-b.z", "011")]
    {
        std::fs::create_dir_all(folder.path(&name[..1])).unwrap();
        folder.write(name, bits);
    }
    folder.json("bam store x y -o b.hop");
    assert_eq!(
        folder.json("bam recall b.hop --x x/a.txt")["results"][0]["state"],
        json!([1, 0, 0])
    );
    assert_eq!(
        folder.json("bam recall b.hop --y-state 011")["results"][0]["state"],
        json!([1, 0, 1, 0])
    );
    std::fs::rename(folder.path("y/a.a"), folder.path("y/c.a")).unwrap();
    folder.refuses("bam store x y -o b.hop", 1, "pairs with a");
}

#[test]
fn labels_stay_text() {
    let folder = Folder::new();
    folder.write("p.csv", "=cmd(),1,0,1,0\n<b>&\u{1b}[2J,1,1,0,0\n");
    folder.json("store p.csv -o m.hop");
    let [report, _] = folder.run("recall m.hop --plot p.svg --trace t.csv", 0);
    assert!(!report.contains('\u{1b}') && folder.read("t.csv").contains("\n'=cmd()"));
    assert!(
        folder.read("p.svg").contains("&lt;b&gt;&amp;") && !folder.read("p.svg").contains('\u{1b}')
    );
}

/// How many marks of this kind an SVG has in the colours of data. Axes, grids and arrows are grey.
fn coloured(svg: &str, element: &str) -> usize {
    let marks = svg.lines().filter(|line| line.starts_with(&format!("<{element} ")));
    marks.filter(|mark| !mark.contains("#282C34") && !mark.contains("#969696")).count()
}

#[test]
fn every_demo_draws_its_data() {
    let folder = Folder::new();
    // Each of four cues has an energy curve, an overlap curve and a key. The circuit has six cues
    // with a curve and a path each, and two neurons with a curve and a key each.
    let cases = [
        ("", "polyline", 12, "→ heart"),
        ("memory", "polyline", 12, "→ arrow"),
        ("bam", "polyline", 12, "→ ring"),
        ("ode", "polyline", 16, "Paths over the energy"),
        ("states", "circle", 8, "110"),
        ("tsp", "circle", 11, "J"),
        ("maxcut", "polyline", 1, "Best cut: 300"),
    ];
    for (topic, element, marks, text) in cases {
        folder.json(&format!("demo {topic} --plot d.svg"));
        let svg = folder.read("d.svg");
        assert_eq!(coloured(&svg, element), marks, "{topic}");
        assert!(svg.lines().any(|line| line == text), "{topic} lacks {text}");
    }
    folder.json("demo states --plot d.png");
    let png = image::open(folder.path("d.png")).unwrap().into_rgb8();
    assert_eq!(png.width(), 1200);
    assert!(png.pixels().any(|pixel| pixel.0 == [0xD5, 0x5E, 0x00]), "no attractor is drawn");
}

#[test]
fn the_summary_counts_the_cues_that_came_home() {
    let folder = Folder::new();
    folder.write("p.csv", "a,1,1,1,1,0,0\nb,0,0,0,0,1,1");
    folder.json("store p.csv --rule dense -o m.hop");
    assert!(
        folder.run("recall m.hop --noise 1", 0)[0].contains("2 stored; 0 ended on the cue's own")
    );
}

#[test]
fn a_grey_image_on_another_scale_is_refused() {
    let folder = Folder::new();
    folder.write("unit.csv", "0.1,0.2\n0.9,0.8");
    folder.write("bytes.csv", "25,51\n230,204");
    for (stored, cues) in [("unit", "bytes"), ("bytes", "unit")] {
        folder.json(&format!("store {stored}.csv --rule softmax --size 2x1 -o m.hop"));
        folder.refuses(&format!("recall m.hop {cues}.csv"), 1, "the cue is on another scale");
        let append = format!("store {cues}.csv --append -o m.hop");
        folder.refuses(&append, 1, "the pattern is on another scale");
    }
}

#[test]
fn a_step_limit_is_a_limit() {
    let folder = Folder::new();
    folder.json("network samples/pair.csv -o n.hop");
    // The fast neuron keeps the steps short, so the default limit comes long before the slow one rests.
    let line = "recall n.hop --state 0.9,-0.6 --update ode --gain 2 --capacitance 1e-6,1";
    let end = &folder.json(line)["results"][0];
    assert_eq!([&end["stop"], &end["sweeps"]], [&json!("limit"), &json!(100_000)]);
    let [report, _] = folder.run(&format!("{line} --sweeps 3"), 0);
    assert!(report.ends_with(": 1 limit\n") && !report.contains("stiff"), "{report}");
}

#[test]
fn flags_with_no_effect_are_refused() {
    let folder = Folder::new();
    folder.json("store samples/digits --rule softmax -o s.hop");
    folder.json("store samples/digits --rule hebb -o h.hop");
    folder.json("bam store samples/digits samples/digits --rule hebb -o b.hop");
    let sweep = "capacity --neurons 20 --loads 0.1";
    folder.json(&format!("{sweep} --update sync -o c.csv"));
    folder.json(&format!("{sweep} --update sync --from c.csv"));
    let words = "bam store samples/names.txt samples/names.txt --words both -o w.hop";
    let cases = [
        ("recall s.hop", "--update sync", "--update sync has no effect on a softmax memory"),
        ("basins s.hop", "--update sync", "--update sync has no effect on a softmax memory"),
        (
            "bam recall b.hop --x samples/digits",
            "--order cyclic",
            "--order has no effect on a Hebbian BAM",
        ),
        ("basins b.hop", "--order cyclic", "--order has no effect on a Hebbian BAM"),
        (sweep, "--bam --order cyclic", "--order has no effect on a Hebbian BAM"),
        ("recall h.hop", "--temperature 0.2 --tie low", "--tie has no effect at a temperature"),
        (sweep, "--temperature 0.2 --tie low", "--tie has no effect at a temperature"),
        ("recall h.hop", "--final-gain 2", "--final-gain has no effect without --update ode"),
        (words, "--size 8x8", "--size has no effect with --words both"),
        (words, "--threshold 1", "--threshold has no effect with --words both"),
        ("capacity --from c.csv", "--bam", "--bam has no effect with --from"),
        (sweep, "--from c.csv --update async", "--update has no effect with --from"),
    ];
    for (command, flags, cause) in cases {
        folder.refuses(&format!("{command} {flags}"), 2, cause);
    }
}

#[test]
fn the_memory_limit_holds_for_descriptions_plots_and_the_circuit() {
    let folder = Folder::new();
    folder.json("store samples/digits --size 40x40 --rule hebb -o h.hop");
    folder.json("bam store samples/digits samples/digits --size 40x40 --rule hebb -o b.hop");
    // Either matrix has 1600² weights of 8 bytes, and the circuit holds 8 bytes for each bit.
    for line in ["inspect h.hop", "recall h.hop"] {
        folder.json(&format!("{line} --max-memory 400kB"));
    }
    let cases = [
        ("inspect b.hop", "describing this model needs about 20.5 MB"),
        ("inspect h.hop --plot p.svg", "the plot of the weights needs about 20.5 MB"),
        ("inspect h.hop --weights w.npy", "the weight matrix needs about 20.5 MB"),
        ("recall h.hop --update ode --threads 1", "the circuit needs about"),
    ];
    for (line, cause) in cases {
        folder.refuses(&format!("{line} --max-memory 400kB"), 1, cause);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn large_json_is_printed_as_it_is_made() {
    use std::io::Read;

    let folder = Folder::new();
    // Each of 50 results has 80,000 bits, which take 8 MB as JSON.
    folder.write("long.txt", &"a".repeat(10_000));
    folder.write("cues.txt", &"a\n".repeat(50));
    folder.json("store long.txt --words --rule hebb -o m.hop");
    let mut command = folder.command("recall m.hop cues.txt --threads 1 --json");
    let mut child = command.stdout(std::process::Stdio::piped()).spawn().unwrap();
    let mut stdout = child.stdout.take().unwrap();
    // Once it has begun to print, it waits for this reader, and a document built whole would be in memory.
    stdout.read_exact(&mut [0]).unwrap();
    let status = std::fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap();
    let held = status.lines().find_map(|line| line.strip_prefix("RssAnon:")).unwrap();
    let held_bytes = 1024 * held.trim_end_matches("kB").trim().parse::<u64>().unwrap();
    let printed_bytes = std::io::copy(&mut stdout, &mut std::io::sink()).unwrap();
    assert!(child.wait().unwrap().success());
    assert!(held_bytes < printed_bytes, "it held {held_bytes} bytes to print {printed_bytes}");
}
