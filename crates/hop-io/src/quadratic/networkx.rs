//! The Python in NetworkX's edge lists.

use std::borrow::Cow;

use rayon::prelude::*;

use crate::text::is_comment;

/// NetworkX stamps its adjacency lists with the time, and its edge lists with nothing.
pub(super) fn is_adjacency_list(text: &str) -> bool {
    text.starts_with('#') && text.lines().nth(1).is_some_and(|line| line.starts_with("# GMT "))
}

/// Rewrites `(0, 1) b {'weight': np.int64(2)}` as `"(0, 1)" b 2`, on the same line.
///
/// As in NetworkX, an edge with no `weight` among its attributes has 1.
pub(super) fn as_table(text: &str) -> Cow<'_, str> {
    if !text.contains(['{', '(']) {
        return Cow::Borrowed(text);
    }
    Cow::Owned(text.par_lines().map(|line| as_row(line) + "\n").collect())
}

fn as_row(line: &str) -> String {
    if is_comment(line) || line.starts_with('"') {
        return line.to_owned();
    }
    let (nodes, weight) = match line.split_once('{') {
        Some((nodes, attributes)) if attributes.trim_end().ends_with('}') => {
            (nodes, weight_in(attributes))
        }
        _ => (line, ""),
    };
    if nodes.starts_with('(') && !nodes.contains('"') {
        return nodes.replace('(', "\"(").replace(')', ")\"") + weight;
    }
    format!("{nodes}{weight}")
}

fn weight_in(attributes: &str) -> &str {
    let after_key = ["'weight':", "\"weight\":"].iter().find_map(|key| attributes.split_once(key));
    let Some((_, rest)) = after_key else { return "1" };
    let value = rest.split([',', '}']).next().unwrap_or(rest).trim();
    // NumPy shows a number as `np.float64(2.5)`.
    let value = value.split_once('(').map_or(value, |(_, inner)| inner.trim_end_matches(')'));
    value.trim_matches(['\'', '"'])
}
