//! The flags that choose a storage rule.

use clap::ValueEnum;
use hop_memory::Constants;

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum RuleName {
    /// Hebb's rule if it holds the patterns and repairs noise, else dense
    Auto,
    /// The sum of outer products
    Hebb,
    /// Storkey's correction of Hebb's rule
    Storkey,
    /// The pseudo-inverse rule
    #[value(aliases = ["pseudoinverse", "pseudo-inverse"])]
    Projection,
    /// Weights fitted for the widest basins
    Margin,
    /// The covariance rule, for sparse patterns
    Covariance,
    /// Dense associative memory
    Dense,
    /// Dense memory for images and real vectors
    Softmax,
}

impl RuleName {
    /// The name that the libraries know it by.
    pub fn name(self) -> String {
        self.to_possible_value().expect("no rule is hidden").get_name().into()
    }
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
    pub fn constants(&self) -> Constants {
        Constants { beta: self.beta, degree: self.degree, ..Constants::default() }
    }
}
