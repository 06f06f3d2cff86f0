//! NumPy's `.npy` and `.npz` files, read a row at a time so that large ones stay out of memory.

use std::fs::File;
use std::io::{BufReader, Read};
use std::path::Path;

use ndarray::{ArrayD, ShapeBuilder};
use ndarray_npy::npy::header::Header;

use crate::error::InFile;
use crate::paths::{extension, stem};
use crate::{Error, MemoryLimit, Result};

/// The length of a real header, with room to spare.
const LONGEST_HEADER: u64 = 1 << 16;

type Decoder = fn(&[u8], &mut [f64]);

/// An array whose header has been read and checked against the size of its file.
pub(crate) struct Array<'a> {
    pub(crate) name: String,
    pub(crate) shape: Vec<usize>,
    path: &'a Path,
    reader: &'a mut dyn Read,
    fortran: bool,
    big_endian: bool,
    item_size: usize,
    decode: Decoder,
    limit: MemoryLimit,
}

pub(crate) fn is_array(path: &Path) -> bool {
    matches!(extension(path).as_str(), "npy" | "npz")
}

/// Visits the array of a `.npy` file, or each array of a `.npz` file.
pub(crate) fn for_each_array(
    path: &Path,
    limit: MemoryLimit,
    mut visit: impl FnMut(Array<'_>) -> Result<()>,
) -> Result<()> {
    let file = File::open(path).in_file(path)?;
    let size = file.metadata().in_file(path)?.len();
    if size == 0 {
        return Err(Error::new(path, "the file is empty"));
    }
    if extension(path) == "npy" {
        return visit(Array::open(path, stem(path), &mut BufReader::new(file), size, limit)?);
    }
    let mut archive = zip::ZipArchive::new(BufReader::new(file)).in_file(path)?;
    (0..archive.len()).try_for_each(|index| {
        let mut entry = archive.by_index(index).in_file(path)?;
        let (name, size) = (entry.name().trim_end_matches(".npy").to_owned(), entry.size());
        limit.allow("unpacking it", size).in_file(path)?;
        visit(Array::open(path, name, &mut entry, size, limit)?)?;
        // The archive's checksum is tested only at the end of an entry.
        std::io::copy(&mut entry.take(1), &mut std::io::sink()).map(drop).in_file(path)
    })
}

impl<'a> Array<'a> {
    fn open(
        path: &'a Path,
        name: String,
        reader: &'a mut dyn Read,
        size: u64,
        limit: MemoryLimit,
    ) -> Result<Self> {
        let mut start = reader.take(LONGEST_HEADER);
        let header = Header::from_reader(&mut start)
            .map_err(|error| format!("not a NumPy array ({error})"))
            .in_file(path)?;
        let available = size.saturating_sub(LONGEST_HEADER - start.limit());
        let descriptor = header.type_descriptor.as_string().map_or("a record", String::as_str);
        let (item_size, decode) = decoder(descriptor.trim_start_matches(['<', '>', '|', '=']))
            .ok_or_else(|| Error::new(path, format!("array {name} holds {descriptor}; only integers, floats and booleans can be read")))?;
        let claimed = header
            .shape
            .iter()
            .fold(item_size as u64, |bytes, &length| bytes.saturating_mul(length as u64));
        if claimed == 0 {
            return Err(Error::new(
                path,
                format!("the array is empty, with shape {:?}", header.shape),
            ));
        }
        if claimed > available {
            let message = format!(
                "the file is cut short: shape {:?} needs {claimed} bytes, but it holds {available}",
                header.shape
            );
            return Err(Error::new(path, message));
        }
        let (fortran, big_endian) = (header.layout.is_fortran(), descriptor.starts_with('>'));
        Ok(Self {
            name,
            shape: header.shape,
            path,
            reader,
            fortran,
            big_endian,
            item_size,
            decode,
            limit,
        })
    }

    /// Visits the values in C order, `length` at a time.
    pub(crate) fn for_each_row(
        self,
        length: usize,
        mut visit: impl FnMut(&[f64]) -> Result<()>,
    ) -> Result<()> {
        let total: usize = self.shape.iter().product();
        let held = if self.fortran { 2 * total } else { 0 };
        self.limit
            .allow("reading it", (held * self.item_size + 16 * length) as u64)
            .in_file(self.path)?;
        let mut reordered;
        let mut reader = self.reader;
        if self.fortran {
            let mut bytes = vec![0; total * self.item_size];
            reader.read_exact(&mut bytes).in_file(self.path)?;
            // An item's bytes are the fastest axis in Fortran order, and must become the last in C order.
            let shape = [&[self.item_size], self.shape.as_slice()].concat();
            let axes: Vec<usize> = (1..shape.len()).chain([0]).collect();
            let array =
                ArrayD::from_shape_vec(shape.f(), bytes).in_file(self.path)?.permuted_axes(axes);
            reordered = std::io::Cursor::new(
                array.as_standard_layout().into_owned().into_raw_vec_and_offset().0,
            );
            reader = &mut reordered;
        }
        let (mut bytes, mut values) = (vec![0; length * self.item_size], vec![0.0; length]);
        for row in 0..total / length {
            reader.read_exact(&mut bytes).in_file(self.path)?;
            if self.big_endian {
                bytes.chunks_mut(self.item_size).for_each(<[u8]>::reverse);
            }
            (self.decode)(&bytes, &mut values);
            if !values.iter().fold(true, |finite, value| finite & value.is_finite()) {
                let column = values.iter().take_while(|value| value.is_finite()).count();
                let message = format!(
                    "{} at row {}, column {} is not a finite number",
                    values[column],
                    row + 1,
                    column + 1
                );
                return Err(Error::new(self.path, message));
            }
            visit(&values)?;
        }
        Ok(())
    }
}

fn decoder(code: &str) -> Option<(usize, Decoder)> {
    macro_rules! little_endian {
        ($type:ty, $to_real:expr) => {
            (size_of::<$type>(), |bytes, values| {
                let items = bytes.as_chunks().0.iter().map(|&item| <$type>::from_le_bytes(item));
                values.iter_mut().zip(items).for_each(|(value, item)| *value = $to_real(item));
            })
        };
    }
    Some(match code {
        "b1" | "u1" => little_endian!(u8, f64::from),
        "i1" => little_endian!(i8, f64::from),
        "u2" => little_endian!(u16, f64::from),
        "i2" => little_endian!(i16, f64::from),
        "u4" => little_endian!(u32, f64::from),
        "i4" => little_endian!(i32, f64::from),
        "u8" => little_endian!(u64, |item| item as f64),
        "i8" => little_endian!(i64, |item| item as f64),
        "f2" => little_endian!(half::f16, f64::from),
        "f4" => little_endian!(f32, f64::from),
        "f8" => little_endian!(f64, f64::from),
        _ => return None,
    })
}

/// Writes an array as `.npy`.
pub(crate) fn write(path: &Path, array: &impl ndarray_npy::WriteNpyExt) -> Result<()> {
    crate::write_atomic(path, |out| array.write_npy(out).map_err(std::io::Error::other))
}

/// Writes named arrays as `.npz`.
pub(crate) fn write_archive(
    path: &Path,
    arrays: &[(&str, ndarray::ArrayViewD<'_, f64>)],
) -> Result<()> {
    let mut archive = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for (name, array) in arrays {
        let options = zip::write::SimpleFileOptions::default().large_file(array.len() > 1 << 28);
        archive.start_file(format!("{name}.npy"), options).in_file(path)?;
        ndarray_npy::WriteNpyExt::write_npy(&array.as_standard_layout(), &mut archive)
            .in_file(path)?;
    }
    crate::write_bytes(path, archive.finish().in_file(path)?.into_inner())
}
