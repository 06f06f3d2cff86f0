//! No source files of a crate import each other in a circle.
//!
//! A file imports another if its code names a path into it. Declaring a module is no import, but
//! re-exporting from one is.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

/// The code of each file, by the path of its module, such as `crate::plot::chart`.
type Sources = BTreeMap<String, String>;

fn read_sources(folder: &Path, module: &str, sources: &mut Sources) {
    for entry in fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        let name = match path.file_stem().unwrap().to_str().unwrap() {
            "lib" | "main" | "mod" => module.into(),
            stem => format!("{module}::{stem}"),
        };
        if path.is_dir() {
            read_sources(&path, &name, sources);
        } else if path.extension().is_some_and(|extension| extension == "rs") {
            sources.insert(name, fs::read_to_string(path).unwrap());
        }
    }
}

/// The paths in some code, without those in its comments and its tests. `a::{b, c}` gives two.
fn paths_in(code: &str) -> Vec<String> {
    // The path in `pub(in crate::a)` limits who may import, and imports nothing itself.
    let code = code.replace("pub(in ", "pub(in_");
    let lines = code.lines().take_while(|&line| line != "mod tests {");
    let characters = lines.flat_map(|line| line.split("//").next().unwrap().chars().chain([' ']));
    let mut paths = Vec::new();
    let mut open_groups: Vec<String> = Vec::new();
    let mut word = String::new();
    for character in characters {
        if character.is_alphanumeric() || "_:*".contains(character) {
            word.push(character);
            continue;
        }
        let path = open_groups.last().cloned().unwrap_or_default() + &word;
        if character == '{' && word.ends_with("::") {
            open_groups.push(path);
        } else if !word.is_empty() && path.contains("::") {
            paths.push(path);
        }
        if character == '}' {
            open_groups.pop();
        }
        word.clear();
    }
    paths
}

/// The file that a path leads into. A path into another crate stays in the file that names it.
fn file_of(path: &str, importer: &str, sources: &Sources) -> String {
    let mut module = importer.to_owned();
    for part in path.split("::") {
        let next = match part {
            "crate" => part.into(),
            "self" => continue,
            "super" => module.rsplit_once("::").unwrap().0.into(),
            _ => format!("{module}::{part}"),
        };
        if !sources.contains_key(&next) {
            break;
        }
        module = next;
    }
    module
}

/// The files that lead back to themselves through their imports.
fn files_in_circles(sources: &Sources) -> Vec<&str> {
    let mut imports = BTreeMap::new();
    for (file, code) in sources {
        let targets = paths_in(code).into_iter().map(|path| file_of(&path, file, sources));
        imports.insert(file, targets.filter(|target| target != file).collect::<BTreeSet<_>>());
    }
    let leads_to_itself = |file: &String| {
        let mut reached = BTreeSet::new();
        let mut pending = Vec::from_iter(&imports[file]);
        while let Some(next) = pending.pop() {
            if reached.insert(next) {
                pending.extend(&imports[next]);
            }
        }
        reached.contains(file)
    };
    sources.keys().filter(|file| leads_to_itself(file)).map(String::as_str).collect()
}

#[test]
fn no_crate_has_a_circle() {
    let xtask = Path::new(env!("CARGO_MANIFEST_DIR"));
    let crates = fs::read_dir(xtask.join("../crates")).unwrap().map(|entry| entry.unwrap().path());
    let mut circles = Vec::new();
    for folder in crates.filter(|path| path.is_dir()).chain([xtask.into()]) {
        let mut sources = Sources::new();
        read_sources(&folder.join("src"), "crate", &mut sources);
        for file in files_in_circles(&sources) {
            circles.push(file.replacen("crate", &folder.file_name().unwrap().to_string_lossy(), 1));
        }
    }
    assert!(circles.is_empty(), "these files import each other in circles: {circles:#?}");
}

#[test]
fn a_circle_is_found_however_it_is_written() {
    let with_leaf = |leaf: &str| {
        let files = [
            ("crate", "mod a; mod b;"),
            ("crate::a", "mod leaf; pub use leaf::Leaf;"),
            ("crate::a::leaf", leaf),
            ("crate::b", "use crate::a::Leaf;"),
        ];
        let sources = files.map(|(module, code)| (module.into(), code.into())).into();
        files_in_circles(&sources).len()
    };
    assert_eq!(with_leaf("use std::{fs, path::Path}; // crate::b"), 0);
    assert_eq!(with_leaf("mod tests {\n use super::*; }"), 0);
    assert_eq!(with_leaf("pub(in crate::a) struct Leaf;"), 0);
    assert_eq!(with_leaf("use super::*;"), 2);
    assert_eq!(with_leaf("use crate::{\n Other,\n b::{One, Two},\n};"), 3);
    assert_eq!(with_leaf("fn f() { super::super::b::g() }"), 3);
}
