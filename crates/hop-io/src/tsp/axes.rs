//! Finding the columns of coordinates by their headings.

use std::path::Path;

use hop_opt::tsp::Metric;

use crate::error::{Error, Result};
use crate::headings::words;

pub(super) const LATITUDE: [&str; 2] = ["lat", "latitude"];
const LONGITUDE: [&str; 4] = ["lon", "long", "lng", "longitude"];

/// Words that may stand beside an axis in its heading, as in `x_coord` or `Z (km)`.
const BESIDE_AN_AXIS: [&str; 9] =
    ["coord", "coordinate", "pos", "position", "m", "km", "mm", "cm", "ft"];

/// The columns of a table that hold coordinates.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Axes {
    /// The places of the latitude and the longitude, or of x, y and any z.
    pub columns: Vec<usize>,
    /// How far apart such points are.
    pub metric: Metric,
}

impl Axes {
    /// The axes that the headings of each column name, if they name any. Errors call the table by `name`.
    ///
    /// ```
    /// let headings = [vec!["Longitude"], vec!["kg"], vec!["Latitude"]];
    /// let axes = hop_io::tsp::Axes::named_by("stops".as_ref(), &headings)?;
    /// assert_eq!(axes.map(|axes| axes.columns), Some(vec![2, 0]));
    /// # Ok::<(), hop_io::Error>(())
    /// ```
    ///
    /// # Errors
    /// If two columns could be the same axis.
    pub fn named_by(name: &Path, headings: &[Vec<&str>]) -> Result<Option<Self>> {
        let find = |names: &[&str]| headed(name, headings, names);
        if let (Some(latitude), Some(longitude)) = (find(&LATITUDE)?, find(&LONGITUDE)?) {
            let columns = vec![latitude, longitude];
            return Ok(Some(Self { columns, metric: Metric::GreatCircle }));
        }
        let (Some(x), Some(y)) = (find(&["x"])?, find(&["y"])?) else { return Ok(None) };
        let z = find(&["z"])?.filter(|&column| headings[column].iter().copied().any(is_height));
        let columns = [x, y].into_iter().chain(z).collect();
        Ok(Some(Self { columns, metric: Metric::Euclidean }))
    }
}

/// The column whose heading is one of these names, or else has one as a word and the fewest others.
fn headed(path: &Path, headings: &[Vec<&str>], names: &[&str]) -> Result<Option<usize>> {
    let other_words = |column: usize| {
        let all = headings[column].iter().copied().map(words);
        let naming = all.filter(|words| words.iter().any(|word| names.contains(&word.as_str())));
        naming.map(|words| words.len() - 1).min()
    };
    let Some(fewest) = (0..headings.len()).filter_map(other_words).min() else { return Ok(None) };
    let best: Vec<usize> =
        (0..headings.len()).filter(|&column| other_words(column) == Some(fewest)).collect();
    if let [first, second, ..] = best[..] {
        let columns = format!("columns {} and {}", first + 1, second + 1);
        return Err(Error::new(path, format!("{columns} could both be {}; rename one", names[0])));
    }
    Ok(Some(best[0]))
}

/// Points need no third axis, so a heading such as `z_score` does not give them one.
fn is_height(heading: &str) -> bool {
    words(heading).iter().all(|word| word == "z" || BESIDE_AN_AXIS.contains(&word.as_str()))
}
