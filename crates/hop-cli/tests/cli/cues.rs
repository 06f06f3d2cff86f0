//! Cues that differ in form from the stored patterns, and what a report says of them.

use crate::Folder;

#[test]
fn the_named_columns_of_cues_and_of_more_patterns_are_matched_to_the_stored_ones() {
    let folder = Folder::new();
    folder.write("stored.csv", "name,a,b,c,d\nA,1,1,-1,-1\n");
    folder.write("backwards.csv", "name,d,c,b,a\nB,-1,-1,1,1\n");
    for stored in ["stored.csv", "stored.csv backwards.csv"] {
        folder.run(&format!("store {stored} -o m.hop"), 0);
        let result = &folder.json("recall m.hop backwards.csv")["results"][0];
        assert_eq!((&result["nearest"], &result["outcome"]), (&"A".into(), &"stored".into()));
    }
    let results = &folder.json("recall m.hop")["results"];
    assert_eq!(results[0]["state"], results[1]["state"]);
}

#[test]
fn numbers_above_a_threshold_keep_their_scale_and_their_brightness() {
    let folder = Folder::new();
    folder.write("grey.csv", "250,200,10,20\n");
    folder.write("unit.csv", "0.98,0.78,0.04,0.08\n");
    folder.run("store grey.csv --threshold 128 --size 2x2 -o m.hop", 0);
    folder.refuses("recall m.hop unit.csv", 1, "another scale");
    folder.refuses("store unit.csv --append -o m.hop", 1, "another scale");
    folder.run("recall m.hop -o end.pgm", 0);
    assert!(std::fs::read(folder.path("end.pgm")).unwrap().ends_with(&[255, 255, 0, 0]));
}

#[test]
fn an_image_cue_in_the_stored_proportions_is_scaled() {
    let folder = Folder::new();
    folder.write("small.pbm", "P1\n2 1\n1 0\n");
    folder.write("large.pbm", "P1\n4 2\n1 1 0 0\n1 1 0 0\n");
    folder.write("square.pbm", "P1\n2 2\n1 0\n1 0\n");
    for rule in ["hebb", "softmax"] {
        folder.run(&format!("store small.pbm --rule {rule} -o m.hop"), 0);
        let [report, _] = folder.run("recall m.hop large.pbm", 0);
        assert!(report.contains("1 stored") && report.contains("4x2 scaled to 2x1"), "{report}");
        folder.refuses("recall m.hop square.pbm", 1, "--size");
    }
}

#[test]
fn a_report_says_what_the_user_may_not_have_meant() {
    let folder = Folder::new();
    folder.write("p.csv", "1,1,1,-1\n");
    folder.write("cue.csv", "1,0,0,0\n");
    folder.run("store p.csv --rule pseudoinverse -o m.hop", 0);
    for (line, note, is_noted) in [
        ("recall m.hop cue.csv", "0 as -1", true),
        ("recall m.hop --state 1,0,0,0", "0 as -1", true),
        ("recall m.hop --state 1,0,0,-1", "0 as -1", false),
        ("recall m.hop --noise 0.1", "0.1 rounds to no neuron", true),
        ("recall m.hop --noise 0.2", "rounds", false),
        ("basins m.hop", "0.1 rounds to no neuron", true),
        ("recall m.hop --state 1111 --clamp", "clamped", true),
        ("recall m.hop --state 111? --clamp", "clamped", false),
    ] {
        let [report, _] = folder.run(line, 0);
        assert_eq!(report.contains(note), is_noted, "{line}: {report}");
    }
}

#[test]
fn a_bipolar_state_is_shown_as_signs() {
    let folder = Folder::new();
    folder.write("w.csv", "0,-1\n-1,0\n");
    folder.run("network w.csv -o m.hop", 0);
    let [report, _] = folder.run("recall m.hop --state 1,-1", 0);
    assert!(report.contains(" +-\n"), "{report}");
}
