use std::io::Write;

use hop_io::patterns::{
    Options, parse_values, read_cues, read_patterns, read_real_patterns, words,
};
use hop_io::{ErrorKind, LabelColumn, MemoryLimit, Reader, Remedy, Setting};

use crate::common::{
    Files, assert_asks, assert_refused, assert_remedy, bits, blank_network, holding, notes, npy,
};

#[test]
fn every_way_of_saving_a_table_gives_the_same_patterns() {
    let utf16: Vec<u8> =
        "\u{feff}1\t0\t1\r\n0\t1\t1\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    let tables = [
        "1,0,1\n0,1,1",
        "\u{feff}1;0;1\r\n\r\n0;1;1\r\n;;\r\n",
        "sep=;\n1,0;0,0;1,0\n0,0;1,0;1,0\n",
        "1,0,1\r0,1,1\r",
        "# a comment\n  1  -1   1\n −1   1   1.0e0\n",
        "101\n011\n",
        "```\nname,a,b,c\n\"two\nlines\",1,0,1\n\"#2\",0,1,1\nTotal,1,1,2\n```",
        "a 101\nb 011\n",
        "Ann,1,0,1\nNan,0,1,1\n",
        "name,a,b,c\n#1 first,1,0,1\n# a remark, with a comma\nsecond,0,1,1\n",
        "a,b,c\nbit,bit,bit\n1,0,1\n0,1,1\n",
        "My patterns, 2027\nname,a,b,c\n\"x, y\",1,0,1\nz,0,1,1\n",
        "Table 1\n1 0 1\n0 1 1\n",
        "1,0,1,first\n0,1,1,second\n",
        ",0,1,2\n0,1,0,1\n1,0,1,1\n",
        "0,1,2\n1,0,1\n0,1,1\n",
        "\"a\",\"b\",\"c\"\n\"1\",1,0,1\n\"2\",0,1,1\n",
        "label,a,b,c\n7,1,0,1\n9,0,1,1\n",
        ",TRUE,FALSE,TRUE,\n,FALSE,TRUE,TRUE,\n",
    ];
    let files = Files::new();
    for table in tables.map(str::as_bytes).into_iter().chain([utf16.as_slice()]) {
        assert_eq!(
            bits(files.write("p.csv", table), Options::default()).unwrap(),
            ["101", "011"],
            "{}",
            String::from_utf8_lossy(table)
        );
    }
}

#[test]
fn a_bad_table_is_refused_with_its_place() {
    let cases = [
        ("", "empty"),
        ("1,0,1\n0,1\n", "line 2: it has 2 cells"),
        ("1,0,1\n0,NaN,1\n", "line 2: \"NaN\" in column 2"),
        ("NA,0,1\nNA,1,1\n", "line 1"),
        ("1,O,1\n0,1,1\n", "line 1: \"O\" in column 2"),
        ("1,0,1\n0,1,x\n", "line 2"),
        ("1,,1\n0,1,1\n", "is empty"),
        ("1,0,1\n0,0.5,1\n", "line 2: 0.5 in column 2 is not 0, 1 or -1"),
        ("1,0,-1\n", "0 beside -1"),
        ("1?1\n", "only a cue"),
        ("#N/A,1\n0,1\n", "line 1"),
        ("two words 1 0\none 0 1\n", "line 2: it has 3 cells"),
        ("101\n01\n", "line 2: 2 bits"),
        ("1,234\t0\n", "thousands"),
        ("Newton\nCurie\n", "no row has one"),
        ("name,a,b,c\nA,x,x,x\nB,1,0,1\nC,0,1,1", "line 2: \"x\""),
        ("O11O\n1001\n1100", "line 1: \"O\""),
        ("1,0,1\n0,1,\n", "line 2: \"\" in column 3 is empty"),
        ("0,1,2\n10,20,30\n", "could be data or a header"),
        ("MATLAB 5.0\0\0\u{1}", "not UTF-8 text"),
    ];
    for (table, cause) in cases {
        assert_refused(bits(Files::new().write("p.csv", table), Options::default()), cause);
    }
}

