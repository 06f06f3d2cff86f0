//! Matching the named columns of a table to those that patterns were stored from.

use std::collections::{HashMap, HashSet};

use crate::error::{Error, Result};

/// Whether some headings can tell columns apart. Numbers only count them, from 0 or from 1.
pub fn are_column_names(headings: &[String]) -> bool {
    let distinct: HashSet<&String> = headings.iter().filter(|name| !name.is_empty()).collect();
    let numbers: Option<Vec<u64>> = headings.iter().map(|name| name.parse().ok()).collect();
    distinct.len() == headings.len() && !numbers.is_some_and(|numbers| numbers.is_sorted())
}

/// For each stored column, the place of the given one with its name. There is nothing to do if the
/// names are in order already, or are other names. Case counts only where it tells names apart.
///
/// ```
/// let names = |text: &str| text.split(' ').map(String::from).collect::<Vec<_>>();
/// assert_eq!(hop_memory::column_places(&names("a b c"), &names("C A B"))?, Some(vec![1, 2, 0]));
/// assert_eq!(hop_memory::column_places(&names("a b c"), &names("x y z"))?, None);
/// # Ok::<(), hop_memory::Error>(())
/// ```
///
/// # Errors
/// [`Error::NoColumn`] if the names are in another order, and one is missing.
pub fn column_places(stored: &[String], given: &[String]) -> Result<Option<Vec<usize>>> {
    let in_lower_case: HashSet<String> = given.iter().map(|name| name.to_lowercase()).collect();
    let case_matters = in_lower_case.len() < given.len();
    let key = |name: &String| if case_matters { name.clone() } else { name.to_lowercase() };
    let mut unused: HashMap<String, usize> = given.iter().map(key).zip(0..).collect();
    let places: Vec<Option<usize>> = stored.iter().map(|name| unused.remove(&key(name))).collect();
    if places.iter().flatten().is_sorted() || stored.len() != given.len() {
        return Ok(None);
    }
    match places.iter().position(Option::is_none) {
        Some(missing) => Err(Error::NoColumn(stored[missing].clone())),
        None => Ok(places.into_iter().collect()),
    }
}
