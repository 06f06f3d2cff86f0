//! States, networks and storage rules against their definitions.

mod contract;
mod memory;
mod rules;
mod softmax;
mod states;
mod support;
