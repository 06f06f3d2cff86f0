//! hop's side of the memory benchmark.

use std::path::Path;

use anyhow::Result;
use hop_bam::{Bam, Side};
use hop_core::{
    Alterations, Budget, Coding, Cue, Hebb, Interaction, Memory, Patterns, Projection, Random,
    Rule, Separation, SoftmaxMemory, State, unobserved,
};
use hop_dynamics::continuous::{Activation, Circuit, Integration, Start};
use hop_dynamics::{Order, Settings, Update, alter, recall, recall_batch, softmax};
use hop_io::patterns::Catalog;
use hop_io::{Model, ModelFile, write_matrix};
use ndarray::{Array1, Array2, Axis, array};

use super::cases::{Case, Kind, Work};
use crate::bench::inputs::save_states;
use crate::bench::timing::best_time;

/// The temperature of hot runs, and the sweeps of those and of sequences. The peers are told them.
pub(super) const TEMPERATURE: f64 = 0.3;
pub(super) const SWEEPS: u64 = 20;

/// The activity and the threshold of sparse patterns.
const ACTIVITY: f64 = 0.05;
pub(super) const THETA: f64 = 0.5;

/// The rows of a weight matrix that are compared.
pub(super) const COMPARED_ROWS: usize = 64;

/// The recalls that are timed together, since one is too short to time alone.
const REPEATS: usize = 100;

/// A model with its cues.
pub(super) struct Subject {
    model: Model,
    bit_cues: Vec<Cue>,
    real_cues: Vec<Array1<f32>>,
}

/// What some work gave, and its seconds.
pub(super) struct Timed {
    pub(super) answer: Array2<f64>,
    pub(super) seconds: f64,
}

impl Subject {
    /// Makes random patterns and cues, and saves them with the model for the peers and the command.
    pub(super) fn new(case: &Case, folder: &Path) -> Result<Self> {
        let catalog = Catalog { labels: vec![String::new(); case.patterns], ..Catalog::default() };
        let subject = if case.kind.similarity().is_some() {
            Self::of_reals(case, catalog, folder)?
        } else {
            Self::of_bits(case, catalog, folder)?
        };
        subject.model.save(&folder.join("model.hop"))?;
        Ok(subject)
    }

    fn of_reals(case: &Case, catalog: Catalog, folder: &Path) -> Result<Self> {
        let mut random = Random::new(1);
        let patterns =
            Array2::from_shape_simple_fn((case.patterns, case.neurons), || random.normal() as f32);
        let cues = Array2::from_shape_fn((case.cues, case.neurons), |(cue, entry)| {
            patterns[[cue % case.patterns, entry]] + (case.noise * random.normal()) as f32
        });
        write_matrix(&folder.join("patterns.npy"), patterns.mapv(f64::from).view())?;
        write_matrix(&folder.join("cues.npy"), cues.mapv(f64::from).view())?;
        let is_sparse = case.kind == Kind::Sparsemax;
        let memory = SoftmaxMemory::new(patterns)?
            .with_similarity(case.kind.similarity().unwrap_or_default())
            .with_separation(if is_sparse { Separation::Sparsemax } else { Separation::Softmax })
            .with_beta(case.beta())?;
        let model = Model::Softmax(memory, catalog);
        let real_cues = cues.outer_iter().map(|cue| cue.to_owned()).collect();
        Ok(Self { model, bit_cues: Vec::new(), real_cues })
    }

