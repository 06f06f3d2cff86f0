use std::path::Path;

use hop_io::Reader;
use hop_io::constrained::{read_problem, read_values};
use hop_opt::constrained::{Problem, Sense};

use crate::common::assert_refused;

fn read(name: &str, text: &str) -> hop_io::Result<Problem> {
    Ok(read_problem(Path::new(name), None, &Reader::default().with_bytes(name, text))?.problem)
}

/// Checks a file that says: maximise 5 + 3x - y + xy + 2y², with x binary, y from -1 to 3, and
/// 1 ≤ x + 2y ≤ 4.
#[track_caller]
fn assert_is_the_model(name: &str, text: &str) {
    let problem = read(name, text).unwrap();
    assert_eq!(problem.sense(), Sense::Maximize);
    let variables = problem.variables();
    assert_eq!(
        [variables[0].lower, variables[0].upper, variables[1].lower, variables[1].upper],
        [0, 1, -1, 3]
    );
    for x in 0..=1 {
        for y in -1..=3 {
            let constants = variables[2..].iter().map(|variable| variable.lower);
            let values: Vec<i64> = [x, y].into_iter().chain(constants).collect();
            assert_eq!(problem.objective(&values), Ok((5 + 3 * x - y + x * y + 2 * y * y) as f64));
            assert_eq!(problem.broken(&values).unwrap().is_empty(), (1..=4).contains(&(x + 2 * y)));
        }
    }
}

#[test]
fn every_dialect_of_lp_gives_the_same_model() {
    let by_hand = "MAXIMISE 3x-y+5+x*y+2y^2\r\nsubject to:\r\n1<=x+2y<=4 \\ both sides\r\nBounds\r\ny>=-1\r\n3>=y\r\nBinary x\r\nInteger y";
    let like_cplex = "\\ENCODING=ISO-8859-1\nMaximize\n obj1: 3 x#0 - y + [ 2 x#0 * y + 4 y ^2 ] / 2 + 5\nSubject To\n c1: x#0 + 2 y - Rgc1  = 1\nBounds\n 0 <= x#0 <= 1\n-1 <= y <= 3\n 0 <= Rgc1 <= 3\nBinaries\n x#0\nGenerals\n y\nEnd\n";
    let like_gurobi = "Maximize\n  3 x[0,-1] - y + 5 Constant + [ 2 x[0,-1] * y + 4 y ^2 ] / 2\nSubject To\n R0: x[0,-1] + 2 y >= 1\nLazy Constraints\n R1: - x[0,-1] - 2 y >= -4\nBounds\n -1 <= y <= 3\n Constant = 1\nBinaries\n x[0,-1]\nGenerals\n y\nEnd\n";
    let like_highs = "max\n obj: +3 x -1 e +5 + [ +2 x * e +4 e * e]/2 \nst\n lo: +1 x +2e >= +1\n up: +1 x +2e+0 e <= +4\nbounds\n -1 <= e <= 3\nbin\n x\ngen\n e\nsemi\nend\n";
    let like_pyomo = "\\* Source *\\\n\nmax \no:\n+3 x(1)\n-1 y\n+5 ONE\n+ [\n+2 x(1) * y\n+4 y ^ 2\n] / 2\n\ns.t.\n\nr_l_c_:\n+1 x(1)\n+2 y\n>= 1\n\nend:\n+1 x(1)\n+2 y\n<= 4\n\nc_e_ONE: \nONE = 1.0\n\nbounds\n   0 <= x(1) <= +inf\n   -1 <= y <= 3\ngeneral\n  y\nbinary\n  x(1)\nend\n";
    for text in [by_hand, like_cplex, like_gurobi, like_highs, like_pyomo] {
        assert_is_the_model("m.lp", text);
        assert_is_the_model("nameless", text);
    }
}

