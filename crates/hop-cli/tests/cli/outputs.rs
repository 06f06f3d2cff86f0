//! Where outputs go, and what happens when they cannot.

use crate::Folder;

#[test]
fn appends_at_once_all_land() {
    let folder = Folder::new();
    folder.json("store samples/digits/0.pbm -o m.hop");
    let append = |digit| {
        let mut command =
            folder.command(&format!("store samples/digits/{digit}.pbm --append -o m.hop -q"));
        command.spawn().unwrap()
    };
    for mut child in (1..10).map(append).collect::<Vec<_>>() {
        assert!(child.wait().unwrap().success());
    }
    assert_eq!(folder.json("inspect m.hop")["patterns"], 10);
}

#[test]
fn standard_output_takes_one_output_and_then_no_report() {
    let folder = Folder::new();
    folder.write("g.txt", "2 1\n1 2 1");
    let [out, report] = folder.run("maxcut g.txt -o -", 0);
    assert!(
        ["0\n1\n", "1\n0\n"].contains(&out.as_str()) && report.contains("cut       1\n"),
        "{out}{report}"
    );
    folder.refuses("maxcut g.txt -o - --trace -", 1, "two outputs");
    folder.refuses("maxcut g.txt -o - --json", 2, "standard output");
}

#[cfg(unix)]
#[test]
fn a_redirected_log_is_added_to_and_a_pipe_is_read() {
    let folder = Folder::new();
    folder.write("log", "old\n");
    folder.write("q", "-1,0\n0,1");
    let log = std::fs::File::options().append(true).open(folder.path("log")).unwrap();
    let cat = std::process::Command::new("cat")
        .arg(folder.path("q"))
        .stdout(std::process::Stdio::piped())
        .spawn();
    let mut command = folder.command("qubo /dev/stdin --format matrix -q -o /dev/stdout");
    assert!(command.stdin(cat.unwrap().stdout.unwrap()).stdout(log).status().unwrap().success());
    assert_eq!(folder.read("log"), "old\n1\n0\n");
}

#[cfg(unix)]
#[test]
fn two_names_of_one_file_are_one_output() {
    let folder = Folder::new();
    std::os::unix::fs::symlink("a.csv", folder.path("b.csv")).unwrap();
    folder.refuses("tsp samples/ten.csv -o a.csv --trace b.csv", 1, "two outputs");
    folder.json("store samples/digits -o m.hop");
    folder.refuses("recall m.hop -o r.png --plot r-01-0.png", 1, "two outputs");
}

#[cfg(target_os = "linux")]
#[test]
fn a_result_that_cannot_be_saved_is_printed_whole() {
    let folder = Folder::new();
    let star: String = (2..=100).map(|leaf| format!("1 {leaf} 1\n")).collect();
    folder.write("g.txt", &format!("100 99\n{star}"));
    let [report, error] = folder.run("maxcut g.txt -q -o /dev/full --trace t.csv", 1);
    assert!(["0", "1"].iter().any(|side| report.contains(&side.repeat(99))), "{report}");
    assert!(
        error.contains("No space left") && error.ends_with("already written: t.csv\n"),
        "{error}"
    );
}
