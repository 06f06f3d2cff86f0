use std::path::Path;

use hop_io::Reader;
use hop_io::qap::{Plant, read_assignment, read_matrices, read_qaplib};
use ndarray::array;

use crate::common::assert_refused;

const FLOWS: &str = ",a,b,c\na,0,5,2\nb,0,0,3\nc,0,0,0";
const DISTANCES: &str = ",A,B,C\nA,0,10,20\nB,10,0,30\nC,20,30,0";

fn plant(flows: &str, distances: &str) -> hop_io::Result<Plant> {
    let reader = Reader::default().with_bytes("f", flows).with_bytes("d", distances);
    read_matrices(Path::new("f"), Path::new("d"), &reader)
}

#[test]
fn qaplib_is_a_stream_of_numbers_that_must_be_whole() {
    let path = Path::new("q.dat");
    let read = |text| read_qaplib(path, &Reader::default().with_bytes(path, text));
    let plant = read("2\n1 2\n3 4\n\n5 6\n7 8").unwrap();
    assert_eq!(plant.instance.cost(&[1, 0]), Ok(8.0 + 14.0 + 18.0 + 20.0));
    assert_eq!(read(" 2 60\r\n1 2 3\r\n4 5 6 7 8").unwrap(), plant);
    assert!(read("2\n1 2 3 4 5 6 7").unwrap_err().message.contains("there are 7"));
    assert!(read("99999999\n1").unwrap_err().message.contains("past the limit"));
    for text in ["2\n1", "1 0", "2 60\n2, 1"] {
        let reader = Reader::default().with_bytes(path, text);
        assert_eq!(read_assignment(path, &plant, &reader).unwrap(), [1, 0]);
    }
}

#[test]
fn triangles_and_lists_give_the_same_plant_as_full_tables() {
    let full = plant(FLOWS, DISTANCES).unwrap();
    assert_eq!(full.instance.flow(), array![[0., 5., 2.], [0., 0., 3.], [0., 0., 0.]]);
    assert_eq!(plant(FLOWS, ",A,B,C\nA,0,10,20\nB,0,0,30\nC,0,0,0").unwrap(), full);
    let flows = "from,to,flow\na,b,5\nb,c,3\na,c,2";
    assert_eq!(plant(flows, "from,to,m\nA,B,10\nC,A,20\nB,C,30").unwrap(), full);
    let numbered = plant("from,to,flow\n1,2,5\n2,3,3\n1,3,2", DISTANCES).unwrap();
    assert_eq!(numbered.instance, full.instance);
    assert_refused(plant(flows, "from,to,m\nA,B,10\nB,C,30"), "no distance from \"A\" to \"C\"");
}

#[test]
fn an_assignment_is_read_by_names_or_by_numbers() {
    let plant = plant(FLOWS, DISTANCES).unwrap();
    let start =
        |text| read_assignment(Path::new("s"), &plant, &Reader::default().with_bytes("s", text));
    for text in [
        "facility,location\nc,A\na,B\nb, C,",
        "location;facility\n2;a\n3;b\n1;c",
        "room,door\na,B\nb,C\nc,A",
        "location\nB\nC\nA",
        "\"2\"\n\"3\"\n\"1\"",
        "[1, 2, 0]",
    ] {
        assert_eq!(start(text).unwrap(), [1, 2, 0], "{text}");
    }
    assert_refused(start("a,B\nb,C"), "\"c\" has no location");
    assert_refused(start("a,B\nb,D\nc,A"), "line 2: \"D\" is not a location");
}
