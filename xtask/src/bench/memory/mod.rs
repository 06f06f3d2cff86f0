//! Every kind of memory beside NumPy, Numba, SciPy and FAISS.

mod cases;
mod compare;
mod processes;
mod runs;

pub(super) use compare::run;
