//! Patterns in NumPy arrays.

use std::path::Path;
use std::sync::Arc;

use hop_memory::{Origin, Size};

use super::item::{About, Place, Sink, check_size, numbered};
use super::options::Expected;
use crate::error::{Error, Result};
use crate::matrix;
use crate::npy::{Arrays, check_finite};
use crate::paths::stem;
use crate::reader::Reader;

/// How the values of one array divide into patterns.
struct Division {
    path: Arc<Path>,
    name: String,
    count: usize,
    length: usize,
    size: Option<Size>,
}

pub(super) fn read(arrays: Arrays<'_>, expected: Expected, sink: &mut Sink<'_>) -> Result<()> {
    let Arrays { path, reader, .. } = arrays;
    if matrix::is_sparse(&arrays) {
        let rows = matrix::in_arrays(arrays)?.values.into_finite(path, reader)?;
        let division = Division::new(path, stem(path), rows.shape(), expected, reader)?;
        let values = rows.as_slice().expect("matrices are read in C order");
        let mut patterns = values.chunks(division.length).enumerate();
        return patterns.try_for_each(|(index, values)| sink(division.about(index), values));
    }
    arrays.for_each(|array| {
        let division = Division::new(path, array.name.clone(), &array.shape, expected, reader)?;
        let mut index = 0;
        array.for_each_row(division.length, |values| {
            check_finite(path, index, values)?;
            sink(division.about(index), values)?;
            index += 1;
            Ok(())
        })
    })
}

impl Division {
    fn new(
        path: &Path,
        name: String,
        shape: &[usize],
        expected: Expected,
        reader: &Reader,
    ) -> Result<Self> {
        if shape.contains(&0) {
            return Err(Error::new(path, format!("the array is empty, with shape {shape:?}")));
        }
        let (length, size) = match *shape {
            [length] => (expected.pattern_length(1, length), None),
            [rows, columns] => (expected.pattern_length(rows, columns), None),
            // These two shapes could also be of grey images, so they need a model in colour.
            [height, width, 3] | [_, height @ 1, width, 3]
                if expected.are_real
                    && expected.neurons == Some(3 * height * width)
                    && expected.size.is_some_and(|size| size.area() == height * width) =>
            {
                (3 * height * width, Some(Size { width: width as u32, height: height as u32 }))
            }
            // Keras puts the one channel of a grey image last, and PyTorch first.
            [_, height, width] | [_, height, width, 1] | [_, 1, height, width] => {
                (height * width, Some(Size { width: width as u32, height: height as u32 }))
            }
            [_, height, width, 3] if expected.are_real => {
                (3 * height * width, Some(Size { width: width as u32, height: height as u32 }))
            }
            _ => {
                let message =
                    format!("shape {shape:?} is neither rows of values nor a stack of grey images");
                return Err(Error::new(path, message));
            }
        };
        let count = shape.iter().product::<usize>() / length;
        check_size(path, count, length, reader)?;
        Ok(Self { path: path.into(), name, count, length, size })
    }

    fn about(&self, index: usize) -> About {
        About {
            label: numbered(&self.name, index, self.count),
            path: self.path.clone(),
            place: Place::Row(index + 1),
            size: self.size,
            length: self.length,
            origin: Some(Origin::Numbers),
            columns: None,
        }
    }
}