#[test]
fn both_kinds_of_quadratic_mps_give_the_same_model() {
    let columns =
        "COLUMNS\n M 'MARKER' 'INTORG'\n x o 3 c 1\n y o -1\n y c 2 free 9\n M 'MARKER' 'INTEND'\n";
    let triangle = format!(
        "NAME m\nOBJSENSE\n MAX\nROWS\n N o\n L c\n N free\n{columns}RHS\n RHS c 4 o -5\nRANGES\n R c 3\nBOUNDS\n LO B y -1\n UP B y 3\nQUADOBJ\n x y 1\n y y 4\nENDATA\n"
    );
    let full = format!(
        "*SENSE:Maximize\nNAME\nROWS\n N o\n E c\n N free\n{columns}RHS\n c 4\n o -5\nRANGES\n c -3\nBOUNDS\n BV x\n LI y -1\n UI y 3\nQMATRIX\n x y 1\n y x 1\n y y 4\nENDATA\n"
    );
    for text in [triangle, full] {
        assert_is_the_model("m.mps", &text);
        assert_is_the_model("nameless", &text);
    }
}

#[test]
fn opb_negations_and_products_are_multiplied_out() {
    let text =
        "* #variable= 3 #constraint= 1\nmin: +2 ~x2 -3 ~x1 x2\n +1 ~x1 ~x2 ;\n+1 x1 +2 ~x2>=2;\n";
    let problem = read("m.opb", text).unwrap();
    for [a, b] in [[0, 0], [0, 1], [1, 0], [1, 1]] {
        let objective = 2 * (1 - b) - 3 * (1 - a) * b + (1 - a) * (1 - b);
        assert_eq!(problem.objective(&[a, b, 0]), Ok(objective as f64));
        assert_eq!(problem.broken(&[a, b, 0]).unwrap().is_empty(), b == 0);
    }
}

#[test]
fn what_hop_cannot_take_is_refused_by_name_and_line() {
    let cases = [
        ("m.lp", "min\n x\nst\n x + z >= 1\nbin\n x\nend", 4, "\"z\" is continuous"),
        ("m.lp", "min\n x\nst\n x >= 1\ngen\n x\nend", 2, "\"x\" is unbounded above"),
        ("m.lp", "min\n x\nbounds\n -inf <= x <= 4\ngen\n x\nend", 2, "\"x\" is unbounded below"),
        ("m.lp", "min\n x\nst\n q: x +\n [ x * y ] <= 1\nbin\n x y\nend", 4, "\"q\" is quadratic"),
        ("m.lp", "min\n x\nst\n i: x = 1 -> y <= 0\nbin\n x y\nend", 4, "\"i\" is an indicator"),
        (
            "m.lp",
            "min\n x\nst\n x <= 3 y\n + x >= 1\nbin\n x y\nend",
            4,
            "every variable on the left",
        ),
        ("m.lp", "min\n x y\nbin\n x y\nend", 2, "found \"y\""),
        ("m.lp", "min\n x\nbin\n x\nsos\n s: S1:: x:1\nend", 5, "special ordered sets"),
        ("m.lp", "min\n x\nbin\n x\nst\n x >= 1", 6, "cut short"),
        ("m.lp", "min\n x\nst\n 2 (x + y) <= 2\nbin\n x y\nend", 4, "no round brackets"),
        ("m.lp", "min\n x\nst\n 1,000 x <= 2\nbin\n x\nend", 4, "\"1,000\" has a comma"),
        ("m.lp", "min\n x\nst\n x <= 2,5\nbin\n x\nend", 4, "\"2,5\" has a comma"),
        ("m.lp", "min\n x\nbin\n x #the items\nend", 4, "starts with a backslash"),
        ("m.lp", "min\n x\nbounds\n x <= 1e13\ngen\n x\nend", 4, "the bound 1e13"),
        ("m.lp", "min\n x\nst\n x - y <= 1\n y - x <= 1\ngen\n x y\nend", 2, "unbounded above"),
        ("m.mps", "ROWS\n N o\nCOLUMNS\n x o 1\nENDATA", 4, "\"x\" is continuous"),
        ("m.mps", "ROWS\n N o\nCOLUMNS\n x c 1\nENDATA", 4, "\"c\" is not among the rows"),
        (
            "m.mps",
            "ROWS\n N o\n L c\nCOLUMNS\n x c 1\nQCMATRIX c\n x x 1\nENDATA",
            6,
            "\"c\" is quadratic",
        ),
        ("m.mps", "ROWS\n N o\nCOLUMNS\n x o 1", 4, "cut short"),
        ("m.opb", "min: 1 x1;\n1 x1 x2 >= 1;", 2, "R1 has a product"),
        ("m.opb", "min: 1 x1 x2 x3;", 1, "at most two"),
        ("m.opb", "* #variable= 1 #constraint= 2\n1 x1 >= 1;", 1, "cut short"),
    ];
    for (name, text, line, cause) in cases {
        let error = read(name, text).unwrap_err();
        assert!(error.line == Some(line) && error.message.contains(cause), "{text:?}: {error}");
    }
}

