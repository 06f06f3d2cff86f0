use std::path::Path;

use hop_io::Remedy;
use hop_io::tsp::{Cities, RoadOptions, read_cities, read_cities_with, read_tour, write_tour};
use hop_opt::tsp::{Tour, Traffic};

use crate::common::{Files, assert_asks, assert_refused, holding, npy};

fn cities(contents: impl AsRef<[u8]>) -> hop_io::Result<Cities> {
    read_cities(Path::new("p"), &holding(contents).reader)
}

/// The distances above the diagonal, by columns.
fn distances(contents: impl AsRef<[u8]>) -> Vec<f64> {
    let text = String::from_utf8_lossy(contents.as_ref()).into_owned();
    let instance = cities(contents).expect(&text).instance;
    let pairs = (0..instance.cities()).flat_map(|to| (0..to).map(move |from| (from, to)));
    pairs.map(|(from, to)| instance.distance(from, to)).collect()
}

#[test]
fn all_nine_matrix_layouts_agree() {
    let layouts = [
        ("FULL_MATRIX", "9999 1 2 4 1 x 3 5\n2 3 0 6 4\n5 6 0"),
        ("UPPER_ROW", "1 2 4 3 5 6"),
        ("LOWER_COL", "1 2 4 3 5 6"),
        ("LOWER_ROW", "1 2 3 4 5 6"),
        ("UPPER_COL", "1 2 3 4 5 6"),
        ("UPPER_DIAG_ROW", "0 1 2 4 0 3 5 0 6 0"),
        ("LOWER_DIAG_COL", "0 1 2 4 0 3 5 0 6 0"),
        ("LOWER_DIAG_ROW", "0 1 0 2 3 0 4 5 6 0"),
        ("UPPER_DIAG_COL", "0 1 0 2 3 0 4 5 6 0"),
    ];
    for (layout, numbers) in layouts {
        let text = format!(
            "TYPE: TSP (someone)\nDIMENSION : 4\nEDGE_WEIGHT_TYPE:EXPLICIT\nEDGE_WEIGHT_FORMAT: {layout}\nEDGE_WEIGHT_SECTION:\n{numbers}"
        );
        assert_eq!(distances(&text), [1., 2., 3., 4., 5., 6.], "{layout}");
    }
}

#[test]
fn each_metric_rounds_its_own_way() {
    let cases = [
        ("EUC_2D", "1.5 2", 3.0),
        ("CEIL_2D", "3 4.01", 6.0),
        ("MAN_2D", "1.25 -2.25", 4.0),
        ("MAX_2D", "1 -2.5", 3.0),
        ("ATT", "1e1 0", 4.0),
        ("GEO", "0.90 0", 167.0),
        ("GEO", "-0.30 0", 56.0),
        ("EUC_3D", "1 2 2", 3.0),
        ("MAN_3D", "1 2 2", 5.0),
    ];
    for (metric, point, distance) in cases {
        let origin = if metric.ends_with("3D") { "0 0 0" } else { "0 0" };
        assert_eq!(
            distances(format!(
                "DIMENSION: 2\nEDGE_WEIGHT_TYPE: {metric}\nNODE_COORD_SECTION\n001\t{origin}\n002 {point}\nEOF"
            )),
            [distance],
            "{metric}"
        );
    }
}

