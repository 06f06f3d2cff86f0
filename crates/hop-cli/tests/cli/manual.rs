use crate::{Folder, root};

/// Runs each `$ hop` line of a page in order. The lines below it must appear in its output, where
/// `…` stands for any text.
#[test]
fn the_commands_in_the_manual_run_as_shown() {
    let pages = hop_io::patterns::files(&[root().join("README.md"), root().join("docs")]).unwrap();
    let mut commands = 0;
    for page in pages.iter().filter(|page| hop_io::extension(page) == "md") {
        let (folder, text) = (Folder::new(), std::fs::read_to_string(page).unwrap());
        for block in text.split("```console").skip(1).filter_map(|rest| rest.split("```").next()) {
            for (line, shown) in block
                .split("\n$ hop ")
                .skip(1)
                .map(|entry| entry.split_once('\n').unwrap_or((entry, "")))
            {
                let [output, _] = folder.run(line, 0);
                let mut rest = output.as_str();
                for part in shown.split(['\n', '…']).map(str::trim) {
                    rest = rest
                        .split_once(part)
                        .unwrap_or_else(|| {
                            panic!("{}: `hop {line}` lacks {part:?}:\n{output}", page.display())
                        })
                        .1;
                }
                commands += 1;
            }
        }
    }
    assert!(commands > 30);
}