#[test]
fn arrays_of_any_type_and_order_are_read() {
    let files = Files::new();
    let floats: Vec<u8> =
        [1.0_f32, -1.0, -1.0, 1.0, 1.0, 1.0].iter().flat_map(|value| value.to_be_bytes()).collect();
    let halves = [0, 0x3c, 0, 0, 0, 0x3c, 0, 0, 0, 0x3c, 0, 0x3c];
    for array in [
        npy("|b1", false, "(2, 3)", &[1, 0, 1, 0, 1, 1]),
        npy(">f4", true, "(2, 3)", &floats),
        npy("<f2", false, "(2, 1, 3)", &halves),
    ] {
        assert_eq!(bits(files.write("p.npy", array), Options::default()).unwrap(), ["101", "011"]);
    }
    assert_refused(
        bits(
            files.write("p.npy", npy("<f8", false, "(4000000000, 4000000000)", &[])),
            Options::default(),
        ),
        "cut short",
    );
    assert_refused(
        bits(
            files.write("p.npy", npy("<f8", false, "(1,)", &f64::NAN.to_le_bytes())),
            Options::default(),
        ),
        "NaN at row 1",
    );
}

#[test]
fn words_are_utf8_with_the_highest_bit_first() {
    let (patterns, _) = words::patterns(vec!["A".into(), "é".into()]).unwrap();
    assert_eq!(
        patterns.iter().map(String::from).collect::<Vec<_>>(),
        ["0100000100000000", "1100001110101001"]
    );
    assert_eq!(
        patterns.iter().map(|pattern| words::decode(&pattern)).collect::<Vec<_>>(),
        ["A", "é"]
    );
}

#[test]
fn a_counting_row_is_a_header_only_when_it_cannot_be_data() {
    let files = Files::new();
    assert_eq!(
        bits(files.write("p.csv", "no,0,1\nyes,1,0"), Options::default()).unwrap(),
        ["01", "10"]
    );
    let header: Vec<String> = (0..20).map(|column| column.to_string()).collect();
    let table = files.write("p.csv", header.join(",") + "\n" + &["0.5"; 20].join(","));
    assert_eq!(read_real_patterns(&[table], &Options::default()).unwrap().0.dim(), (1, 20));
}

#[test]
fn typed_cues_are_lists_or_bare_bits() {
    for (text, values) in [
        ("10?", "[1.0, 0.0, NaN]"),
        ("[1, -1, 0]", "[1.0, -1.0, 0.0]"),
        ("+-?", "[1.0, -1.0, NaN]"),
        ("+ - +", "[1.0, -1.0, 1.0]"),
        ("1,0 1", "[1.0, 0.0, 1.0]"),
        ("1 0 0", "[1.0, 0.0, 0.0]"),
    ] {
        assert_eq!(format!("{:?}", parse_values(text).unwrap().to_vec()), values, "{text}");
    }
    assert_refused(parse_values("x,1,0"), "\"x\" is not a number");
}

#[test]
fn cues_take_either_coding_and_unknown_bits() {
    let model = blank_network(3);
    let read = |text| read_cues(&["p".into()], &model.layer(None).unwrap(), &holding(text).reader);
    for (text, spins) in [
        ("1,0,1", [1, -1, 1]),
        ("1,0,-1", [1, 0, -1]),
        ("?01", [0, -1, 1]),
        ("1\n0\n0\n", [1, -1, -1]),
        ("#.?", [1, -1, 0]),
    ] {
        assert_eq!(read(text).unwrap()[0].1.spins().iter().collect::<Vec<_>>(), spins, "{text}");
    }
    assert_refused(read("1010"), "it has 4 values, but the model takes 3");
}

fn shape(text: &str, settle: impl Fn(Reader) -> Reader) -> hop_io::Result<(usize, usize)> {
    let options = Options { reader: settle(holding(text).reader), ..Options::default() };
    Ok(read_real_patterns(&["p".into()], &options)?.0.dim())
}

#[test]
fn a_first_row_that_could_be_a_header_is_asked_about() {
    for (text, width) in [
        ("0,1,2\n3,4,5\n6,7,8", 3),
        ("land,2019,2020\nFR,0.8,0.9\nDE,0.1,0.2", 2),
        ("1,2,3,4\n5,1,1,2\n3,3,9,1", 4),
    ] {
        assert_asks(shape(text, |reader| reader), Remedy::Header);
        assert_eq!(shape(text, |reader| reader.with_header(Some(true))).unwrap(), (2, width));
        assert_eq!(shape(text, |reader| reader.with_header(Some(false))).unwrap(), (3, width));
    }
    assert_eq!(shape("0,1,2\n0.1,0.7,1.0", |reader| reader).unwrap(), (1, 3));
    assert_eq!(shape("0.0,1.0,2.0\n0.1,0.7,1.0", |reader| reader).unwrap(), (2, 3));
}

