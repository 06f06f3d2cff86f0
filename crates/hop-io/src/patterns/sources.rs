//! From paths to labelled rows of numbers, and checking that the rows fit together.

use std::path::{Path, PathBuf};

use hop_core::{MAX_NEURONS, check};
use rayon::prelude::*;

use super::{Form, Options, Size};
use crate::error::InFile;
use crate::paths::{extension, stem};
use crate::table::{Contents, Table};
use crate::text::{quote, read_text};
use crate::{Error, MemoryLimit, Result, npy};

const SYSTEM_FILES: [&str; 3] = ["thumbs.db", "desktop.ini", "__macosx"];

/// What a pattern takes besides its values, with its label and its place, in bytes.
const ROW_BYTES: u64 = 600;

/// One pattern or cue, and where it came from.
pub(super) struct Item<T> {
    pub(super) label: String,
    pub(super) path: PathBuf,
    pub(super) size: Option<Size>,
    pub(super) length: usize,
    pub(super) data: T,
}

impl<T> Item<T> {
    pub(super) fn image(path: &Path, size: Size, data: T) -> Self {
        Self { label: stem(path), path: path.into(), size: Some(size), length: size.area(), data }
    }

    pub(super) fn with<U>(self, convert: impl FnOnce(T) -> U) -> Item<U> {
        Item {
            label: self.label,
            path: self.path,
            size: self.size,
            length: self.length,
            data: convert(self.data),
        }
    }

    fn describe(&self) -> String {
        describe(self.size, self.length)
    }

    fn fits(&self, size: Option<Size>, length: usize) -> bool {
        self.length == length && self.size.zip(size).is_none_or(|(own, wanted)| own == wanted)
    }
}

fn describe(size: Option<Size>, length: usize) -> String {
    size.map_or(format!("{length} values"), |size| format!("{size} pixels"))
}

/// Whether the extension is one of an image.
pub fn is_image(path: &Path) -> bool {
    image::ImageFormat::from_path(path).is_ok()
        || matches!(extension(path).as_str(), "pnm" | "heic")
}

/// The files that these paths stand for: a folder gives its own, in natural order, without hidden ones.
pub fn files(paths: &[PathBuf]) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for path in paths {
        if !path.is_dir() {
            files.push(path.clone());
            continue;
        }
        let mut inside = Vec::new();
        for entry in path.read_dir().in_file(path)? {
            let entry = entry.in_file(path)?.path();
            let name = entry.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
            if !(name.starts_with('.')
                || SYSTEM_FILES.contains(&name.as_str())
                || extension(&entry) == "hop"
                || entry.is_dir())
            {
                inside.push((name, entry));
            }
        }
        if inside.is_empty() {
            return Err(Error::new(path, "the folder has no files; subfolders are not searched"));
        }
        inside.sort_by(|a, b| alphanumeric_sort::compare_str(&a.0, &b.0).then(a.1.cmp(&b.1)));
        files.extend(inside.into_iter().map(|(_, path)| path));
    }
    Ok(files)
}

/// Reads every file in parallel, and keeps their order, for errors too.
pub(super) fn read_all<T: Send>(
    paths: &[PathBuf],
    read: impl Fn(&Path) -> Result<Vec<T>> + Sync,
) -> Result<Vec<T>> {
    let results: Vec<_> = files(paths)?.par_iter().map(|path| read(path)).collect();
    let items: Vec<T> =
        results.into_iter().collect::<Result<Vec<_>>>()?.into_iter().flatten().collect();
    if items.is_empty() {
        return Err(Error::new(
            paths.first().map_or(Path::new(""), PathBuf::as_path),
            "there are no patterns",
        ));
    }
    Ok(items)
}

/// Where a row is: its line in a table, or its number in an array.
#[derive(Clone, Copy)]
pub(super) enum Place {
    Line(usize),
    Row(usize),
}

impl Place {
    pub(super) fn error(
        self,
        path: &Path,
        column: usize,
        value: impl std::fmt::Display,
        cause: &str,
    ) -> Error {
        match self {
            Self::Line(line) => {
                Error::at(path, line, format!("{value} in column {} {cause}", column + 1))
            }
            Self::Row(row) => {
                Error::new(path, format!("{value} at row {row}, column {} {cause}", column + 1))
            }
        }
    }
}

