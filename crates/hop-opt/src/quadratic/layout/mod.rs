//! How weights and fields are held for SIMD: their unit, their number type and their order.

pub(super) mod aligned;
pub(super) mod lane;
pub(super) mod rows;
pub(super) mod scale;
pub(super) mod wiring;
