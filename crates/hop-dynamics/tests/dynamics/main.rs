//! The dynamics against worked examples, brute force and naive references.

mod analysis;
mod batches;
mod continuous;
mod control;
mod dense;
mod discrete;
mod lab;
mod scoring;
mod shortcuts;
mod softmax;
mod states;
mod support;
mod textbook;