/// Converts each row of a table or array. A grid that holds just `wanted` values is one row.
pub(super) fn read_rows<T>(
    path: &Path,
    wanted: Option<usize>,
    limit: MemoryLimit,
    mut convert: impl FnMut(&[f64], Place) -> Result<T>,
) -> Result<Vec<Item<T>>> {
    let row_length = |rows: usize, columns: usize| {
        if Some(rows * columns) == wanted { rows * columns } else { columns }
    };
    let mut items = Vec::new();
    let mut push = |label, size, values: &[f64], place| {
        items.push(Item {
            label,
            path: path.into(),
            size,
            length: values.len(),
            data: convert(values, place)?,
        });
        Ok(())
    };
    let numbered = |name: &str, row: usize, rows: usize| {
        if rows == 1 { name.to_owned() } else { format!("{name}:{row}") }
    };
    let check_size =
        |rows: usize, length: usize| {
            check::at_most("neurons", length, MAX_NEURONS)
                .and(limit.allow(
                    &format!("reading {rows} patterns"),
                    ROW_BYTES.saturating_mul(rows as u64),
                ))
                .in_file(path)
        };
    if npy::is_array(path) {
        npy::for_each_array(path, limit, |array| {
            let (length, size) = match *array.shape.as_slice() {
                [length] => (length, None),
                [rows, columns] => (row_length(rows, columns), None),
                [_, height, width] | [_, height, width, 1] => {
                    (height * width, Some(Size { width: width as u32, height: height as u32 }))
                }
                _ => {
                    return Err(Error::new(
                        path,
                        format!(
                            "shape {:?} is neither rows of values nor a stack of grey images",
                            array.shape
                        ),
                    ));
                }
            };
            let (name, rows, mut row) =
                (array.name.clone(), array.shape.iter().product::<usize>() / length, 0);
            check_size(rows, length)?;
            array.for_each_row(length, |values| {
                row += 1;
                push(numbered(&name, row, rows), size, values, Place::Row(row))
            })
        })?;
    } else {
        let text = read_text(path, limit)?;
        let table = Table::parse(path, &text, Contents::Patterns)?;
        let (values, labels) = (table.values()?, table.labels());
        let length = if labels.is_some() {
            values.ncols()
        } else {
            row_length(values.nrows(), values.ncols())
        };
        let rows = values.len() / length;
        check_size(rows, length)?;
        let mut labels = labels.into_iter().flatten();
        for ((row, values), line) in
            (1..).zip(values.as_slice().unwrap_or_default().chunks(length)).zip(table.lines())
        {
            let label = labels.next().unwrap_or_else(|| numbered(&stem(path), row, rows));
            push(label, None, values, Place::Line(line))?;
        }
    }
    Ok(items)
}

/// The form that patterns share, or an error that names the one that differs.
pub(super) fn common_form<T>(items: &[Item<T>], options: &Options) -> Result<Form> {
    let first = items.iter().find(|item| item.size.is_some()).unwrap_or(&items[0]);
    if let Some(size) = options.size {
        return match items.iter().find(|item| !item.fits(Some(size), size.area())) {
            Some(item) => Err(Error::new(
                &item.path,
                format!("{} cannot be an image of --size {size}", item.describe()),
            )),
            None => Ok(Form::Image { size, resize: true }),
        };
    }
    if let Some(item) = items.iter().find(|item| !item.fits(first.size, first.length)) {
        let advice = if item.size.is_some() { "; give --size WxH to scale them all" } else { "" };
        let [this, that] = if item.path == first.path {
            [item, first].map(|item| quote(&item.label))
        } else {
            ["it".into(), first.path.display().to_string()]
        };
        let message =
            format!("{this} has {}, but {that} has {}{advice}", item.describe(), first.describe());
        return Err(Error::new(&item.path, message));
    }
    Ok(first.size.map_or(Form::Vector, |size| Form::Image { size, resize: false }))
}

/// Requires the items to fit a model.
pub(super) fn check_fit<T>(items: &[Item<T>], form: Form, neurons: usize) -> Result<()> {
    match items.iter().find(|item| !item.fits(form.size(), neurons)) {
        Some(item) => {
            let advice = if item.size.is_some() && form.size().is_some() {
                "; a model stored with --size scales other sizes"
            } else {
                ""
            };
            let message = format!(
                "it has {}, but the model takes {}{advice}",
                item.describe(),
                describe(form.size(), neurons)
            );
            Err(Error::new(&item.path, message))
        }
        None => Ok(()),
    }
}
