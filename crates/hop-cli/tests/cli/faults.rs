use std::process::Stdio;

use crate::Folder;

#[test]
fn bad_input_gets_one_line_and_harms_no_file() {
    let folder = Folder::new();
    folder.json("store samples/digits -o m.hop");
    let model = folder.read("m.hop");
    for (name, text) in [
        ("nan.csv", "1,nan"),
        ("empty.csv", ""),
        ("short.csv", "1,0"),
        ("cut.hop", &model[..100]),
        ("wide.csv", "1,2"),
        ("wider.csv", "1,5,2"),
    ] {
        folder.write(name, text);
    }
    let cases = [
        ("store nan.csv -o m.hop", 1, "nan.csv, line 1"),
        ("store empty.csv -o m.hop", 1, "empty"),
        ("store missing.csv -o m.hop", 1, "missing.csv"),
        ("store short.csv --append -o m.hop", 1, "it has 2 values"),
        ("store short.csv -o short.csv", 1, "this is an input"),
        ("store samples/digits -o samples/digits/../digits/1.pbm", 1, "this is an input"),
        ("store short.csv -o wide.csv", 1, "this file is not a model"),
        ("recall m.hop --update sync --order cyclic", 2, "--order has no effect"),
        ("store short.csv -o nowhere/m.hop", 1, "folder does not exist"),
        ("store samples/digits --size 1000x1000 --rule storkey -o m.hop", 1, "--max-memory"),
        ("tsp samples/ten.csv --time 1h -o samples", 1, "it is a folder"),
        ("store samples/digits --size 8000x8000 --max-memory 10MB -o m.hop", 1, "--max-memory"),
        ("network wider.csv -o m.hop", 1, "square"),
        ("recall cut.hop -o m.npy", 1, "damaged"),
        ("recall m.hop -o m.hop", 1, "this is an input"),
        ("recall m.hop --gain 2", 2, "--update ode"),
        ("recall m.hop --update ode", 1, "no pairwise weights"),
        ("states m.hop", 1, "limit of 24"),
        ("capacity --neurons 100000000 --loads 0.1", 1, "--max-memory"),
    ];
    cases.into_iter().for_each(|(line, code, cause)| folder.refuses(line, code, cause));
    assert_eq!((folder.read("m.hop"), folder.read("short.csv")), (model, "1,0".into()));
}

#[test]
fn a_closed_pipe_is_no_error() {
    let folder = Folder::new();
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let output = folder.command("demo").stdout(writer).stderr(Stdio::piped()).output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty());
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_named() {
    let [_, error] = Folder::new().run("store samples/digits -o /dev/full", 1);
    assert!(error.contains("No space left"), "{error}");
}

#[cfg(target_os = "linux")]
#[test]
fn ctrl_c_or_sigterm_keeps_the_best_so_far() {
    let folder = Folder::new();
    let edge = |edge: usize| format!("{} {}\n", edge / 2, (edge / 2 + 1 + edge % 2 * 9) % 100);
    folder.write("torus.txt", &(0..200).map(edge).collect::<String>());
    let lines = [
        "tsp samples/capitals.csv --time 1h",
        "maxcut samples/petersen.txt --samples 2 --time 1h",
        "maxcut torus.txt --format edges --time 1h",
        "capacity --neurons 3000 --loads 0.01:0.9:0.001",
    ];
    for (index, line) in lines.iter().enumerate() {
        let child = folder
            .command(&format!("{line} --json -o best{index}"))
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        // Nothing but the search could use 30 ticks of the processor.
        let status = || std::fs::read_to_string(format!("/proc/{}/stat", child.id())).unwrap();
        while status().split(' ').nth(13).unwrap().parse::<u32>().unwrap() < 30 {
            std::thread::yield_now();
        }
        assert!(
            std::process::Command::new("sh")
                .args(["-c", &format!("kill -{} {}", ["INT", "TERM"][index % 2], child.id())])
                .status()
                .unwrap()
                .success()
        );
        let output = child.wait_with_output().unwrap();
        assert_eq!(output.status.code(), Some(130), "{line}");
        assert!(
            serde_json::from_slice::<serde_json::Value>(&output.stdout).is_ok()
                && !folder.read(&format!("best{index}")).is_empty()
        );
    }
}

#[test]
fn numbers_are_not_written_under_the_name_of_a_picture_or_a_model() {
    let folder = Folder::new();
    for line in [
        "tsp samples/ten.csv -o t.png",
        "maxcut samples/petersen.txt -o s.svg",
        "inspect a.hop --weights b.hop",
        "basins a.hop -o b.npy",
    ] {
        assert!(folder.run(line, 2)[1].contains("this is"), "{line}");
    }
}
