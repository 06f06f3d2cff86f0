//! dimod's own files, which are told by their first bytes and refused by name.

use memchr::memmem;

use crate::error::{Error, InFile, Result};
use crate::input::Input;

/// The bytes of JSON among which the type of a model is looked for.
const HEAD_BYTES: usize = 4096;

const AS_COO: &str = "save it with dimod.serialization.coo.dump(bqm, file, vartype_header=True), \
                      or give the model to hop.qubo in Python";

const AS_LP: &str =
    "save it with dimod.lp.dump, or give the model to hop.dimod.HopCQMSampler in Python";

/// Refuses what dimod's `to_file` and `to_serializable` make, with the way out.
pub(crate) fn refuse(input: &mut Input<'_>) -> Result<()> {
    let start = input.bytes.fill_buf().in_file(input.path)?;
    let head = &start[..start.len().min(HEAD_BYTES)];
    let message = if head.starts_with(b"DIMODBQM") {
        format!("this is dimod's binary file of a BQM; {AS_COO}")
    } else if head.starts_with(b"DIMODCQM") {
        format!("this is dimod's binary file of a CQM; {AS_LP}")
    } else if head.starts_with(b"{") && memmem::find(head, b"\"BinaryQuadraticModel\"").is_some() {
        format!("this is dimod's JSON of a BQM; {AS_COO}")
    } else {
        return Ok(());
    };
    Err(Error::new(input.path, message))
}
