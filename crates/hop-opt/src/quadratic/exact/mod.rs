//! What can be settled without a search: neurons that follow their neighbours, and networks
//! that are tiny or have no frustration.

pub(super) mod enumerate;
mod links;
pub(super) mod reduce;
#[cfg(test)]
mod tests;
pub(super) mod unfrustrated;
