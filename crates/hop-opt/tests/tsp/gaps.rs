use crate::instances::*;
use hop_opt::tsp::{Method, Settings, solve};
use hop_opt::{Budget, unobserved};
#[test]
fn explore() {
    for (name, k) in [
        ("g50", grid(10, 5)),
        ("g200", grid(20, 10)),
        ("g1000", grid(40, 25)),
        ("c1000", circle(1000)),
        ("ps50", planted(50, true)),
        ("ps200", planted(200, true)),
        ("ps1000", planted(1000, true)),
        ("pa50", planted(50, false)),
        ("pa200", planted(200, false)),
        ("pa1000", planted(1000, false)),
    ] {
        for r in [30, 100] {
            print!("{name} {r}: ");
            for steps in [16, 4, 1] {
                for seed in 0..4 {
                    let s = Settings {
                        method: Method::Anneal { steps },
                        budget: Budget::Steps(r * k.instance.cities() as u64),
                        seed,
                        ..Settings::default()
                    };
                    print!(
                        "{:.2} ",
                        100.0
                            * (solve(&k.instance, &s, &unobserved).unwrap().length.unwrap()
                                / k.optimum
                                - 1.0)
                    );
                }
                print!("| ");
            }
            println!();
        }
    }
}
