//! Distances worked out by hand, and input that must be refused.

use hop_opt::tsp::{Instance, Metric, Tour};
use ndarray::{Array2, arr2, array};

fn between(a: [f64; 2], b: [f64; 2], metric: Metric) -> f64 {
    Instance::from_points(arr2(&[a, b]).view(), metric).unwrap().distance(0, 1)
}

#[test]
fn each_metric_in_the_plane_rounds_in_its_own_way() {
    let from_origin = |metric| between([0.0, 0.0], [-12.6, 16.8], metric);
    assert!((from_origin(Metric::Euclidean) - 21.0).abs() < 1e-12);
    assert_eq!(from_origin(Metric::Manhattan), 29.0);
    assert_eq!(from_origin(Metric::Maximum), 17.0);
    assert_eq!(from_origin(Metric::Att), 7.0);

    assert_eq!(between([0.0, 0.0], [1.0, 1.0], Metric::Rounded), 1.0);
    assert_eq!(between([0.0, 0.0], [0.0, 2.5], Metric::Rounded), 3.0);
    assert_eq!(between([0.0, 0.0], [1.0, 1.0], Metric::Ceiling), 2.0);
    assert_eq!(between([0.0, 0.0], [3.0, 4.0], Metric::Ceiling), 5.0);
}

#[test]
fn distances_on_the_earth_take_the_short_way() {
    // A degree of a great circle is 111.195 km.
    let across_the_date_line = between([0.0, 179.5], [0.0, -179.5], Metric::GreatCircle);
    assert!((across_the_date_line - 111.195).abs() < 1e-3);
    let over_the_pole = between([89.0, 0.0], [89.0, 180.0], Metric::GreatCircle);
    assert!((over_the_pole - 2.0 * 111.195).abs() < 1e-3);
    // 1.30 is a degree and a half, which is 166.99 km on TSPLIB's Earth.
    assert_eq!(between([0.0, 0.0], [1.30, 0.0], Metric::Geo), 167.0);
}

#[test]
fn renumbering_moves_the_distances_with_the_cities() {
    let places = array![[10., 20.], [-30., 40.], [50., -60.]];
    let on_earth = Instance::from_points(places.view(), Metric::GreatCircle).unwrap();
    let one_way = Instance::from_matrix(array![[0., 1., 2.], [3., 0., 4.], [5., 6., 0.]]).unwrap();
    let order = [2, 0, 1];
    for instance in [on_earth, one_way] {
        let renumbered = instance.renumbered(&Tour::new(order.to_vec()).unwrap()).unwrap();
        for (from, to) in ndarray::indices((3, 3)) {
            assert_eq!(renumbered.distance(from, to), instance.distance(order[from], order[to]));
        }
    }
}

#[test]
fn bad_instances_are_refused() {
    let refuses =
        |points: Array2<f64>, metric| Instance::from_points(points.view(), metric).is_err();
    assert!(refuses(Array2::zeros((0, 2)), Metric::Euclidean));
    assert!(refuses(Array2::zeros((2, 4)), Metric::Euclidean));
    assert!(refuses(Array2::zeros((2, 3)), Metric::GreatCircle));
    assert!(refuses(array![[0.0, f64::NAN]], Metric::Euclidean));
    assert!(refuses(array![[90.5, 0.0]], Metric::GreatCircle));

    assert!(Instance::from_matrix(Array2::zeros((2, 3))).is_err());
    assert!(Instance::from_matrix(array![[0., -1.], [1., 0.]]).is_err());
    assert!(Instance::from_matrix(array![[f64::INFINITY, 1.], [1., -5.]]).is_ok());
}

#[test]
fn a_bad_tour_is_refused_by_the_city_counted_from_one() {
    let refusal = |order: &[usize]| Tour::new(order.to_vec()).unwrap_err().to_string();
    assert_eq!(refusal(&[0, 1, 1]), "city 2 is visited twice");
    assert_eq!(refusal(&[0, 3, 1]), "city 4 is not among the 3 that a tour of this length visits");
}
