use std::path::PathBuf;

use hop_io::patterns::{
    Catalog, Options, parse_cue, read_cues, read_patterns, read_real_patterns, words, write_states,
};
use hop_io::{ErrorKind, MemoryLimit};
use image::{GrayImage, ImageBuffer, ImageEncoder, Luma, Rgba};

use crate::{Files, assert_refused, npy};

fn bits(path: PathBuf, options: Options) -> hop_io::Result<Vec<String>> {
    Ok(read_patterns(&[path], &options)?.0.iter().map(String::from).collect())
}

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
        "name,a,b,c\n#1 first,1,0,1\n#old,1,1,1\nsecond,0,1,1\n",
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
        ("1,0,1\n0,0.5,1\n", "line 2: 0.5 in column 2 is not 0, 1 or -1; give --threshold"),
        ("1,0,-1\n", "0 beside -1"),
        ("1?1\n", "only a cue"),
        ("#N/A,1\n0,1\n", "line 1"),
        ("two words 1 0\none 0 1\n", "line 2: it has 3 cells"),
        ("101\n01\n", "line 2: 2 bits"),
        ("1,234\t0\n", "thousands"),
        ("Newton\nCurie\n", "--words"),
        ("name,a,b,c\nA,x,x,x\nB,1,0,1\nC,0,1,1", "line 2: \"x\""),
        ("O11O\n1001\n1100", "line 1: \"O\""),
        ("1,0,1\n0,1,\n", "line 2: \"\" in column 3 is empty"),
        ("0,1,2\n10,20,30\n", "column numbers that pandas writes"),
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
fn cues_take_either_coding_and_unknown_bits() {
    let files = Files::new();
    for (text, spins) in [
        ("1,0,1", [1, -1, 1]),
        ("1,0,-1", [1, 0, -1]),
        ("?01", [0, -1, 1]),
        ("1\n0\n0\n", [1, -1, -1]),
    ] {
        let cues = read_cues(
            &[files.write("c.txt", text)],
            &Catalog::default(),
            3,
            MemoryLimit::default(),
        )
        .unwrap();
        assert_eq!(cues[0].1.spins().iter().collect::<Vec<_>>(), spins, "{text}");
    }
    assert_refused(
        read_cues(&[files.write("c.txt", "1010")], &Catalog::default(), 3, MemoryLimit::default()),
        "it has 4 values, but the model takes 3",
    );
}

#[test]
fn dark_is_ink_however_an_image_is_stored() {
    let files = Files::new();
    let grey = |levels: [u8; 4]| GrayImage::from_vec(4, 1, levels.into()).unwrap();
    grey([0, 10, 30, 40]).save(files.path("dark.png")).unwrap();
    grey([200, 200, 255, 255]).save(files.path("pale.bmp")).unwrap();
    ImageBuffer::from_fn(4, 1, |x, _| Rgba([0, 0, 0, if x < 2 { 255_u8 } else { 0 }]))
        .save(files.path("alpha.png"))
        .unwrap();
    ImageBuffer::from_fn(4, 1, |x, _| Luma([100 * x as u16])).save(files.path("deep.png")).unwrap();
    files.write("plain.pbm", "P1\n4 1\n1 1 0 0\n");

    let mut turned = Vec::new();
    let mut encoder = image::codecs::png::PngEncoder::new(&mut turned);
    encoder
        .set_exif_metadata(
            b"II*\0\x08\0\0\0\x01\0\x12\x01\x03\0\x01\0\0\0\x03\0\0\0\0\0\0\0".into(),
        )
        .unwrap();
    encoder.write_image(&[255, 255, 0, 0], 4, 1, image::ExtendedColorType::L8).unwrap();
    files.write("upside-down.PNG", turned);
    assert_eq!(bits(files.path(""), Options::default()).unwrap(), ["1100"; 6]);
    assert_eq!(
        bits(files.path("dark.png"), Options { threshold: Some(0.02), ..Options::default() })
            .unwrap(),
        ["1000"]
    );
    assert_eq!(
        read_real_patterns(&[files.path("alpha.png")], &Options::default()).unwrap().0,
        ndarray::array![[0., 0., 1., 1.]]
    );
}