#[test]
fn a_column_of_labels_is_known_by_its_heading_or_asked_about() {
    for (text, expected) in [
        ("sample_id,a,b\n101,0.2,0.1\n102,0.7,0.3", (2, 2)),
        ("NO,NO2,O3\n0.7,0.3,0.4\n0.1,0.2,0.3", (2, 3)),
        ("0,1,label\n163,18,3\n16,197,1", (2, 2)),
        ("name,a,b\nand,0,1\nor,0,1\nsum,1,1", (3, 2)),
    ] {
        assert_eq!(shape(text, |reader| reader).unwrap(), expected, "{text}");
    }
    let indexed = "1,0.5,0.2\n2,0.1,0.9\n3,0.4,0.4";
    assert_asks(shape(indexed, |reader| reader), Remedy::Labels(1));
    assert_eq!(shape(indexed, |reader| reader.with_labels("1".parse().ok())).unwrap(), (3, 2));
    assert_eq!(
        shape(indexed, |reader| reader.with_labels(Some(LabelColumn::None))).unwrap(),
        (3, 3)
    );
    let classed = "a,target,b\n0.5,7,0.2\n0.1,9,0.9";
    assert_eq!(shape(classed, |reader| reader.with_labels("target".parse().ok())).unwrap(), (2, 2));
    assert_refused(
        shape(classed, |reader| reader.with_labels("kind".parse().ok())),
        "no such column",
    );
}

#[test]
fn a_row_that_starts_like_a_comment_is_never_dropped_on_a_guess() {
    let text = "name,a,b\n#,0,1\nA,0,0\n% B,1,1";
    assert_asks(shape(text, |reader| reader), Remedy::KeepRow(1));
    assert_eq!(shape(text, |reader| reader.with_labels("1".parse().ok())).unwrap(), (3, 2));
    assert_asks(shape("A,0,1\nB,1,0\nsum,1,1", |reader| reader), Remedy::KeepRow(1));
}

#[test]
fn whatever_is_not_data_is_noted() {
    let options =
        holding("Shapes\n# drawn in 2027\nname,a,b,note\nx,1,0,old\ny,1,1,old\nTotal,2,1,");
    assert_eq!(bits("p".into(), options.clone()).unwrap(), ["10", "11"]);
    let expected = [
        "line 1 as a title",
        "line 2 as a comment",
        "line 3 as the header",
        "line 6 as totals",
        "column 1 as labels",
        "column 4 as unused",
    ];
    assert_eq!(notes(&options.reader), expected);
}

#[test]
fn a_setting_that_no_file_has_a_use_for_is_reported() {
    let array = npy("|u1", false, "(1, 2)", &[1, 0]);
    for (contents, unused) in [(&array[..], Some(Setting::Header)), (b"1,0", None)] {
        let reader = holding(contents).reader.with_header(Some(false));
        read_patterns(&["p".into()], &Options { reader: reader.clone(), ..Options::default() })
            .unwrap();
        assert_eq!(reader.unused_setting(), unused);
    }
}

#[test]
fn gzip_is_unpacked_and_a_cut_one_refused() {
    let mut packed = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::default());
    packed.write_all(b"1,0,1\n0,1,1\n").unwrap();
    let packed = packed.finish().unwrap();
    assert_eq!(bits("p".into(), holding(&packed)).unwrap(), ["101", "011"]);
    assert_refused(bits("p".into(), holding(&packed[..packed.len() - 6])), "cut short");
}

#[test]
fn arrays_from_pillow_and_pytorch_are_read() {
    for array in [
        npy("|b1", false, "(2, 3)", &[255, 0, 255, 0, 255, 255]),
        npy("|u1", false, "(2, 1, 1, 3)", &[1, 0, 1, 0, 1, 1]),
    ] {
        assert_eq!(bits("p".into(), holding(array)).unwrap(), ["101", "011"]);
    }
}

#[test]
fn errors_have_kinds_and_remedies() {
    let files = Files::new();
    let small = || Options { reader: Reader::new(MemoryLimit(1000)), ..Options::default() };
    let kind = |path| bits(path, small()).unwrap_err().kind;
    assert_eq!(kind(files.path("none.csv")), ErrorKind::Io(std::io::ErrorKind::NotFound));
    assert_eq!(kind(files.write("many.csv", "1,0\n".repeat(9))), ErrorKind::TooLarge);
    assert_eq!(kind(files.write("long.csv", "1,".repeat(100))), ErrorKind::TooLarge);
    assert_eq!(kind(files.write("bad.csv", "1,2")), ErrorKind::Invalid);
    assert_remedy(bits("p".into(), holding("1,2")), Remedy::Threshold);
    assert_remedy(bits("p".into(), holding("Newton\nCurie")), Remedy::Words);
}