fn bounds(name: &str, text: &str) -> Vec<[i64; 2]> {
    let problem = read(name, text).unwrap();
    problem.variables().iter().map(|variable| [variable.lower, variable.upper]).collect()
}

#[test]
fn comments_and_commas_in_a_list_are_no_variables() {
    for list in ["x y # the items", "x y // the items", "% all\n x y", "x, y", "x,y;", "x , y"] {
        let text = format!("max\n x + y\nst\n x + y <= 1 # one\nbin\n {list}\nend");
        assert_eq!(bounds("m.lp", &text), [[0, 1]; 2], "{list}");
    }
    assert_eq!(bounds("m.lp", "max\n #a + x(1,2)\nbin\n #a, x(1,2), spare\nend"), [[0, 1]; 3]);
}

#[test]
fn rows_give_integers_the_bounds_that_they_lack() {
    let chain = "max\n x + y + z\nst\n x - 2 y <= 1\n y - z <= 0\n 0.1 z <= 0.3\ngen\n x y z\nend";
    assert_eq!(bounds("m.lp", chain), [[0, 7], [0, 3], [0, 3]]);
    let free = "min\n x + y\nst\n x + y = 2\nbounds\n x free\n y <= 5\ngen\n x y\nend";
    assert_eq!(bounds("m.lp", free), [[-3, 2], [0, 5]]);
    let wide = "max\n x\nst\n x + y <= 5\nbounds\n x <= 1e13\n 1 <= y <= 9\ngen\n x y\nend";
    assert_eq!(bounds("m.lp", wide), [[0, 4], [1, 9]]);
    assert_eq!(bounds("m.lp", "max\n x\nst\n x <= -2\ngen\n x\nend"), [[0, 0]]);
    let like_pulp = "ROWS\n N o\n L c\nCOLUMNS\n M 'MARKER' 'INTORG'\n a c 2 o -1\nRHS\n R c 7\nBOUNDS\n LO B a 0\nENDATA";
    assert_eq!(bounds("m.mps", like_pulp), [[0, 3]]);
}

#[test]
fn a_start_is_read_by_name_however_it_is_saved() {
    let problem =
        read("m.lp", "max\n a + b + total\nst\n a + b + total <= 9\ngen\n a b total\nend");
    let problem = problem.unwrap();
    let start =
        |text| read_values(Path::new("s"), &problem, &Reader::default().with_bytes("s", text));
    for text in [
        "name, value\ntotal, 2\n  \nb , 2\na, 0",
        "Best so far,,\nName,Value,\na,,\nb,2,\ntotal,2,\n,,",
        ",name,value\n0,b,2.0\n1,total,2.0",
        "value;variable\n\"2\";b\n2,0;total",
        ",0\nb,2\ntotal,2",
        "# Objective value = 4\ntotal 2\nb 2",
        "0 2 2",
    ] {
        assert_eq!(start(text).unwrap(), [0, 2, 2], "{text}");
    }
    assert_refused(start("c,1\nb,2"), "line 1: there is no variable \"c\"");
    assert_refused(start("name,value\nb,1\nb,2"), "line 3: \"b\" is listed twice");
    assert_refused(start("a,x\nb,2"), "line 1: \"x\" is not a number");
}
