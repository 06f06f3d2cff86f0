//! NumPy's `.npy` and `.npz` files, read a row at a time so that large ones stay out of memory.

use std::io::{self, Cursor, Read};
use std::path::Path;

use hop_core::pages;
use ndarray::{ArrayD, ArrayViewD, ShapeBuilder};
use ndarray_npy::WriteNpyExt;
use ndarray_npy::npy::header::Header;
use zip::ZipArchive;

use crate::atomic::{write_atomic, write_bytes};
use crate::error::{Error, InFile, Result};
use crate::input::{Bytes, Input, Kind};
use crate::paths::stem;
use crate::reader::Reader;

/// The length of a real header in bytes, with room to spare.
const LONGEST_HEADER: u64 = 1 << 16;

/// The values that are decoded at a time when a whole array is read.
const CHUNK: usize = 1 << 12;

/// The bytes that a value takes as a real, with the two copies that its users make.
const VALUE_BYTES: u64 = 24;

/// An archive entry of this many values may pass 4 GB, which needs the larger zip headers.
const LARGE_ENTRY: usize = 1 << 28;

/// The array of a `.npy` file, or the arrays of a `.npz` file.
pub(crate) struct Arrays<'a> {
    pub(crate) path: &'a Path,
    pub(crate) reader: &'a Reader,
    source: Source,
}

enum Source {
    One { bytes: Box<dyn Bytes>, size: u64 },
    Archive(ZipArchive<Box<dyn Bytes>>),
}

/// An array whose header has been read and checked against the size of its file.
pub(crate) struct Array<'a> {
    pub(crate) name: String,
    pub(crate) shape: Vec<usize>,
    path: &'a Path,
    reader: &'a Reader,
    bytes: &'a mut dyn Read,
    is_fortran: bool,
    is_big_endian: bool,
    element: Element,
}

/// How the values of an array are stored.
#[derive(Clone, Copy)]
struct Element {
    size: usize,
    decode: fn(&[u8], &mut [f64]),
}

impl<'a> Arrays<'a> {
    pub(crate) fn open(input: Input<'a>) -> Result<Self> {
        let Input { path, reader, kind, size, bytes } = input;
        if kind != Kind::Archive {
            return Ok(Self { path, reader, source: Source::One { bytes, size } });
        }
        let archive = ZipArchive::new(bytes).in_file(path)?;
        if !archive.file_names().all(|name| name.ends_with(".npy")) {
            let message =
                "it is a workbook or a zip file, and no .npz; save it as CSV or unpack it";
            return Err(Error::new(path, message));
        }
        Ok(Self { path, reader, source: Source::Archive(archive) })
    }

    pub(crate) fn contains(&self, name: &str) -> bool {
        match &self.source {
            Source::One { .. } => false,
            Source::Archive(archive) => archive.index_for_name(&format!("{name}.npy")).is_some(),
        }
    }

    pub(crate) fn for_each(self, mut visit: impl FnMut(Array<'_>) -> Result<()>) -> Result<()> {
        let Self { path, reader, source } = self;
        let mut archive = match source {
            Source::One { mut bytes, size } => {
                return visit(Array::open(path, stem(path), &mut bytes, size, reader)?);
            }
            Source::Archive(archive) => archive,
        };
        for index in 0..archive.len() {
            let mut entry = archive.by_index(index).in_file(path)?;
            let name = entry.name().trim_end_matches(".npy").to_owned();
            let size = entry.size();
            reader.allow(path, "unpacking it", size)?;
            visit(Array::open(path, name, &mut entry, size, reader)?)?;
            // The archive's checksum is tested only at the end of an entry.
            io::copy(&mut entry.take(1), &mut io::sink()).in_file(path)?;
        }
        Ok(())
    }

    /// Every array with its name, in the order of the file. Values may be NaN or infinite.
    pub(crate) fn read_all(self) -> Result<Vec<(String, ArrayD<f64>)>> {
        let mut arrays = Vec::new();
        let mut held: u64 = 0;
        self.for_each(|array| {
            held += VALUE_BYTES * array.len() as u64;
            array.reader.allow(array.path, "reading its arrays", held)?;
            arrays.push((array.name.clone(), array.read()?));
            Ok(())
        })?;
        Ok(arrays)
    }
}

impl<'a> Array<'a> {
    fn open(
        path: &'a Path,
        name: String,
        bytes: &'a mut dyn Read,
        size: u64,
        reader: &'a Reader,
    ) -> Result<Self> {
        let mut start = bytes.take(LONGEST_HEADER);
        let header = Header::from_reader(&mut start)
            .map_err(|error| Error::new(path, format!("not a NumPy array ({error})")))?;
        let available = size.saturating_sub(LONGEST_HEADER - start.limit());
        let descriptor = header.type_descriptor.as_string().map_or("a record", String::as_str);
        let mut shape = header.shape;
        let mut code = descriptor.trim_start_matches(['<', '>', '|', '=']);
        // SciPy names the layout of a sparse matrix in three letters, which are read as numbers.
        if name == "format" && matches!(code, "S3" | "U3") {
            code = if code == "S3" { "u1" } else { "u4" };
            shape = vec![3];
        }
        let Some(element) = Element::of(code) else {
            let kinds = "only integers, floats and booleans can be read";
            return Err(Error::new(path, format!("array {name} holds {descriptor}; {kinds}")));
        };
        let lengths = shape.iter().map(|&length| length as u64);
        let claimed = lengths.fold(element.size as u64, u64::saturating_mul);
        if claimed > available {
            let need = format!("shape {shape:?} needs {claimed} bytes, but it holds {available}");
            return Err(Error::new(path, format!("the file is cut short: {need}")));
        }
        let is_fortran = header.layout.is_fortran();
        let is_big_endian = descriptor.starts_with('>');
        Ok(Self { name, shape, path, reader, bytes, is_fortran, is_big_endian, element })
    }

