//! Budgets, progress, watching and cancelling.

use std::ops::ControlFlow;
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use hop_dynamics::analysis::basins;
use hop_dynamics::analysis::capacity::Cell;
use hop_dynamics::analysis::states::StateSpace;
use hop_dynamics::continuous::{Activation, Circuit, Integration, Integrator, Start};
use hop_dynamics::{
    Budget, Coding, Cue, Error, Hebb, Memory, Observer, Order, Patterns, Random, Result, Rule,
    Settings, SoftmaxMemory, Spins, State, Status, Stop, Tie, Update, recall, recall_batch,
    recall_batch_observed, replay, softmax, store_auto_observed, trace, unobserved,
};

const NEURONS: usize = 120;

fn memory() -> Memory {
    let patterns = Patterns::random(4, NEURONS, &mut Random::new(0)).unwrap();
    Memory::store(patterns, Rule::Hebb).unwrap()
}

fn random_cues(count: usize) -> Vec<Cue> {
    let random = &mut Random::new(1);
    (0..count).map(|_| State::random(NEURONS, random).into()).collect()
}

fn hot(budget: Budget) -> Settings {
    Settings { temperature: 2.0, budget, ..Settings::default() }
}

/// Checks that a job reports up to its end, and that it does little more once it is cancelled.
fn assert_reports_and_cancels(job: impl Fn(Observer<'_>) -> Result<()>) {
    let fractions = Mutex::new(Vec::new());
    job(&|status| {
        fractions.lock().unwrap().push(status.fraction);
        ControlFlow::Continue(())
    })
    .unwrap();
    let fractions = fractions.into_inner().unwrap();
    assert!(fractions.iter().any(|fraction| (0.3..0.7).contains(fraction)));
    assert_eq!(fractions.iter().copied().fold(0.0, f64::max), 1.0);

    let calls = AtomicUsize::new(0);
    let cancelled = job(&|_| {
        calls.fetch_add(1, Ordering::Relaxed);
        ControlFlow::Break(())
    });
    assert_eq!(cancelled, Err(Error::Interrupted));
    assert!(calls.into_inner() <= rayon::current_num_threads());
}

#[test]
fn every_parallel_job_reports_progress_and_can_be_cancelled() {
    let memory = memory();
    let settings = Settings::default();
    let cues = random_cues(200);
    let cell = Cell { rule: Rule::Hebb, neurons: 50, load: 0.1, noise: 0.1, trials: 200, settings };
    assert_reports_and_cancels(|observer| {
        recall_batch_observed(memory.network(), &cues, &settings, observer).map(drop)
    });
    assert_reports_and_cancels(|observer| {
        basins(&memory, &[0.0, 0.2], 25, &settings, observer).map(drop)
    });
    assert_reports_and_cancels(|observer| cell.measure(observer).map(drop));
    assert_reports_and_cancels(|observer| {
        store_auto_observed(memory.patterns().clone(), 0, observer).map(drop)
    });
}

#[test]
fn a_batch_of_circuits_reports_progress_and_can_be_cancelled() {
    let memory = memory();
    let circuit = Circuit::for_memory(&memory, Activation::Tanh).unwrap();
    let starts: Vec<Start> =
        random_cues(20).iter().map(|cue| Start::from_cue(cue, Activation::Tanh)).collect();
    assert_reports_and_cancels(|observer| {
        circuit.settle_batch_observed(&starts, &Integration::default(), observer).map(drop)
    });
}

#[test]
fn a_softmax_stability_check_reports_progress_and_can_be_cancelled() {
    let patterns = Patterns::random(50, 10, &mut Random::new(0)).unwrap();
    let memory = SoftmaxMemory::new(patterns.to_array(Coding::Binary)).unwrap();
    let memory = memory.with_beta(1.0).unwrap();
    assert_reports_and_cancels(|observer| softmax::stable_observed(&memory, observer).map(drop));
}

#[test]
fn listing_states_and_attractors_can_be_cancelled() {
    let hebb = Hebb::new(Patterns::random(3, 16, &mut Random::new(0)).unwrap());
    for update in [Update::Async, Update::Sync] {
        assert_reports_and_cancels(|observer| {
            StateSpace::new(&hebb, update, Tie::Keep, observer).map(drop)
        });
        let space = StateSpace::new(&hebb, update, Tie::Keep, &unobserved).unwrap();
        assert_eq!(space.attractors(&|_| ControlFlow::Break(())), Err(Error::Interrupted));
    }
}

#[test]
fn the_circuit_stops_for_the_same_reasons_as_discrete_runs() {
    let memory = memory();
    let circuit = Circuit::for_memory(&memory, Activation::Tanh).unwrap();
    let start = Start::from_cue(&random_cues(1)[0], Activation::Tanh);
    for integrator in [Integration::default().integrator, Integrator::Euler { step: 0.01 }] {
        let settle = |budget, observer: Observer<'_>| {
            let integration = Integration { integrator, budget, ..Integration::default() };
            let end = circuit.settle_observed(&start, &integration, observer).unwrap();
            (end.stop, end.steps)
        };
        assert_eq!(settle(Budget::Steps(3), &unobserved), (Stop::Limit, 3));
        assert_eq!(settle(Budget::Time(Duration::ZERO), &unobserved), (Stop::Limit, 0));

        let calls = AtomicUsize::new(0);
        let cancel_after_two_steps = |_: Status<'_>| match calls.fetch_add(1, Ordering::Relaxed) {
            0 | 1 => ControlFlow::Continue(()),
            _ => ControlFlow::Break(()),
        };
        assert_eq!(settle(Budget::Auto, &cancel_after_two_steps), (Stop::Interrupted, 2));
    }
}

