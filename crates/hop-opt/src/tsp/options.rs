//! Choosing a method from separate options, as a front end collects them.

use std::fmt;

use hop_dynamics::Update;
use serde::{Deserialize, Serialize};

use super::constants::Constants;
use super::method::{Method, MethodKind};

/// What a user said about the method. Whatever is left out takes its default.
///
/// ```
/// use hop_opt::tsp::{Constants, Method, MethodOptions, UnusedOption};
///
/// let preset = MethodOptions { constants: Some(Constants::Of1985), ..Default::default() };
/// assert_eq!(preset.method(), Ok(Method::Tank(Constants::Of1985)));
/// assert_eq!(MethodOptions { cooled: true, ..preset }.method(), Err(UnusedOption::Cooled));
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct MethodOptions {
    /// By default anneal, or tank if there are constants and no export to use them.
    pub kind: Option<MethodKind>,
    /// Penalties, as [`Constants::Given`], or a preset.
    pub constants: Option<Constants>,
    /// For anneal, the steps in which each part is cooled.
    pub cooling_steps: Option<u32>,
    /// For discrete, how neurons are updated.
    pub update: Option<Update>,
    /// For discrete, whether to cool before the descent.
    pub cooled: bool,
    /// Whether the encoding is exported as well. The constants then have a use under any method.
    pub exporting: bool,
}

/// An option that would have no effect with the chosen method.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum UnusedOption {
    /// An update was given, and the method is not discrete.
    Update,
    /// Cooling was asked for, and the method is not discrete.
    Cooled,
    /// Cooling steps were given, and the method is not anneal.
    CoolingSteps,
    /// Constants were given, the method is anneal, and nothing is exported.
    Constants,
    /// A preset was given, and the method is discrete.
    Preset,
}

impl fmt::Display for UnusedOption {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::Update => "only the discrete method has a choice of update",
            Self::Cooled => "only the discrete method can be cooled before its descent",
            Self::CoolingSteps => "only the anneal method has cooling steps",
            Self::Constants => "anneal keeps its constraints exact and has no penalties",
            Self::Preset => "only the tank method has preset constants",
        })
    }
}

impl std::error::Error for UnusedOption {}

impl MethodOptions {
    /// The method that the options ask for.
    ///
    /// # Errors
    /// The first option that the method would ignore.
    pub fn method(&self) -> Result<Method, UnusedOption> {
        let kind = self.chosen_kind();
        if self.update.is_some() && kind != MethodKind::Discrete {
            return Err(UnusedOption::Update);
        }
        if self.cooled && kind != MethodKind::Discrete {
            return Err(UnusedOption::Cooled);
        }
        if self.cooling_steps.is_some() && kind != MethodKind::Anneal {
            return Err(UnusedOption::CoolingSteps);
        }
        match kind {
            MethodKind::Anneal if self.constants_need_a_method() => Err(UnusedOption::Constants),
            MethodKind::Anneal => {
                Ok(self.cooling_steps.map_or(Method::default(), |steps| Method::Anneal { steps }))
            }
            MethodKind::Tank => Ok(Method::Tank(self.constants.unwrap_or_default())),
            MethodKind::Discrete => {
                let penalties = match self.constants {
                    None => None,
                    Some(Constants::Given(penalties)) => Some(penalties),
                    Some(_) => return Err(UnusedOption::Preset),
                };
                let update = self.update.unwrap_or_default();
                Ok(Method::Discrete { update, cooled: self.cooled, penalties })
            }
        }
    }

    /// The constants that an export uses: those given, or else tank's own if that is the method.
    /// With none, an export has the penalties of the discrete method.
    pub fn export_constants(&self) -> Option<Constants> {
        match self.chosen_kind() {
            MethodKind::Tank => Some(self.constants.unwrap_or_default()),
            MethodKind::Anneal | MethodKind::Discrete => self.constants,
        }
    }

    fn chosen_kind(&self) -> MethodKind {
        match self.kind {
            Some(kind) => kind,
            None if self.constants_need_a_method() => MethodKind::Tank,
            None => MethodKind::Anneal,
        }
    }

    fn constants_need_a_method(&self) -> bool {
        self.constants.is_some() && !self.exporting
    }
}
