//! The facts about a model, as text and as JSON.

use hop_bam::Side;
use hop_core::{Guarantee, Network, Rule};
use hop_dynamics::softmax;
use hop_io::Model;
use hop_io::patterns::{Catalog, Form};
use serde_json::{Map, Value, json};

use super::weight_count;
use crate::commands::bam::pair_labels;
use crate::text::{facts, number, some_of};

#[derive(Default)]
struct Description {
    rows: Vec<(&'static str, String)>,
    json: Map<String, Value>,
}

impl Description {
    fn add(&mut self, name: &'static str, text: impl ToString, value: Value) {
        self.rows.push((name, text.to_string()));
        self.json.insert(name.replace(' ', "_"), value);
    }

    fn plain(&mut self, name: &'static str, value: impl ToString + Into<Value>) {
        self.add(name, value.to_string(), value.into());
    }

    fn rule(&mut self, rule: Rule) {
        self.plain("rule", rule.to_string());
        match rule {
            Rule::Dense(hop_core::Interaction::Exponential { beta }) => self.plain("beta", beta),
            Rule::Dense(hop_core::Interaction::Power { degree }) => self.plain("degree", degree),
            _ => {}
        }
    }

    fn layer(&mut self, name: &'static str, neurons: usize, catalog: &Catalog) {
        let form = match catalog.form {
            Form::Vector => String::new(),
            Form::Image { size, .. } => format!(", an image of {size}"),
            Form::Words => format!(", a word of up to {} bytes", neurons / 8),
        };
        self.add(name, format!("{neurons}{form}"), neurons.into());
    }

    fn contents(&mut self, labels: &[String], stable: &[bool]) {
        self.plain("patterns", labels.len());
        self.add("labels", some_of(labels), labels.into());
        let held: Vec<_> = labels
            .iter()
            .zip(stable)
            .filter(|(_, stable)| **stable)
            .map(|(label, _)| label)
            .collect();
        let which = if held.is_empty() || held.len() == labels.len() {
            String::new()
        } else {
            format!(": {}", some_of(held.iter().copied()))
        };
        self.add("stable", format!("{}{which}", held.len()), held.len().into());
    }

    fn guarantee(&mut self, guarantee: Guarantee, pairwise: bool) {
        let serial = match (guarantee.async_fixed_point, pairwise) {
            (true, true) => {
                "the energy never rises, and a fixed point is reached (symmetric, diagonal ≥ 0)"
            }
            (true, false) => "the energy never rises, and a fixed point is reached",
            (false, _) if guarantee.sync_two_cycle => {
                "no guarantee (the diagonal has a negative weight); cycles are detected in cyclic order"
            }
            (false, _) => {
                "no guarantee (the weights are asymmetric); cycles are detected in cyclic order"
            }
        };
        let parallel = match guarantee {
            Guarantee { sync_fixed_point: true, .. } => {
                "ends in a fixed point (symmetric, positive semidefinite)"
            }
            Guarantee { sync_two_cycle: true, .. } => {
                "ends in a fixed point or a 2-cycle (symmetric)"
            }
            _ => "no guarantee; cycles are detected",
        };
        self.rows.extend([("async", serial.into()), ("sync", parallel.into())]);
        self.json.insert("guarantee".into(), json!(guarantee));
    }
}

pub fn describe(model: &Model) -> (String, Value) {
    let mut about = Description::default();
    match model {
        Model::Memory(memory, catalog) => {
            about.plain("kind", "memory");
            about.rule(memory.rule());
            about.layer("neurons", memory.patterns().neurons(), catalog);
            about.contents(&catalog.labels, &memory.stable());
            let load = memory.patterns().count() as f64 / memory.patterns().neurons() as f64;
            about.add("load", number(load), load.into());
            about.guarantee(memory.network().guarantee(), memory.network().pairwise().is_ok());
        }
        Model::Softmax(memory, catalog) => {
            about.plain("kind", "memory");
            about.plain("rule", "softmax");
            about.add("beta", number(memory.beta()), memory.beta().into());
            about.layer("neurons", memory.patterns().ncols(), catalog);
            about.contents(&catalog.labels, &softmax::stable(memory));
            about.rows.push(("updates", "the energy of a complete state never rises".into()));
        }
        Model::Network(matrix) => {
            about.plain("kind", "network");
            about.plain("neurons", matrix.neurons());
            about.plain("coding", format!("{:?}", matrix.coding()).to_lowercase());
            for (name, values) in [("thresholds", matrix.thresholds()), ("input", matrix.input())] {
                about.add(name, some_of(&values.mapv(number)), values.to_vec().into());
            }
            about.guarantee(matrix.guarantee(), true);
        }
        Model::Bam(bam, [x, y]) => {
            about.plain("kind", "bam");
            about.rule(bam.rule());
            about.layer("x neurons", bam.patterns(Side::X).neurons(), x);
            about.layer("y neurons", bam.patterns(Side::Y).neurons(), y);
            about.contents(&pair_labels(x, y), &bam.stable());
            if let Some(bound) =
                (weight_count(model) <= 1 << 24).then(|| bam.energy_bound().ok()).flatten()
            {
                about.add("energy bound", number(bound), bound.into());
            }
            about.rows.push((
                "passes",
                "the energy never rises under asynchronous passes, and both layers come to rest"
                    .into(),
            ));
        }
    }
    (facts(&about.rows), about.json.into())
}
