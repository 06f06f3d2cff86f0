//! Patterns as courses hand them out: drawn, stacked, in brackets, or in one long line.

use hop_io::Remedy;
use hop_io::patterns::{Options, read_patterns};

use crate::common::{Files, assert_asks, assert_refused, bits, holding, sized};

/// A T and an L, three pixels wide and high.
const LETTERS: [&str; 2] = ["111010010", "100100111"];

#[test]
fn drawings_and_arrays_of_grids_need_no_size() {
    for text in [
        "###\n.#.\n.#.\n\n#..\n#..\n###",
        "***\n *\n *\n\n\n*\n*\n***\n",
        "***\n *\n *\n \n*\n*\n***\n",
        "***\n *\n *\n   \n*\n*\n***\n \n",
        "***\n *    \n *\n\n*\n*\n*** \n",
        "T\n+ + +\n- + -\n- + -\n\nL\n+ - -\n+ - -\n+ + +",
        "X X X\n- X -\n- X -\n\nX - -\nX - -\nX X X",
        "###\n.#.\n.#.\n-----\n#..\n#..\n###",
        "T:\r\n###\r\n.#.\r\n.#.\r\n# L\r\n#..\r\n#..\r\n###",
        "T\n1 1 1\n0 1 0\n0 1 0\n\nL\n1 0 0\n1 0 0\n1 1 1",
        "T=[[1,1,1],[-1,1,-1],[-1,1,-1]]\nL=[[1,-1,-1],[1,-1,-1],[1,1,1]]",
        "import numpy as np\np = np.array([[[1, 1, 1],\n[0, 1, 0],\n[0, 1, 0]],\n\n[[1, 0, 0],\n[1, 0, 0],\n[1, 1, 1]]], dtype=int)",
        "T = [1 1 1\n0 1 0\n0 1 0];\nL = [1 0 0; 1 0 0; 1 1 1];",
    ] {
        let (patterns, catalog) = read_patterns(&["p".into()], &holding(text)).expect(text);
        assert_eq!(patterns.iter().map(String::from).collect::<Vec<_>>(), LETTERS, "{text}");
        assert_eq!(catalog.form.size(), "3x3".parse().ok(), "{text}");
        let labels = if text.starts_with('T') { ["T", "L"] } else { ["p:1", "p:2"] };
        assert_eq!(catalog.labels, labels, "{text}");
    }
}

#[test]
fn digits_and_keys_are_labels_too() {
    for text in
        ["7\n111\n001\n\n1\n010\n010", r#"{"7th": [1, 1, 1, 0, 0, 1], "1st": [0, 1, 0, 0, 1, 0]}"#]
    {
        let (patterns, catalog) = read_patterns(&["p".into()], &holding(text)).expect(text);
        assert_eq!(patterns.iter().map(String::from).collect::<Vec<_>>(), ["111001", "010010"]);
        assert!(catalog.labels[0].starts_with('7') && catalog.labels[1].starts_with('1'));
    }
}

#[test]
fn a_size_cuts_grids_lines_and_columns_into_patterns() {
    let grids = "111\n010\n010\n\n100\n100\n111";
    for text in [
        grids,
        "111\n010\n010\n100\n100\n111",
        "1,1,1,0,1,0,0,1,0,1,0,0,1,0,0,1,1,1",
        "1\n1\n1\n0\n1\n0\n0\n1\n0\n1\n0\n0\n1\n0\n0\n1\n1\n1",
    ] {
        assert_eq!(bits("p".into(), sized("3x3", holding(text))).unwrap(), LETTERS, "{text}");
    }
    assert_asks(bits("p".into(), holding(grids)), Remedy::Grid { width: 3, height: 3 });
    assert_eq!(bits("p".into(), sized("3x1", holding(grids))).unwrap().len(), 6);
}

#[test]
fn each_file_of_a_folder_may_be_one_pattern() {
    let files = Files::new();
    for (name, letter) in ["a", "b"].into_iter().zip(LETTERS) {
        let values: Vec<String> = letter.chars().map(String::from).collect();
        files.write(&format!("columns/{name}.pat"), values.join("\n"));
        files.write(
            &format!("grids/{name}.txt"),
            [&letter[..3], &letter[3..6], &letter[6..]].join("\n"),
        );
    }
    assert_eq!(bits(files.path("columns"), Options::default()).unwrap(), LETTERS);
    assert_asks(
        bits(files.path("grids"), Options::default()),
        Remedy::Grid { width: 3, height: 3 },
    );
    assert_eq!(bits(files.path("grids"), sized("3x3", Options::default())).unwrap(), LETTERS);
}

#[test]
fn tables_are_not_taken_for_pictures() {
    for text in [
        "#####\n1,0,1\n0,1,1\n#####",
        "x=[1,0,1]\ny=[0,1,1]",
        "[[1, 0, 1],\n [0, 1, 1]]",
        "(a),1,0,1\n(b),0,1,1",
        "1,0,1\n\n0,1,1",
    ] {
        assert_eq!(bits("p".into(), holding(text)).expect(text), ["101", "011"], "{text}");
    }
    assert_eq!(bits("p".into(), holding("0,1\n1,0")).unwrap(), ["01", "10"]);
    assert_eq!(bits("p".into(), holding("1\n0")).unwrap(), ["1", "0"]);
}

#[test]
fn a_faulty_picture_is_refused_with_its_line() {
    for (text, cause) in [
        ("###\n.#\n.#.", "line 2: it has 2 pixels"),
        ("##o\n.#.\n.#.\n.#.", "line 1: \"##o\" is not drawn with only"),
        ("###\n.#.\n\n#..\n#..\n###", "3x3 pixels"),
        ("x=[[1,0],[0,1]", "not closed"),
    ] {
        assert_refused(bits("p".into(), holding(text)), cause);
    }
}

#[test]
fn a_line_of_spaces_can_be_a_blank_row() {
    let read = |text| bits("p".into(), holding(text)).unwrap();
    assert_eq!(read("## \n   \n## \n"), ["110000110"]);
    assert_eq!(read("##\n \n##\n\n#\n#\n##\n"), ["110011", "101011"]);
}

#[test]
fn what_is_not_read_is_refused_with_its_cause() {
    for (text, cause) in [
        ("1,1,1,1,1\n,,1,,\n,,1,,\n", "fill blank cells with 0"),
        (",0,1,0,1,0\n1,1,1,0,0,0\n0,1,1,0,1,1\n", "column 1 is empty"),
        ("W = [0 -2 2; -2 0 -2; 2 -2 0]/3\n", "hop does no arithmetic"),
        ("W = 1/3 * [0 -2 2; -2 0 -2; 2 -2 0]\n", "hop does no arithmetic"),
    ] {
        assert_refused(bits("p".into(), holding(text)), cause);
    }
}
