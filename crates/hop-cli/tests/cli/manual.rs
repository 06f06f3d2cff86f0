//! Runs each `$ hop` line of the manual. Each line that is shown below it must match one line of
//! its output, in order, where `…` stands for any text, and a time for any time.

use crate::{Folder, root};

/// A command of the manual, with the lines that are shown below it.
struct Example<'a> {
    command: &'a str,
    shown: Vec<&'a str>,
}

fn examples(page: &str) -> Vec<Example<'_>> {
    let mut examples: Vec<Example<'_>> = Vec::new();
    let mut is_in_console = false;
    for line in page.lines() {
        if line.starts_with("```") {
            is_in_console = line == "```console";
        } else if let Some(command) = line.strip_prefix("$ hop ") {
            assert!(is_in_console, "`{line}` is outside a console block");
            examples.push(Example { command, shown: Vec::new() });
        } else if is_in_console {
            examples.last_mut().expect("a block starts with a command").shown.push(line);
        }
    }
    examples
}

/// Whether the parts of `shown` are in `line`, in order. A part matches only whole words and
/// numbers, unless a `…` follows it directly.
fn matches(shown: &str, line: &str) -> bool {
    let is_in_word = |letter: char| letter.is_alphanumeric() || letter == '.' || letter == '-';
    let mut from = 0;
    for piece in shown.split_inclusive('…') {
        let part = piece.trim_end_matches('…').trim();
        let may_go_on = piece.ends_with('…') && !piece.ends_with(" …");
        let is_whole = |&start: &usize| {
            let cuts_start = part.starts_with(is_in_word) && line[..start].ends_with(is_in_word);
            let rest = &line[start + part.len()..];
            let cuts_end = part.ends_with(is_in_word) && rest.starts_with(is_in_word);
            !cuts_start && (may_go_on || !cuts_end)
        };
        let mut starts = line[from..].match_indices(part).map(|(offset, _)| from + offset);
        let Some(start) = starts.find(is_whole) else { return false };
        from = start + part.len();
    }
    true
}

/// A line with `…` in place of each time, such as `0.3 ms` or `1.25 s`.
fn without_times(line: &str) -> String {
    let mut words: Vec<&str> = line.split(' ').collect();
    for place in 1..words.len() {
        let is_unit = matches!(words[place].trim_end_matches([',', ';', ':']), "ms" | "s");
        if is_unit && words[place - 1].parse::<f64>().is_ok() {
            words[place - 1..=place].fill("…");
        }
    }
    words.join(" ")
}

#[test]
fn a_shown_number_is_not_matched_by_part_of_another() {
    assert!(matches("stored …4", "stored     4   1.0000"));
    assert!(matches(&without_times("exact, 0.3 ms, optimal"), "exact, 1.02 s, optimal"));
    assert!(matches("0.57…", "0.572873"));
    for other in ["stored     9   0.9394", "stored    14", "stored   4.5", "4  stored"] {
        assert!(!matches("stored …4", other), "{other}");
    }
}

#[test]
fn the_commands_in_the_manual_run_as_shown() {
    let files = hop_io::patterns::files(&[root().join("README.md"), root().join("docs")]).unwrap();
    let mut commands = 0;
    for page in files.iter().filter(|file| hop_io::extension(file) == "md") {
        let folder = Folder::new();
        let text = std::fs::read_to_string(page).unwrap();
        for Example { command, shown } in examples(&text) {
            let [output, _] = folder.run(command, 0);
            let mut lines = output.lines();
            for shown in shown {
                let is_printed = lines.any(|line| matches(&without_times(shown), line));
                assert!(
                    is_printed,
                    "{}: `hop {command}` lacks {shown:?}:\n{output}",
                    page.display()
                );
            }
            commands += 1;
        }
    }
    assert!(commands > 30, "only {commands} commands were found");
}