    fn of_bits(case: &Case, catalog: Catalog, folder: &Path) -> Result<Self> {
        let mut random = Random::new(1);
        let is_sparse = case.kind == Kind::Covariance;
        let patterns = if is_sparse {
            Patterns::random_sparse(case.patterns, case.neurons, ACTIVITY, &mut random)?
        } else {
            Patterns::random(case.patterns, case.neurons, &mut random)?
        };
        let add_noise = if is_sparse { Cue::with_moves } else { Cue::with_noise };
        let mut bit_cues = Vec::new();
        for cue in 0..case.cues {
            let original = patterns.get(cue % case.patterns).expect("the index is below the count");
            bit_cues.push(add_noise(original.into(), case.noise, &mut random)?);
        }
        save_states(&folder.join("patterns.npy"), patterns.iter())?;
        save_states(
            &folder.join("cues.npy"),
            bit_cues.iter().map(|cue| cue.spins().state().clone()),
        )?;
        let rule = match case.kind {
            Kind::Storkey => Rule::Storkey,
            Kind::Projection => Rule::Projection,
            Kind::Margin => Rule::Margin,
            Kind::Dense | Kind::DenseBam | Kind::DenseSequence => Rule::DENSE,
            Kind::Covariance => Rule::Covariance { theta: Some(THETA) },
            Kind::Quartic => Rule::Dense(Interaction::Power { degree: 4 }),
            _ => Rule::Hebb,
        };
        let model = if matches!(case.kind, Kind::Bam | Kind::DenseBam) {
            let partners = Patterns::random(case.patterns, case.neurons, &mut random)?;
            save_states(&folder.join("partners.npy"), partners.iter())?;
            Model::Bam(
                Bam::store(patterns, partners, rule, Coding::Bipolar)?,
                [catalog.clone(), catalog],
            )
        } else if case.kind.is_sequence() {
            Model::Memory(Memory::store_sequence(patterns, rule)?, catalog)
        } else {
            let dilute = (case.kind == Kind::Diluted).then_some(0.5);
            let alterations = Alterations { dilute, ..Alterations::default() };
            Model::Memory(
                alter(Memory::store(patterns, rule)?, alterations, 0, &unobserved)?,
                catalog,
            )
        };
        if let Model::Memory(memory, _) = &model {
            save_constants(&model, memory, folder)?;
        }
        Ok(Self { model, bit_cues, real_cues: Vec::new() })
    }

    pub(super) fn time(&self, work: Work) -> Result<Timed> {
        match (&self.model, work) {
            (Model::Memory(memory, _), Work::Store) => store(memory),
            (Model::Memory(memory, _), Work::Matrix) => matrix(memory),
            (Model::Memory(memory, _), Work::One) => one_cue(memory, &self.bit_cues[0]),
            (Model::Memory(memory, _), Work::Ode) => settle(memory, &self.bit_cues),
            (Model::Memory(memory, _), _) => {
                let (ends, seconds) = best_time(|| {
                    Ok(recall_batch(memory.network(), &self.bit_cues, &settings(work))?)
                })?;
                Ok(Timed { answer: rows(ends.into_iter().map(|end| end.state))?, seconds })
            }
            (Model::Softmax(memory, _), Work::Store) => stability(|| {
                Ok(softmax::stable(
                    &SoftmaxMemory::new(memory.patterns().to_owned())?.with_beta(memory.beta())?,
                ))
            }),
            (Model::Softmax(memory, _), _) => {
                let retrieve = || {
                    Ok(softmax::retrieve_batch(
                        memory,
                        &self.real_cues,
                        false,
                        Budget::Auto,
                        &unobserved,
                    )?)
                };
                let (ends, seconds) = best_time(retrieve)?;
                let states: Vec<_> = ends.iter().map(|end| end.state.view()).collect();
                Ok(Timed { answer: ndarray::stack(Axis(0), &states)?.mapv(f64::from), seconds })
            }
            (Model::Bam(bam, _), Work::Store) => stability(|| {
                let [x, y] = [Side::X, Side::Y].map(|side| bam.patterns(side).clone());
                Ok(Bam::store(x, y, bam.rule(), bam.coding())?.stable())
            }),
            (Model::Bam(bam, _), _) => {
                let (ends, seconds) = best_time(|| {
                    Ok(bam.recall_batch(
                        Side::X,
                        &self.bit_cues,
                        &Settings::default(),
                        &unobserved,
                    )?)
                })?;
                Ok(Timed { answer: rows(ends.into_iter().map(|end| end.y))?, seconds })
            }
            (Model::Network(_), _) => unreachable!("every case stores patterns"),
        }
    }
}

