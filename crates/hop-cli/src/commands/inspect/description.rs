//! The facts about a model, as text and as JSON.

use hop_memory::{
    Alterations, Coding, Convergence, Description, Form, GivenConstants, Guarantee, Interaction,
    LayerShape, Rule, Storage, words,
};
use serde_json::{Map, Value, json};

use crate::session::Prepared;
use crate::text::{count, number, percent, some_of};

pub(super) fn render(about: &Description) -> Prepared {
    let mut sheet = Sheet::default();
    let (kind, layer_names): (_, &[_]) = match (about.rule, about.layers.len()) {
        (None, _) => ("network", &["neurons"]),
        (_, 1) if about.sequence => ("sequence", &["neurons"]),
        (_, 1) => ("memory", &["neurons"]),
        _ => ("bam", &["x neurons", "y neurons"]),
    };
    sheet.plain("kind", kind);
    if let Some(rule) = about.rule {
        sheet.rule(rule);
    }
    if let Some(text) = alterations(about.alterations) {
        sheet.add("altered", text, json!(about.alterations));
    }
    if let (Some(similarity), Some(separation)) = (about.similarity, about.separation) {
        sheet.plain("similarity", similarity.to_string());
        sheet.plain("separation", separation.to_string());
    }
    if let Some(activity) = about.activity {
        sheet.number("activity", activity);
    }
    for (name, &layer) in layer_names.iter().zip(&about.layers) {
        sheet.layer(name, layer);
    }
    if let Some(constants) = &about.given {
        sheet.constants(constants);
    }
    if let Some(scale) = about.scale {
        let text = format!("a temperature and the circuit see W / {}", number(scale));
        sheet.add("scale", text, scale.into());
    }
    if about.rule.is_some() {
        sheet.patterns(&about.labels, &about.stable);
    }
    if let Some(load) = about.load {
        sheet.number("load", load);
    }
    if let Some(bound) = about.energy_bound {
        sheet.number("energy bound", bound);
    }
    sheet.convergence(about.convergence);
    Prepared { text: String::new(), facts: sheet.rows, json: sheet.json.into() }
}

/// How the weights were changed, if they were.
pub fn alterations(alterations: Alterations) -> Option<String> {
    let mut changes = Vec::new();
    if alterations.keep_diagonal {
        changes.push("the diagonal is kept".to_owned());
    }
    changes.extend(alterations.unlearn.map(|dreams| count(dreams as usize, "dream")));
    let cut = if alterations.asymmetric { "weights" } else { "pairs" };
    changes
        .extend(alterations.dilute.map(|share| format!("{} of the {cut} are cut", percent(share))));
    alterations.any().then(|| changes.join(", "))
}

/// Facts in both forms.
#[derive(Default)]
struct Sheet {
    rows: Vec<(&'static str, String)>,
    json: Map<String, Value>,
}

impl Sheet {
    fn add(&mut self, name: &'static str, text: String, value: Value) {
        self.rows.push((name, text));
        self.json.insert(name.replace(' ', "_"), value);
    }

    fn plain(&mut self, name: &'static str, value: impl ToString + Into<Value>) {
        self.add(name, value.to_string(), value.into());
    }

    fn number(&mut self, name: &'static str, value: f64) {
        self.add(name, number(value), value.into());
    }

    fn rule(&mut self, rule: Storage) {
        self.plain("rule", rule.to_string());
        match rule {
            Storage::Rule(Rule::Dense(Interaction::Exponential { beta })) => {
                self.plain("beta", beta)
            }
            Storage::Rule(Rule::Dense(Interaction::Power { degree })) => {
                self.plain("degree", degree)
            }
            Storage::Softmax { beta: Some(beta) } => self.number("beta", beta),
            Storage::Rule(Rule::Covariance { theta: Some(theta) }) => self.number("theta", theta),
            _ => {}
        }
    }

    fn layer(&mut self, name: &'static str, LayerShape { neurons, form }: LayerShape) {
        let text = match form {
            Form::Vector => neurons.to_string(),
            Form::Image { size, .. } => format!("{neurons}, an image of {size}"),
            Form::Colour { size, .. } => format!("{neurons}, a colour image of {size}"),
            Form::Words => {
                format!("{neurons}, a word of up to {} bytes", neurons / words::BITS_PER_BYTE)
            }
        };
        self.add(name, text, neurons.into());
    }

    fn constants(&mut self, given: &GivenConstants) {
        self.plain("coding", if given.coding == Coding::Binary { "binary" } else { "bipolar" });
        for (name, values) in [("thresholds", &given.thresholds), ("input", &given.input)] {
            self.add(name, some_of(&values.mapv(number)), values.to_vec().into());
        }
    }

    fn patterns(&mut self, labels: &[String], stable: &[bool]) {
        self.plain("patterns", labels.len());
        self.add("labels", some_of(labels), labels.into());
        let held: Vec<&String> = labels
            .iter()
            .zip(stable)
            .filter_map(|(label, is_stable)| is_stable.then_some(label))
            .collect();
        let count = held.len();
        let is_all_or_none = count == 0 || count == labels.len();
        let text =
            if is_all_or_none { count.to_string() } else { format!("{count}: {}", some_of(held)) };
        self.add("stable", text, count.into());
    }

    fn convergence(&mut self, convergence: Convergence) {
        match convergence {
            Convergence::Threshold { guarantee, pairwise } => self.guarantee(guarantee, pairwise),
            Convergence::Softmax => {
                self.rows.push(("updates", "the energy of a complete state never rises".into()));
            }
            Convergence::Unknown => self.rows.push(("updates", "no energy is sure to fall".into())),
            Convergence::Passes => {
                let text = "the energy never rises under asynchronous passes, and both layers come to rest";
                self.rows.push(("passes", text.into()));
            }
        }
    }

    fn guarantee(&mut self, guarantee: Guarantee, pairwise: bool) {
        let asynchronous = match (guarantee.async_fixed_point, pairwise) {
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
        let synchronous = match guarantee {
            Guarantee { sync_fixed_point: true, .. } => {
                "ends in a fixed point (symmetric, positive semidefinite)"
            }
            Guarantee { sync_two_cycle: true, .. } => {
                "ends in a fixed point or a 2-cycle (symmetric)"
            }
            _ => "no guarantee; cycles are detected",
        };
        self.rows.extend([("async", asynchronous.into()), ("sync", synchronous.into())]);
        self.json.insert("guarantee".into(), json!(guarantee));
    }
}
