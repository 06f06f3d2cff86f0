//! The settings of the memory library, from the arguments that stand for them.

use hop_memory::{
    Alterations, BasinSettings, CircuitSettings, Constants, RecallSettings, Scoring, StoreSettings,
    Updates,
};

use crate::error::Result;
use crate::keywords::Keywords;

pub fn storing(keywords: &Keywords<'_>) -> Result<StoreSettings> {
    let settings = StoreSettings {
        rule: None,
        sequence: keywords.or_default("sequence")?,
        alterations: Alterations {
            keep_diagonal: keywords.or_default("keep_diagonal")?,
            unlearn: keywords.get("unlearn")?,
            unlearn_rate: keywords.get("unlearn_rate")?,
            dilute: keywords.get("dilute")?,
            asymmetric: keywords.or_default("asymmetric")?,
        },
        similarity: keywords.choice("similarity")?,
        separation: keywords.choice("separation")?,
        seed: keywords.or_default("seed")?,
    };
    let constants = Constants {
        beta: keywords.get("beta")?,
        degree: keywords.get("degree")?,
        theta: keywords.get("theta")?,
    };
    Ok(settings.with_rule(keywords.get::<String>("rule")?.as_deref(), constants)?)
}

/// How neurons are updated, at no temperature.
pub fn updates(keywords: &Keywords<'_>) -> Result<Updates> {
    Ok(Updates {
        update: keywords.choice("update")?,
        order: keywords.choice("order")?,
        tie: keywords.choice("tie")?,
        burn_in: keywords.get("burn_in")?,
        temperature: None,
    })
}

/// The settings of a recall, but for the mask.
pub fn recalling(keywords: &Keywords<'_>) -> Result<RecallSettings> {
    Ok(RecallSettings {
        mask: None,
        fill: keywords.get("fill")?,
        noise: keywords.get("noise")?,
        gaussian: keywords.get("gaussian")?,
        clamp: keywords.or_default("clamp")?,
        side: keywords.choice("side")?,
        updates: Updates { temperature: keywords.get("temperature")?, ..updates(keywords)? },
        circuit: circuit(keywords)?,
        scoring: scoring(keywords)?,
        top: keywords.get("top")?,
        near: keywords.get("near")?,
        budget: keywords.budget("sweeps")?,
        seed: keywords.or_default("seed")?,
    })
}

pub fn measuring_basins(keywords: &Keywords<'_>) -> Result<BasinSettings> {
    let defaults = BasinSettings::default();
    let deviations: Option<Vec<f64>> = keywords.get("gaussian")?;
    if deviations.is_some() {
        keywords.refuse(&["noise"], "with gaussian")?;
    }
    Ok(BasinSettings {
        gaussian: deviations.is_some(),
        noises: deviations.or(keywords.get("noise")?).unwrap_or(defaults.noises),
        scoring: scoring(keywords)?,
        trials: keywords.get("trials")?.unwrap_or(defaults.trials),
        side: keywords.choice("side")?,
        updates: updates(keywords)?,
        budget: keywords.budget("sweeps")?,
        seed: keywords.or_default("seed")?,
    })
}

fn scoring(keywords: &Keywords<'_>) -> Result<Scoring> {
    Ok(Scoring {
        beta: keywords.get("beta")?,
        similarity: keywords.choice("similarity")?,
        separation: keywords.choice("separation")?,
    })
}

fn circuit(keywords: &Keywords<'_>) -> Result<CircuitSettings> {
    Ok(CircuitSettings {
        gain: keywords.get("gain")?,
        activation: keywords.choice("activation")?,
        final_gain: keywords.get("final_gain")?,
        ramp: keywords.get("ramp")?,
        resistance: keywords.vector("resistance")?,
        capacitance: keywords.vector("capacitance")?,
        until: keywords.get("until")?,
        tolerance: keywords.get("tolerance")?,
    })
}