/// Saves what a peer needs to run the same network: the circuit's gain, and any fitted weights.
fn save_constants(model: &Model, memory: &Memory, folder: &Path) -> Result<()> {
    let Ok(pairwise) = memory.network().pairwise() else { return Ok(()) };
    let gain = Circuit::for_memory(memory, Activation::Tanh)?.gain_at(0.0);
    write_matrix(&folder.join("gain.npy"), array![[gain]].view())?;
    if memory.rule().fits_matrix() || memory.alterations().any() {
        let biases =
            Array2::from_shape_fn((1, pairwise.size()), |(_, neuron)| pairwise.bias(neuron));
        write_matrix(&folder.join("weights.npy"), model.weights()?.view())?;
        write_matrix(&folder.join("biases.npy"), biases.view())?;
    }
    Ok(())
}

fn settings(work: Work) -> Settings {
    let update =
        if matches!(work, Work::Sync | Work::HotSync) { Update::Sync } else { Update::Async };
    let cold = Settings { update, order: Order::Cyclic, ..Settings::default() };
    let hot = Settings { temperature: TEMPERATURE, budget: Budget::Steps(SWEEPS), ..cold };
    match work {
        Work::HotSync | Work::HotAsync => hot,
        Work::Recall => {
            Settings { update: Update::Sync, temperature: 0.0, runs_to_limit: true, ..hot }
        }
        _ => cold,
    }
}

fn rows(states: impl IntoIterator<Item = State>) -> Result<Array2<f64>> {
    Ok(Patterns::new(states)?.to_array(Coding::Bipolar))
}

fn stability(work: impl FnMut() -> Result<Vec<bool>>) -> Result<Timed> {
    let (stable, seconds) = best_time(work)?;
    Ok(Timed { answer: Array1::from(stable).mapv(f64::from).insert_axis(Axis(1)), seconds })
}

fn matrix(memory: &Memory) -> Result<Timed> {
    fn first_rows<T: Copy + Into<f64>>((weights, seconds): (Array2<T>, f64)) -> Timed {
        let answer = weights.slice_axis(Axis(0), (..COMPARED_ROWS).into()).mapv(Into::into);
        Timed { answer, seconds }
    }
    let patterns = memory.patterns();
    Ok(match memory.rule() {
        Rule::Hebb => first_rows(best_time(|| Ok(Hebb::new(patterns.clone()).weights::<i16>()?))?),
        _ => first_rows(best_time(|| Ok(Projection::new(patterns)?.weights::<f32>()?))?),
    })
}

/// Each recall gets a fresh order, so that the processor cannot learn its branches.
fn one_cue(memory: &Memory, cue: &Cue) -> Result<Timed> {
    let mut seeds = 0..;
    let once =
        |seed| Ok(recall(memory.network(), cue, &Settings { seed, ..Settings::default() })?.state);
    let (ends, seconds) =
        best_time(|| seeds.by_ref().take(REPEATS).map(once).collect::<Result<Vec<_>>>())?;
    Ok(Timed { answer: rows(ends.into_iter().take(1))?, seconds: seconds / REPEATS as f64 })
}

fn store(memory: &Memory) -> Result<Timed> {
    let store = || Memory::store(memory.patterns().clone(), memory.rule());
    match memory.rule() {
        Rule::Hebb | Rule::Dense(_) => stability(|| Ok(store()?.stable())),
        _ => {
            let (stored, seconds) = best_time(|| Ok(store()?))?;
            let network = stored.network().pairwise()?;
            let mut answer = Array2::zeros((COMPARED_ROWS, stored.network().neurons()));
            // The weights are symmetric, so the product with a unit vector is a row of them.
            for (neuron, mut row) in answer.outer_iter_mut().enumerate() {
                let mut unit = vec![0.0; row.len()];
                unit[neuron] = 1.0;
                network.apply(&unit, row.as_slice_mut().expect("the rows are contiguous"));
            }
            Ok(Timed { answer, seconds })
        }
    }
}

fn settle(memory: &Memory, cues: &[Cue]) -> Result<Timed> {
    let circuit = Circuit::for_memory(memory, Activation::Tanh)?;
    let starts: Vec<Start> =
        cues.iter().map(|cue| Start::from_cue(cue, Activation::Tanh)).collect();
    let (ends, seconds) =
        best_time(|| Ok(circuit.settle_batch(&starts, &Integration::default())?))?;
    let outputs: Vec<_> = ends.iter().map(|end| end.outputs.view()).collect();
    Ok(Timed { answer: ndarray::stack(Axis(0), &outputs)?, seconds })
}