#[test]
fn folders_are_read_in_natural_order_and_mixed_sizes_need_a_size() {
    let files = Files::new();
    for name in ["p10.pbm", "p2.pbm", ".hidden.pbm", "Thumbs.db"] {
        files.write(name, "P1 2 1 1 0");
    }
    assert_eq!(
        read_patterns(&[files.path("")], &Options::default()).unwrap().1.labels,
        ["p2", "p10"]
    );
    files.write("q.pbm", "P1 4 2 1 1 0 0 1 1 0 0");
    assert_refused(bits(files.path(""), Options::default()), "--size");
    assert_eq!(
        bits(files.path(""), Options { size: "2x1".parse().ok(), ..Options::default() }).unwrap(),
        ["10"; 3]
    );
    assert_refused(
        bits(files.write("huge.pgm", "P5 60000 60000 255 "), Options::default()),
        "of memory, past the limit of 8.0 GB",
    );
}

#[test]
fn written_states_read_back() {
    let files = Files::new();
    let (patterns, catalog) =
        read_patterns(&[files.write("p.pbm", "P1 3 2 1 1 0 0 1 0")], &Options::default()).unwrap();
    for name in ["o.npy", "o.csv", "o.png", "o.pbm", "o.pgm", "o.ppm", "o.gif", "o.bmp", "folder"] {
        write_states(
            &files.path(name),
            &["../escape".into()],
            &patterns.iter().collect::<Vec<_>>(),
            &catalog,
        )
        .unwrap();
        assert_eq!(bits(files.path(name), Options::default()).unwrap(), ["110010"], "{name}");
    }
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
fn labels_are_never_formulas() {
    let files = Files::new();
    hop_io::write_csv(&files.path("o.csv"), [vec!["=1+1".into(), "-2".into(), "@x".into()]])
        .unwrap();
    assert_eq!(std::fs::read_to_string(files.path("o.csv")).unwrap(), "'=1+1,-2,'@x\n");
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
fn the_header_that_pandas_gives_real_columns_is_no_pattern() {
    let files = Files::new();
    let rows = |text| {
        read_real_patterns(&[files.write("p.csv", text)], &Options::default()).unwrap().0.nrows()
    };
    assert_eq!(
        ["0,1,2\n0.1,0.7,1.0", "0,1,2\n3,4,5", "0.0,1.0,2.0\n0.1,0.7,1.0"].map(rows),
        [1, 2, 2]
    );
}

#[test]
fn typed_cues_follow_the_rules_of_files() {
    for (text, spins) in [
        ("10?", [1, -1, 0]),
        ("[1, -1, 0]", [1, -1, 0]),
        ("+-?", [1, -1, 0]),
        ("+ - +", [1, -1, 1]),
        ("1,0 1", [1, -1, 1]),
        ("1 0 0", [1, -1, -1]),
    ] {
        assert_eq!(parse_cue(text).unwrap().spins().iter().collect::<Vec<_>>(), spins, "{text}");
    }
    assert_refused(parse_cue("x,1,0"), "\"x\" is not a number");
}

#[test]
fn errors_have_kinds() {
    let (files, small) = (Files::new(), Options { limit: MemoryLimit(1000), ..Options::default() });
    let kind = |path, options| bits(path, options).unwrap_err().kind;
    assert_eq!(kind(files.path("none.csv"), small), ErrorKind::Io(std::io::ErrorKind::NotFound));
    assert_eq!(kind(files.write("many.csv", "1,0\n".repeat(9)), small), ErrorKind::TooLarge);
    assert_eq!(kind(files.write("bad.csv", "1,2"), small), ErrorKind::Invalid);
}
