//! The flags that choose a storage rule.

use anyhow::Result;
use clap::ValueEnum;
use hop_core::{Interaction, Rule};

use crate::session::refuse_flags;

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum RuleName {
    /// Hebb's rule if it holds the patterns and repairs noise, else dense
    Auto,
    /// The sum of outer products
    Hebb,
    /// Storkey's correction of Hebb's rule
    Storkey,
    /// The pseudo-inverse rule
    Projection,
    /// Weights fitted for the widest basins
    Margin,
    /// Dense associative memory
    Dense,
    /// Dense memory for grey images and real vectors
    Softmax,
}

/// The flags of dense memory's interaction.
#[derive(clap::Args, Default)]
pub struct Sharpness {
    /// The sharpness of dense or softmax memory [default: 3 for dense; from the patterns for softmax]
    #[arg(long)]
    pub beta: Option<f64>,
    /// Make dense memory polynomial, of this degree
    #[arg(long, value_name = "N", conflicts_with = "beta")]
    degree: Option<u16>,
}

impl Sharpness {
    /// The binary rule with this name, or none for `auto` and `softmax`.
    pub fn rule(&self, name: RuleName) -> Option<Rule> {
        let exponential =
            self.beta.map_or(Interaction::DEFAULT, |beta| Interaction::Exponential { beta });
        Some(match name {
            RuleName::Auto | RuleName::Softmax => return None,
            RuleName::Hebb => Rule::Hebb,
            RuleName::Storkey => Rule::Storkey,
            RuleName::Projection => Rule::Projection,
            RuleName::Margin => Rule::Margin,
            RuleName::Dense => {
                Rule::Dense(self.degree.map_or(exponential, |degree| Interaction::Power { degree }))
            }
        })
    }

    /// Refuses the flags unless one of these rules uses them.
    pub fn check(&self, rules: &[RuleName]) -> Result<()> {
        let dense = rules.contains(&RuleName::Dense);
        let unused_beta = self.beta.is_some() && !dense && !rules.contains(&RuleName::Softmax);
        refuse_flags(
            &[("--beta", unused_beta), ("--degree", self.degree.is_some() && !dense)],
            "without --rule dense",
        )
    }
}
