//! The rows that moves can keep by construction, found from the rows themselves.

use super::counting::CountingRows;

/// Neurons of which a fixed number are high. With one, it is a winner-take-all (Potts) neuron.
#[derive(Debug)]
pub(in crate::constrained) struct Group {
    pub(in crate::constrained) members: Vec<usize>,
    pub(in crate::constrained) winners: usize,
    /// Whether two members share some other counting row, so that their inhibitions do not just add.
    pub(in crate::constrained) is_entangled: bool,
}

/// A square of neurons with one high in each row and in each column.
#[derive(Debug)]
pub(in crate::constrained) struct Permutation {
    pub(in crate::constrained) size: usize,
    /// The neurons, by rows.
    pub(in crate::constrained) grid: Vec<usize>,
    /// Whether its neurons are in any other counting row.
    pub(in crate::constrained) is_entangled: bool,
}

/// The rows that the moves of a run keep. Any other row may break.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(in crate::constrained) enum Held {
    Nothing,
    /// Of a permutation, this keeps only the lines that run one way.
    Groups,
    /// Permutations, and the groups outside them.
    Permutations,
}

/// No neuron is in two groups or permutations.
#[derive(Debug)]
pub(in crate::constrained) struct Structure {
    pub(in crate::constrained) groups: Vec<Group>,
    pub(in crate::constrained) permutations: Vec<Permutation>,
    /// For each neuron, whether it is in one of them.
    pub(in crate::constrained) is_grouped: Vec<bool>,
    /// For each counting row, whether one of them keeps it.
    pub(super) is_held: Vec<bool>,
}

impl Structure {
    pub(super) fn find(rows: &CountingRows, held: Held) -> Self {
        let mut structure = Self {
            groups: Vec::new(),
            permutations: Vec::new(),
            is_grouped: vec![false; rows.columns.len()],
            is_held: vec![false; rows.limits.len()],
        };
        if held == Held::Nothing {
            return structure;
        }
        let winners: Vec<Option<usize>> =
            (0..rows.limits.len()).map(|row| winners_of(rows, row)).collect();
        if held == Held::Permutations {
            structure.find_permutations(rows, &winners);
        }
        structure.find_groups(rows, &winners);
        structure
    }

    pub(in crate::constrained) fn is_empty(&self) -> bool {
        self.groups.is_empty() && self.permutations.is_empty()
    }

    /// Whether the moves keep every counting row.
    pub(in crate::constrained) fn holds_all(&self) -> bool {
        self.is_held.iter().all(|&is_held| is_held)
    }

    fn find_permutations(&mut self, rows: &CountingRows, winners: &[Option<usize>]) {
        let is_one_hot = |row: &usize| winners[*row] == Some(1);
        // The one-hot rows of each neuron that is in exactly two.
        let crossings: Vec<Option<[usize; 2]>> = (0..rows.columns.len())
            .map(|neuron| {
                let mut own =
                    rows.columns.get(neuron).iter().map(|row| row.index()).filter(is_one_hot);
                let pair = [own.next()?, own.next()?];
                own.next().is_none().then_some(pair)
            })
            .collect();
        let mut was_tried = vec![false; winners.len()];
        for row in (0..winners.len()).filter(is_one_hot) {
            if was_tried[row] {
                continue;
            }
            let Some(columns) = crossing_rows(rows, &crossings, row) else { continue };
            let Some(lines) = crossing_rows(rows, &crossings, columns[0].row) else { continue };
            let all_rows = || lines.iter().chain(&columns).map(|crossing| crossing.row);
            if all_rows().any(|row| was_tried[row]) {
                continue;
            }
            all_rows().for_each(|row| was_tried[row] = true);
            let Some(grid) = grid_of(rows, &crossings, &lines, &columns) else { continue };
            all_rows().for_each(|row| self.is_held[row] = true);
            grid.iter().for_each(|&neuron| self.is_grouped[neuron] = true);
            let is_entangled = grid.iter().any(|&neuron| rows.columns.get(neuron).len() > 2);
            self.permutations.push(Permutation { size: lines.len(), grid, is_entangled });
        }
    }

    /// Takes one-hot rows first, and then other counts, in the order of the problem.
    fn find_groups(&mut self, rows: &CountingRows, winners: &[Option<usize>]) {
        let mut candidates: Vec<usize> =
            (0..winners.len()).filter(|&row| winners[row].is_some()).collect();
        candidates.sort_by_key(|&row| winners[row] != Some(1));
        // For each row, the last group that had a member in it.
        let mut last_group = vec![usize::MAX; winners.len()];
        for row in candidates {
            let members: Vec<usize> =
                rows.members.get(row).iter().map(|member| member.index()).collect();
            if members.iter().any(|&neuron| self.is_grouped[neuron]) {
                continue;
            }
            let mut is_entangled = false;
            for &neuron in &members {
                self.is_grouped[neuron] = true;
                for other in rows.columns.get(neuron).iter().filter(|other| other.index() != row) {
                    is_entangled |= last_group[other.index()] == row;
                    last_group[other.index()] = row;
                }
            }
            self.is_held[row] = true;
            let winners = winners[row].expect("only such rows are candidates");
            self.groups.push(Group { members, winners, is_entangled });
        }
    }
}

/// How many of its neurons a row wants high, if it is of that kind and leaves a choice.
fn winners_of(rows: &CountingRows, row: usize) -> Option<usize> {
    let limits = rows.limits[row];
    let members = rows.members.get(row);
    let is_plain = members.iter().all(|member| !member.is_negated());
    let leaves_choice = (1..members.len() as i32).contains(&limits.least);
    (is_plain && limits.least == limits.most && leaves_choice).then_some(limits.least as usize)
}

/// Where a one-hot row meets another.
struct Crossing {
    row: usize,
    neuron: usize,
}

/// The other one-hot row of each neuron in a row, in order, if each has exactly one and all differ.
fn crossing_rows(
    rows: &CountingRows,
    crossings: &[Option<[usize; 2]>],
    row: usize,
) -> Option<Vec<Crossing>> {
    let mut found = Vec::new();
    for neuron in rows.members.get(row).iter().map(|member| member.index()) {
        let [first, second] = crossings[neuron]?;
        found.push(Crossing { row: if first == row { second } else { first }, neuron });
    }
    found.sort_by_key(|crossing| crossing.row);
    found.is_sorted_by(|a, b| a.row < b.row).then_some(found)
}

/// The neurons by lines, if every line crosses exactly these columns, and they nothing else.
fn grid_of(
    rows: &CountingRows,
    crossings: &[Option<[usize; 2]>],
    lines: &[Crossing],
    columns: &[Crossing],
) -> Option<Vec<usize>> {
    let size = lines.len();
    if columns.len() != size
        || columns.iter().any(|column| rows.members.get(column.row).len() != size)
    {
        return None;
    }
    let mut grid = Vec::new();
    for line in lines {
        let cells = crossing_rows(rows, crossings, line.row)?;
        if !cells.iter().map(|cell| cell.row).eq(columns.iter().map(|column| column.row)) {
            return None;
        }
        grid.extend(cells.iter().map(|cell| cell.neuron));
    }
    Some(grid)
}
