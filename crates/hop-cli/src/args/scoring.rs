//! The flags of real-valued memory.

use hop_memory::{Scoring, Separation, Similarity};

use super::values::named;

pub const SIMILARITIES: &[&str] = &["euclidean", "dot", "cosine", "manhattan"];
pub const SEPARATIONS: &[&str] = &["softmax", "sparsemax", "max"];

#[derive(clap::Args)]
pub struct ScoringArgs {
    /// How real patterns are scored [default: the model's own, or euclidean]
    #[arg(long, value_parser = named::<Similarity>(SIMILARITIES))]
    pub similarity: Option<Similarity>,
    /// How their scores become weights [default: the model's own, or softmax]
    #[arg(long, value_parser = named::<Separation>(SEPARATIONS))]
    pub separation: Option<Separation>,
}

/// The constants that can be changed without storing again.
#[derive(clap::Args)]
pub struct Retuning {
    /// The sharpness of softmax or dense memory [default: the model's own]
    #[arg(long, value_name = "B")]
    beta: Option<f64>,
    #[command(flatten)]
    scoring: ScoringArgs,
}

impl Retuning {
    pub fn scoring(&self) -> Scoring {
        let ScoringArgs { similarity, separation } = self.scoring;
        Scoring { beta: self.beta, similarity, separation }
    }
}