#[test]
fn tables_of_cities_are_told_apart() {
    let triangles = [
        "0,0\n3,0\n0,4",
        "name;x;y\nA;0;0\nB;3,0;0\nC;0;4,0",
        "1,0,0\n2,3,0\n3,0,4",
        "id,x,y,demand\n7,0,0,1\n8,3,0,1\n9,0,4,2",
        "x,y,z\n0,0,0\n3,0,0\n0,0,4",
        "name,x,y,note,size\nA,0,0,start,1\nB,3,0,,2\nC,0,4,,",
        "name,x,y\n#1 Depot,0,0\nB,3,0\nC,0,4",
        "0,1\n10.5,10.0\n13.5,10.0\n10.5,14.0",
        "C,B,A,\n4,3,0,A\n5,0,3,B\n0,5,4,C",
        "0\t0\n3 0\n0 4",
        "x_min,x,y\n9,0,0\n9,3,0\n9,0,4",
        "x,y\n0,1\n3.0,1.0\n0.0,5.0",
        "# x y\n0 1\n3.0 1.0\n0.0 5.0",
        "Cities of Germany\ntown x y\nA 0 0\nB 3 0\nC 0 4",
        "to,A,B,C\nfrom,,,\nA,0,3,4\nB,3,0,5\nC,4,5,0",
        "name,x,y\n5\" pipe,0,0\n\"B, \"\"b\"\", c\",3,0\nC,0,4",
        ",A,B,C\nA,,3,4\nB,3,,5\nC,4,5",
        ",A,B,C\nA,0,3,4\nB,0,0,5\nC,0,0,0",
        ",C,A,B\nA,4,0,3\nB,5,3,0\nC,0,4,5",
        "0,3,4\n3,0,5\n4,5,0",
        ",A,B,C\nA,-,3,4\nB,3,-,5\nC,4,5,-",
        ",A,B,C\nA,,3,4\nB,3,,5\nC,4,5,",
    ];
    for table in triangles {
        assert_eq!(distances(table), [3., 4., 5.], "{table}");
    }
    for header in [
        "city,Longitude,Latitude",
        "# city,lon,lat",
        "# city lon lat",
        "city,lon,lat,note",
        "site,decimalLongitude,decimalLatitude",
        "#,lon,lat",
        "city,lon,lat\n-,deg,deg",
    ] {
        let quarter = distances(format!(
            "{header}\n{}",
            if header.starts_with("#,") { "1,0,0\n2,50,90" } else { "Null Island,0,0\nPole,50,90" }
        ))[0];
        assert!((quarter - 10_007.56).abs() < 0.01, "{header}: {quarter}");
    }
    assert_eq!(
        distances("x,y,demand,time\n0,0,1,1\n3,0,1,1\n0,4,1,1\n3,4,1,1"),
        [3., 4., 5., 5., 4., 3.]
    );
    assert_eq!(cities("0,0\n3,0").unwrap().kind, "plane coordinates");
    assert!(
        cities("name,lat,lon,\nA,1,2,a\nB,3,4,b\nC,5,6,").unwrap().kind.starts_with("latitude")
    );
    assert_eq!(
        cities("land,town,x,y\nF,Nice,0,0\nF,Metz,1,1\nI,Rome,0,5").unwrap().names.unwrap(),
        ["Nice", "Metz", "Rome"]
    );
}

#[test]
fn a_bad_instance_is_refused_by_name() {
    let cases = [
        ("TYPE: CVRP\nDIMENSION: 1", "\"CVRP\" is not supported"),
        ("DIMENSION: 1\nEDGE_WEIGHT_TYPE: XRAY1", "\"XRAY1\" is not supported"),
        ("DIMENSION: 1\nDEMAND_SECTION\n1 1", "DEMAND_SECTION"),
        (
            "DIMENSION: 900000\nEDGE_WEIGHT_TYPE: EXPLICIT\nEDGE_WEIGHT_FORMAT: FULL_MATRIX\nEDGE_WEIGHT_SECTION\n1",
            "cut short",
        ),
        ("DIMENSION: 3\nEDGE_WEIGHT_TYPE: EUC_2D\nNODE_COORD_SECTION\n1 0 0", "cut short"),
        ("DIMENSION: 1\nEDGE_WEIGHT_TYPE: EUC_2D\nNODE_COORD_SECTION\n1 0 nan", "line 4"),
        ("lat,lon\n100,0", "latitude"),
        ("x,y,z\nNaN,2,3\n4,5,6\n7,8,9", "line 2"),
        ("name,lat,lon\nWashington, DC,38.9,-77\nBoston,42,-71", "cells"),
        ("5,1,2\n7,3,4", "x,y,z or id,x,y"),
        ("city,lat,lon\nBerlin,52.5N,13.4E\nRome,41,12\nOslo,59,10", "line 2: \"52.5N\""),
        ("city,lat,lon\nBonn,,\nRome,41,12\nOslo,59,10", "line 2"),
        ("0,1\n0.866,0.5\n0.866,-0.5\n0.5,-0.866", "could be data or a header"),
        ("name,lat,lon\nA,1,2,a\nB,3,4,b", "line 2"),
        ("1 2\n3,4\n5,6\n7,8", "line 1: it has 1 cell"),
        ("x;y\n1,5;1.200\n2;3", "thousands point"),
        ("0,1\n565,575\n25,185", "could be data or a header"),
    ];
    cases.into_iter().for_each(|(text, cause)| assert_refused(cities(text), cause));
}

