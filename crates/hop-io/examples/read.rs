//! Shows files as hop reads them: `cargo run --release --example read -- samples/digits`.
#![expect(clippy::print_stdout, reason = "an example shows its result")]

use std::path::PathBuf;

use hop_io::patterns::{Options, read_patterns};

fn main() -> hop_io::Result<()> {
    let paths: Vec<PathBuf> = std::env::args_os().skip(1).map(PathBuf::from).collect();
    let (patterns, catalog) = read_patterns(&paths, &Options::default())?;
    let width = catalog.form.size().map_or(patterns.neurons(), |size| size.width as usize);
    for (label, pattern) in catalog.labels.iter().zip(patterns.iter()) {
        println!("{}", hop_io::printable(label));
        let cells: Vec<char> = pattern.iter().map(|high| if high { '█' } else { '·' }).collect();
        cells.chunks(width).for_each(|row| println!("  {}", String::from_iter(row)));
    }
    Ok(())
}
