//! The flags that choose a storage rule.

use anyhow::Result;
use clap::ValueEnum;
use hop_memory::{Interaction, Rule, Storage};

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
#[derive(clap::Args)]
pub struct Sharpness {
    /// The sharpness of dense or softmax memory [default: 3 for dense; from the patterns for softmax]
    #[arg(long)]
    beta: Option<f64>,
    /// Make dense memory polynomial, of this degree
    #[arg(long, value_name = "N", conflicts_with = "beta")]
    degree: Option<u16>,
}

impl Sharpness {
    /// The rule with this name, with its constant.
    pub fn storage(&self, name: RuleName) -> Storage {
        match name {
            RuleName::Auto => Storage::Auto,
            RuleName::Hebb => Rule::Hebb.into(),
            RuleName::Storkey => Rule::Storkey.into(),
            RuleName::Projection => Rule::Projection.into(),
            RuleName::Margin => Rule::Margin.into(),
            RuleName::Dense => Rule::Dense(self.interaction()).into(),
            RuleName::Softmax => Storage::Softmax { beta: self.beta },
        }
    }

    fn interaction(&self) -> Interaction {
        match (self.degree, self.beta) {
            (Some(degree), _) => Interaction::Power { degree },
            (_, Some(beta)) => Interaction::Exponential { beta },
            _ => Interaction::DEFAULT,
        }
    }

    /// Each flag, and whether it was given.
    pub fn flags(&self) -> [(&'static str, bool); 2] {
        [("--beta", self.beta.is_some()), ("--degree", self.degree.is_some())]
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