#[test]
fn counts_brackets_and_odd_headings_leave_the_cities_as_they_are() {
    for table in [
        "3\n0 0\n3 0\n0 4",
        "3 3\n0 3 4\n3 0 5\n4 5 0",
        "[\n  [0, 3, 4],\n  [3, 0, 5],\n  [4, 5, 0],\n]",
        "cities = [(0, 0), (3, 0), (0, 4)]",
        "D = [0 3 4; 3 0 5; 4 5 0];",
        "x,y,z_score\n0,0,31\n3,0,18\n0,4,35",
        "name,note,x,y\nA,a|b,0,0\nB,c|d,3,0\nC,e|f,0,4",
        ",101,102,103\n101,0,3,4\n102,3,0,5\n103,4,5,0",
        ",103,101,102\n101,4,0,3\n102,5,3,0\n103,0,4,5",
        "inf,3,4\n3,inf,5\n4,5,inf",
        "DIMENSION: 3\nEDGE_WEIGHT_TYPE: EUC_2D\nNODE_COORD_SECTION\n3 0 4\n1 0 0\n2 3 0",
    ] {
        assert_eq!(distances(table), [3., 4., 5.], "{table}");
    }
    let array = [f64::INFINITY, 3.0, 3.0, f64::INFINITY].map(f64::to_le_bytes).concat();
    assert_eq!(distances(npy("<f8", false, "(2, 2)", &array)), [3.]);
    assert!(cities("LatDeg,LonDeg\n54.3,2.6\n46.0,17.3").unwrap().kind.starts_with("latitude"));
}

#[test]
fn no_city_is_dropped_or_added_on_a_guess() {
    assert_asks(cities("name,x,y\n#A12,4,37\nMill,29,86\nQuay,31,2"), Remedy::KeepRow(1));
    assert_asks(cities("0,1\n4,10\n3,8\n6,7"), Remedy::Header);
    assert_refused(
        cities("name,lat,lon\nParis,unknown,tbd\nRome,41.9,12.5\nBern,46.9,7.4"),
        "line 2",
    );
    assert_refused(cities(",A,B,C\nB,3,0,5\nA,0,3,4\nK,4,5,0"), "no column is named \"K\"");
}

#[test]
fn tsplib_keeps_exact_distances_and_stops_when_rounding_wipes_them_out() {
    let text = |kind| {
        format!(
            "DIMENSION: 3\nEDGE_WEIGHT_TYPE: {kind}\nNODE_COORD_SECTION\n1 0 0\n2 0.1875 0\n3 0 0.25"
        )
    };
    assert_eq!(distances(text("EXACT_2D")), [0.1875, 0.25, 0.3125]);
    assert_refused(cities(text("EUC_2D")), "write EXACT_2D");
    assert_refused(cities(text("EXACT_2D").replace("\n3 0", "\n2 0")), "city 2 is listed twice");
}

#[test]
fn tours_are_read_in_every_form_and_checked() {
    let tour = Tour::new(vec![0, 2, 1]).unwrap();
    let named = cities("Ash,0,0\n1,1,1\nNew Elm,2,2").unwrap();
    let read = |text| read_tour(Path::new("p"), &named, &holding(text).reader);
    for text in [
        "TOUR_SECTION\n1 3 2 -1",
        "1\n3\n2\n1\n",
        "[0, 2, 1]",
        "3\n1 3 2",
        "0\n1\n3\n2",
        "stop,city\n1,1\n2,3\n3,2",
        ",stop,node\n0,1,1\n1,2,3\n2,3,2",
        ",0\n0,0\n1,2\n2,1",
        "city\nAsh\nNew Elm\n1",
        "Ash,New Elm,1",
    ] {
        assert_eq!(read(text).expect(text), tour, "{text}");
    }
    assert_refused(read("1 2 2"), "city 2 is visited twice");
    assert_refused(read("1 2"), "the tour has 2 cities");
    assert_refused(read("a,b\n1,3\n3,1\n2,2"), "several columns");
    let files = Files::new();
    for name in ["o.tour", "o.csv", "o.npy"] {
        write_tour(&files.path(name), &named, &tour).unwrap();
        assert_eq!(read_tour(&files.path(name), &named, &hop_io::Reader::default()).unwrap(), tour);
    }
}

const NONE: f64 = f64::INFINITY;

fn with_options(contents: &str, options: RoadOptions) -> hop_io::Result<Cities> {
    read_cities_with(Path::new("p"), &options, &holding(contents).reader)
}

fn marked(mark: &str) -> RoadOptions {
    RoadOptions { no_road: mark.parse().ok(), ..RoadOptions::default() }
}