    /// The number of values.
    pub(crate) fn len(&self) -> usize {
        if self.shape.contains(&0) { 0 } else { self.shape.iter().product() }
    }

    fn read(mut self) -> Result<ArrayD<f64>> {
        let path = self.path;
        let shape = self.shape.clone();
        // A square matrix in Fortran order is transposed in place, which spares two copies of it.
        let is_transposed =
            self.is_fortran && matches!(shape[..], [rows, columns] if rows == columns);
        self.is_fortran &= !is_transposed;
        let mut values = pages::with_capacity(self.len());
        self.for_each_row(CHUNK, |chunk| {
            values.extend(chunk);
            Ok(())
        })?;
        if is_transposed {
            let size = shape[0];
            for row in 0..size {
                for column in 0..row {
                    values.swap(row * size + column, column * size + row);
                }
            }
        }
        ArrayD::from_shape_vec(shape, values).in_file(path)
    }

    /// Visits the values in C order, `length` at a time. They may be NaN or infinite.
    pub(crate) fn for_each_row(
        mut self,
        length: usize,
        mut visit: impl FnMut(&[f64]) -> Result<()>,
    ) -> Result<()> {
        let total = self.len();
        let size = self.element.size;
        let copies = if self.is_fortran { 2 * total * size } else { 0 };
        self.reader.allow(self.path, "reading it", (copies + 16 * length) as u64)?;
        let mut reordered = if self.is_fortran { Some(self.in_c_order()?) } else { None };
        let source = reordered.as_mut().map_or(self.bytes, |bytes| bytes as &mut dyn Read);
        let mut bytes = vec![0; length * size];
        let mut values = vec![0.0; length];
        for start in (0..total).step_by(length) {
            let count = length.min(total - start);
            let bytes = &mut bytes[..count * size];
            source.read_exact(bytes).in_file(self.path)?;
            if self.is_big_endian {
                bytes.chunks_mut(size).for_each(<[u8]>::reverse);
            }
            (self.element.decode)(bytes, &mut values[..count]);
            visit(&values[..count])?;
        }
        Ok(())
    }

    fn in_c_order(&mut self) -> Result<Cursor<Vec<u8>>> {
        let mut bytes = vec![0; self.len() * self.element.size];
        self.bytes.read_exact(&mut bytes).in_file(self.path)?;
        // A value's bytes are the first axis in Fortran order, and must become the last.
        let shape = [&[self.element.size], self.shape.as_slice()].concat();
        let axes: Vec<usize> = (1..shape.len()).chain([0]).collect();
        let array = ArrayD::from_shape_vec(shape.f(), bytes).in_file(self.path)?;
        let array = array.permuted_axes(axes).as_standard_layout().into_owned();
        Ok(Cursor::new(array.into_raw_vec_and_offset().0))
    }
}

impl Element {
    fn of(code: &str) -> Option<Self> {
        macro_rules! little_endian {
            ($type:ty, $to_real:expr) => {
                Self {
                    size: size_of::<$type>(),
                    decode: |bytes, values| {
                        for (value, &item) in values.iter_mut().zip(bytes.as_chunks().0) {
                            *value = $to_real(<$type>::from_le_bytes(item));
                        }
                    },
                }
            };
        }
        Some(match code {
            // Pillow stores true as 255.
            "b1" => little_endian!(u8, |byte| f64::from(byte != 0)),
            "u1" => little_endian!(u8, f64::from),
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
}

/// Refuses NaN and infinity in a row of an array. Rows count from 0 here.
pub(crate) fn check_finite(path: &Path, row: usize, values: &[f64]) -> Result<()> {
    // A pass with no early exit is several times faster, since it runs in vectors.
    if values.iter().fold(true, |finite, value| finite & value.is_finite()) {
        return Ok(());
    }
    let column = values.iter().take_while(|value| value.is_finite()).count();
    let place = format!("row {}, column {}", row + 1, column + 1);
    Err(Error::new(path, format!("{} at {place} is not a finite number", values[column])))
}

/// Writes an array as `.npy`.
pub(crate) fn write(path: &Path, array: &impl WriteNpyExt) -> Result<()> {
    write_atomic(path, |out| array.write_npy(out).map_err(io::Error::other))
}

/// Writes named arrays as `.npz`.
pub(crate) fn write_archive(path: &Path, arrays: &[(&str, ArrayViewD<'_, f64>)]) -> Result<()> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, array) in arrays {
        let options =
            zip::write::SimpleFileOptions::default().large_file(array.len() > LARGE_ENTRY);
        archive.start_file(format!("{name}.npy"), options).in_file(path)?;
        array.as_standard_layout().write_npy(&mut archive).in_file(path)?;
    }
    write_bytes(path, archive.finish().in_file(path)?.into_inner())
}
