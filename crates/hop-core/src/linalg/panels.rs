//! Points laid out for sums with many queries at once.

use fearless_simd::Level;
use ndarray::Array2;

use crate::kernels::panels::{PANEL, QUERIES, Row, STRETCH, Term, add_sums};
use crate::pages;

/// Points in panels, each with a row for every entry. The last panel is filled up with zeros.
#[derive(Debug, Clone)]
pub(crate) struct Panels {
    rows: Vec<Row>,
    entries: usize,
}

impl Panels {
    /// Lays out the values `value(point, entry)`, on this thread alone.
    pub(crate) fn new(points: usize, entries: usize, value: impl Fn(usize, usize) -> f32) -> Self {
        let mut rows = pages::with_capacity(points.div_ceil(PANEL) * entries);
        for first in (0..points).step_by(PANEL) {
            for entry in 0..entries {
                let mut row = [0.0; PANEL];
                for (lane, point) in row.iter_mut().zip(first..points) {
                    *lane = value(point, entry);
                }
                rows.push(Row(row));
            }
        }
        Self { rows, entries }
    }

    /// The most roundings in one sum, each by a share `f32::EPSILON / 2` of the sizes of its terms.
    pub(crate) fn roundings(&self) -> usize {
        self.entries.min(STRETCH) + self.entries.div_ceil(STRETCH)
    }

    /// A row for each query, with its sum of terms for each point. Rows and columns are padded.
    pub(crate) fn sums(&self, term: Term, queries: &[impl AsRef<[f32]>]) -> Array2<f32> {
        let level = Level::new();
        let block_count = queries.len().div_ceil(QUERIES);
        let mut stretches = Vec::new();
        for first in (0..self.entries).step_by(STRETCH) {
            let length = STRETCH.min(self.entries - first);
            let mut blocks = vec![[0.0; QUERIES]; block_count * length];
            for (index, query) in queries.iter().enumerate() {
                let block = &mut blocks[index / QUERIES * length..][..length];
                for (row, &entry) in block.iter_mut().zip(&query.as_ref()[first..]) {
                    row[index % QUERIES] = entry;
                }
            }
            stretches.push(blocks);
        }

        let stride = self.rows.len() / self.entries * PANEL;
        let mut sums = Array2::zeros((block_count * QUERIES, stride));
        let out = sums.as_slice_mut().expect("a new array is stored row by row");
        if queries.is_empty() {
            return sums;
        }
        for (index, panel) in self.rows.chunks(self.entries).enumerate() {
            for (rows, blocks) in panel.chunks(STRETCH).zip(&stretches) {
                add_sums(level, term, rows, blocks, &mut out[index * PANEL..], stride);
            }
        }
        sums
    }
}