#[test]
fn infinities_blanks_and_pairs_left_out_are_missing_roads() {
    for text in [
        "0,1,inf,4\n1,0,3,Inf\ninf,3,0,6\n4,∞,6,0",
        "0,1,,4\n1,0,3,\n,3,0,6\n4,,6,0",
        ",1,,4\n1,,3,\n,3,,6\n4,,6,",
        ",A,B,C,D\nA,,1,,4\nB,1,,3,\nC,,3,,6\nD,4,,6,",
        "0 1 - 4\n1 0 3 -\n- 3 0 6\n4 - 6 0",
        "0,1,,4\n,0,3,\n,,0,6\n,,,0",
        "from,to,km\nA,B,1\nB,C,3\nA,D,4\nC,D,6\nB,D,",
        "A B 1\nB C 3\nA D 4\nC D 6",
        "source,target,weight\n1,2,1\n2,3,3\n1,4,4\n4,3,6\n1,3,inf",
        "%%MatrixMarket matrix coordinate real symmetric\n4 4 4\n2 1 1\n3 2 3\n4 1 4\n4 3 6",
    ] {
        assert_eq!(distances(text), [1., NONE, 3., 4., NONE, 6.], "{text}");
    }
    let rows = ",A,B,C,D\nA,0,,1,\nB,,0,,2\nC,1,,0,\nD,,2,,0";
    assert_eq!(distances(rows), [NONE, 1., NONE, NONE, 2., NONE]);
}

#[test]
fn many_zeros_are_asked_about_unless_something_explains_them() {
    let text = "0,1,0,4\n1,0,3,0\n0,3,0,6\n4,0,6,0";
    assert_asks(cities(text), Remedy::NoRoad);
    assert_eq!(with_options(text, marked("0")).unwrap().instance.distance(0, 2), NONE);
    assert_eq!(with_options(text, marked("none")).unwrap().instance.distance(0, 2), 0.0);
    assert_refused(with_options(text, marked("99")), "no distance is 99");
    assert_refused(with_options("x,y\n1,2\n3,4", marked("0")), "these are coordinates");

    let free_way_home = "0,1,2,4\n0,0,3,5\n0,3,0,6\n0,5,6,0";
    let two_at_one_place = "0,0,2,4\n0,0,2,4\n2,2,0,6\n4,4,6,0";
    assert!(cities(free_way_home).is_ok() && cities(two_at_one_place).is_ok());
}

#[test]
fn a_list_runs_both_ways_unless_it_shows_that_direction_matters() {
    let back_from_second = |text: &str| cities(text).unwrap().instance.distance(1, 0);
    assert_eq!(back_from_second("from,to,km\nA,B,1\nB,C,2"), 1.0);
    assert_eq!(back_from_second("from,to,km\nA,B,1\nB,C,2\nC,B,3"), NONE);

    let partly_both_ways = "from,to,km\nA,B,1\nB,C,2\nC,B,2";
    assert_asks(cities(partly_both_ways), Remedy::Traffic);
    for (traffic, back) in [(Traffic::OneWay, NONE), (Traffic::TwoWay, 1.0)] {
        let options = RoadOptions { traffic: Some(traffic), ..RoadOptions::default() };
        assert_eq!(with_options(partly_both_ways, options).unwrap().instance.distance(1, 0), back);
        assert_eq!(with_options("1 2 1\n2 3 2", options).unwrap().instance.distance(1, 0), back);
    }
    assert_refused(cities("from,to\nA,B\nB,C"), "a road needs a length");
}

#[test]
fn fixed_edges_are_read_by_the_numbers_of_their_cities() {
    let fixing = |edges: &str| {
        let header = "DIMENSION: 3\nEDGE_WEIGHT_TYPE: EUC_2D\nFIXED_EDGES_SECTION";
        cities(format!("{header}\n{edges}\nNODE_COORD_SECTION\n30 0 0\n10 3 4\n20 9 9"))
    };
    assert_eq!(fixing("30 10\n-1").unwrap().instance.fixed_edges(), [[2, 0]]);
    assert_refused(fixing("30 1\n-1"), "which is no city");
    assert_refused(fixing("30\n-1"), "only one city");
}

#[test]
fn a_city_is_found_by_name_and_then_by_number() {
    let cities = cities("name,x,y\nOslo,0,0\n1,1,1\nRome,2,0\nRome,5,5").unwrap();
    assert_eq!(["oslo", "1", "3"].map(|city| cities.find(city).unwrap()), [0, 1, 2]);
    assert!(cities.find("Rome").unwrap_err().to_string().contains("cities 3 and 4"));
    assert!(cities.find("5").unwrap_err().to_string().contains("from 1 to 4"));
}

#[test]
fn a_map_keeps_together_the_cities_on_both_sides_of_the_date_line() {
    let map = cities("lat,lon\n0,178\n0,-179\n0,170").unwrap().map.unwrap();
    assert_eq!(map.column(0).to_vec(), [178.0, 181.0, 170.0]);
}
