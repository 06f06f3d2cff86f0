//! What can be settled without a search: neurons that follow their neighbours, and tiny networks.

pub(super) mod enumerate;
pub(super) mod reduce;
#[cfg(test)]
mod tests;