#[test]
fn cancelling_a_batch_ends_its_endless_runs() {
    let calls = AtomicUsize::new(0);
    let cancel_later = |_: Status<'_>| match calls.fetch_add(1, Ordering::Relaxed) {
        0..50 => ControlFlow::Continue(()),
        _ => ControlFlow::Break(()),
    };
    let endless = hot(Budget::Steps(u64::MAX));
    let ends = recall_batch_observed(memory().network(), &random_cues(3), &endless, &cancel_later);
    assert_eq!(ends, Err(Error::Interrupted));
}

#[test]
fn each_kind_of_budget_limits_a_run() {
    let memory = memory();
    let cue = &random_cues(1)[0];
    let budgets = [(Budget::Auto, 100), (Budget::Steps(7), 7), (Budget::Time(Duration::ZERO), 0)];
    for (budget, sweeps) in budgets {
        let end = recall(memory.network(), cue, &hot(budget)).unwrap();
        assert_eq!((end.stop, end.sweeps), (Stop::Limit, sweeps));
    }
}

#[test]
fn a_trace_is_even_and_changes_each_neuron_in_its_turn() {
    let memory = memory();
    let settings = Settings { order: Order::Cyclic, ..hot(Budget::Steps(6)) };
    let moments: Mutex<Vec<(f64, Spins)>> = Mutex::default();
    trace(memory.network(), &random_cues(1)[0], &settings, &|status| {
        let now = status.moment.unwrap();
        let spins = now.spins().unwrap();
        assert_eq!(Ok(now.energy()), memory.network().energy_of(spins.state()));
        moments.lock().unwrap().push((now.time(), spins.clone()));
        ControlFlow::Continue(())
    })
    .unwrap();

    let moments = moments.into_inner().unwrap();
    assert_eq!(moments.len(), 1 + 6 * 12);
    for (part, pair) in moments.windows(2).enumerate() {
        let (_, before) = &pair[0];
        let (time, after) = &pair[1];
        assert!((time - (part + 1) as f64 / 12.0).abs() < 1e-12);
        let mut changed = (0..NEURONS).filter(|&neuron| before.get(neuron) != after.get(neuron));
        assert!(changed.all(|neuron| neuron / 10 == part % 12), "at {time}");
    }
}

#[test]
fn a_replay_repeats_the_run_of_a_batch() {
    let memory = memory();
    let cues = vec![random_cues(1).remove(0); 3];
    let settings = hot(Budget::Steps(3));
    let ends = recall_batch(memory.network(), &cues, &settings).unwrap();
    assert_ne!(ends[0], ends[1]);
    let replay_cue = |index| replay(memory.network(), &cues, index, &settings, &unobserved);
    for (index, end) in ends.into_iter().enumerate() {
        assert_eq!(replay_cue(index), Ok(end));
    }
    assert_eq!(replay_cue(3), Err(Error::NoSuch { what: "cue", index: 3 }));
}
