//! Every similarity and separation of real-valued memory, against its definition.

use hop_dynamics::softmax::{rank_batch, retrieve_batch};
use hop_dynamics::{Budget, Random, Separation, Similarity, SoftmaxMemory, unobserved};
use ndarray::{Array1, Array2, ArrayView1};

const SIMILARITIES: [Similarity; 4] =
    [Similarity::Euclidean, Similarity::Dot, Similarity::Cosine, Similarity::Manhattan];
const SEPARATIONS: [Separation; 3] = [Separation::Softmax, Separation::Sparsemax, Separation::Max];

fn plain_similarities(memory: &SoftmaxMemory, state: &Array1<f32>) -> Array1<f64> {
    let similarity = |pattern: ArrayView1<'_, f32>| {
        let sum = |term: fn(f64, f64) -> f64| -> f64 {
            let known = pattern.iter().zip(state).filter(|(_, entry)| !entry.is_nan());
            known.map(|(&x, &q)| term(x.into(), q.into())).sum()
        };
        match memory.similarity() {
            Similarity::Euclidean => -sum(|x, q| (x - q).powi(2)) / 2.0,
            Similarity::Dot => sum(|x, q| x * q),
            Similarity::Cosine => {
                sum(|x, q| x * q) / (sum(|x, _| x * x) * sum(|_, q| q * q)).sqrt()
            }
            _ => -sum(|x, q| (x - q).abs()),
        }
    };
    memory.patterns().outer_iter().map(similarity).collect()
}

fn plain_weights(memory: &SoftmaxMemory, state: &Array1<f32>) -> Array1<f64> {
    let similarities = plain_similarities(memory, state);
    let best = similarities.fold(f64::MIN, |best, &similarity| best.max(similarity));
    let scores = (similarities - best) * memory.beta();
    match memory.separation() {
        Separation::Softmax => scores.exp() / scores.exp().sum(),
        Separation::Max => scores.mapv(|score| f64::from(score == 0.0)),
        // Martins and Astudillo's method, by sorting.
        _ => {
            let mut sorted = scores.to_vec();
            sorted.sort_by(|a, b| b.total_cmp(a));
            let threshold_of =
                |count: usize| (sorted[..count].iter().sum::<f64>() - 1.0) / count as f64;
            let count = (1..=sorted.len()).rfind(|&count| sorted[count - 1] > threshold_of(count));
            scores.mapv(|score| (score - threshold_of(count.unwrap())).max(0.0))
        }
    }
}

fn plain_update(memory: &SoftmaxMemory, state: &Array1<f32>) -> Array1<f32> {
    plain_weights(memory, state).dot(&memory.patterns().mapv(f64::from)).mapv(|value| value as f32)
}

/// Patterns off the origin, and cues of which some lack entries.
fn patterns_and_cues(entries: usize, random: &mut Random) -> (Array2<f32>, Vec<Array1<f32>>) {
    let patterns = Array2::from_shape_simple_fn((130, entries), || 0.5 + random.normal() as f32);
    let cue = |index: usize| {
        let noise = [0.05, 0.6, 3.0][index % 3];
        let mut cue = patterns.row(index).mapv(|value| value + noise * random.normal() as f32);
        if index > 6 {
            cue[index / 2 % entries] = f32::NAN;
        }
        cue
    };
    let cues = (0..13).map(cue).collect();
    (patterns, cues)
}

#[test]
fn updates_and_rankings_are_those_of_the_definition() {
    let random = &mut Random::new(1);
    for entries in [5, 200] {
        let (patterns, cues) = patterns_and_cues(entries, random);
        let views: Vec<_> = cues.iter().map(|cue| cue.view()).collect();
        for similarity in SIMILARITIES {
            let scored = SoftmaxMemory::new(patterns.clone()).unwrap().with_similarity(similarity);
            for separation in SEPARATIONS {
                for beta in [0.01, 0.3, 40.0] {
                    let case = format!("{entries} entries, {similarity}, {separation}, {beta}");
                    let memory =
                        scored.clone().with_separation(separation).with_beta(beta).unwrap();
                    let ends = retrieve_batch(&memory, &cues, false, Budget::Steps(2), &unobserved);
                    for (cue, end) in cues.iter().zip(ends.unwrap()) {
                        let expected = plain_update(&memory, &plain_update(&memory, cue));
                        assert!(
                            (end.state - expected).iter().all(|gap| gap.abs() < 1e-4),
                            "{case}"
                        );
                    }
                    for (cue, top) in
                        cues.iter().zip(rank_batch(&memory, &views, 3, &unobserved).unwrap())
                    {
                        let similarities = plain_similarities(&memory, cue);
                        let weights = plain_weights(&memory, cue);
                        assert_eq!(top.len(), 3);
                        for (rank, share) in top.iter().enumerate() {
                            let own = similarities[share.pattern];
                            assert_eq!(
                                similarities.iter().filter(|&&other| other > own).count(),
                                rank
                            );
                            assert!((share.similarity - own).abs() < 1e-9, "{case}");
                            assert!((share.weight - weights[share.pattern]).abs() < 1e-5, "{case}");
                        }
                    }
                }
            }
        }
    }
}

#[test]
fn the_energy_never_rises_under_distance_or_the_dot_product() {
    let (patterns, cues) = patterns_and_cues(6, &mut Random::new(2));
    for similarity in [Similarity::Euclidean, Similarity::Dot] {
        for separation in SEPARATIONS {
            let memory = SoftmaxMemory::new(patterns.clone()).unwrap().with_similarity(similarity);
            let memory = memory.with_separation(separation).with_beta(0.7).unwrap();
            let mut state = cues[2].clone();
            let mut energies = Vec::new();
            for _ in 0..10 {
                let (next, energy) = memory.update(state.view()).unwrap();
                energies.push(energy);
                state = next;
            }
            assert!(energies.is_sorted_by(|a, b| *b <= a + 1e-9), "{similarity}, {separation}");
            assert!(energies[9] < energies[0]);
        }
    }
}
