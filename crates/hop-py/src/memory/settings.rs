//! The settings of the memory library, from the arguments that stand for them.

use anyhow::anyhow;
use hop_memory::{
    CircuitSettings, Interaction, RecallSettings, Rule, Storage, StoreSettings, Updates,
};

use crate::error::Result;
use crate::keywords::Keywords;

pub fn storage(name: &str, keywords: &Keywords<'_>) -> Result<Storage> {
    let beta = keywords.get("beta")?;
    let interaction = match (keywords.get("degree")?, beta) {
        (Some(degree), _) => Interaction::Power { degree },
        (_, Some(beta)) => Interaction::Exponential { beta },
        _ => Interaction::DEFAULT,
    };
    Ok(match name {
        "auto" => Storage::Auto,
        "hebb" => Rule::Hebb.into(),
        "storkey" => Rule::Storkey.into(),
        "projection" => Rule::Projection.into(),
        "margin" => Rule::Margin.into(),
        "dense" => Rule::Dense(interaction).into(),
        "softmax" => Storage::Softmax { beta },
        _ => return Err(anyhow!("no such rule").into()),
    })
}

pub fn storing(keywords: &Keywords<'_>) -> Result<StoreSettings> {
    let rule = keywords.get::<String>("rule")?.map(|name| storage(&name, keywords)).transpose()?;
    Ok(StoreSettings { rule, seed: keywords.or_default("seed")? })
}

/// How neurons are updated, at no temperature.
pub fn updates(keywords: &Keywords<'_>) -> Result<Updates> {
    Ok(Updates {
        update: keywords.get("update")?,
        order: keywords.get("order")?,
        tie: keywords.get("tie")?,
        temperature: None,
    })
}

/// The settings of a recall, but for the mask.
pub fn recalling(keywords: &Keywords<'_>) -> Result<RecallSettings> {
    Ok(RecallSettings {
        mask: None,
        noise: keywords.get("noise")?,
        clamp: keywords.or_default("clamp")?,
        side: keywords.get("side")?,
        updates: Updates { temperature: keywords.get("temperature")?, ..updates(keywords)? },
        circuit: circuit(keywords)?,
        budget: keywords.budget("sweeps")?,
        seed: keywords.or_default("seed")?,
    })
}

fn circuit(keywords: &Keywords<'_>) -> Result<CircuitSettings> {
    Ok(CircuitSettings {
        gain: keywords.get("gain")?,
        activation: keywords.get("activation")?,
        final_gain: keywords.get("final_gain")?,
        ramp: keywords.get("ramp")?,
        resistance: keywords.vector("resistance")?,
        capacitance: keywords.vector("capacitance")?,
        until: keywords.get("until")?,
        tolerance: keywords.get("tolerance")?,
    })
}
