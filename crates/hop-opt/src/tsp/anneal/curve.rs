//! An order in which near cities are near: a Hilbert curve, stretched to fit their box.

use std::array;

use crate::tsp::metric::Point;

/// The fewest cities that are worth a parallel task of their own.
const PARALLEL_CITIES: usize = 4096;

/// A box this many times longer than wide is halved without a turn. It is just above √2, past which
/// the halves are nearer to squares than the whole.
const SLENDER: f64 = 1.5;

/// Cities that are still together after this many halvings count as one point. It is about the
/// bits of an `f64` on each of three axes.
const MOST_HALVINGS: u32 = 150;

struct City {
    position: Point,
    number: usize,
}

/// A box that the curve enters at one corner, and leaves at the next corner along an axis.
#[derive(Clone, Copy)]
struct Cell {
    entry: Point,
    /// From the entry to the opposite corner.
    span: Point,
    /// The axis from the entry to the exit.
    along: usize,
    halvings: u32,
}

struct Halves {
    /// The half with the entry.
    near: Cell,
    far: Cell,
    cities_in_near: usize,
}

impl Cell {
    fn around(positions: &[Point]) -> Self {
        let on_axis = |axis: usize| positions.iter().map(move |position| position[axis]);
        let entry: Point = array::from_fn(|axis| on_axis(axis).fold(f64::MAX, f64::min));
        let span = array::from_fn(|axis| on_axis(axis).fold(f64::MIN, f64::max) - entry[axis]);
        let cell = Self { entry, span, along: 0, halvings: 0 };
        Self { along: cell.widest(0..3), ..cell }
    }

    fn widest(self, axes: impl Iterator<Item = usize>) -> usize {
        axes.max_by(|&a, &b| self.span[a].abs().total_cmp(&self.span[b].abs()))
            .expect("there is an axis to choose")
    }

    /// The wider of the two axes that the curve does not run along.
    fn across(self) -> usize {
        self.widest((0..3).filter(|&axis| axis != self.along))
    }

    /// The same box, entered from the other end of an axis.
    fn mirrored(mut self, axis: usize) -> Self {
        self.entry[axis] += self.span[axis];
        self.span[axis] *= -1.0;
        self
    }

    /// Halves the box on an axis, and puts the cities of the near half first.
    fn halve(self, cities: &mut [City], axis: usize) -> Halves {
        let mut near = self;
        near.span[axis] /= 2.0;
        near.halvings += 1;
        let mut far = near;
        far.entry[axis] += near.span[axis];

        let near_is_lower = near.span[axis] > 0.0;
        let mut cities_in_near = 0;
        for place in 0..cities.len() {
            let is_lower = cities[place].position[axis] < far.entry[axis];
            // Swapping every city avoids a branch that could not be predicted.
            cities.swap(cities_in_near, place);
            cities_in_near += usize::from(is_lower == near_is_lower);
        }
        Halves { near, far, cities_in_near }
    }
}

/// The cities in their order along the curve.
pub(super) fn order(positions: &[Point]) -> Vec<usize> {
    let numbered = positions.iter().enumerate();
    let mut cities: Vec<_> =
        numbered.map(|(number, &position)| City { position, number }).collect();
    // The curve goes out through one half and back through the other, so that its ends meet.
    let whole = Cell::around(positions);
    let halves = whole.halve(&mut cities, whole.across());
    let (outward, homeward) = cities.split_at_mut(halves.cities_in_near);
    let outward_cell = halves.near.mirrored(whole.across());
    let homeward_cell = halves.far.mirrored(whole.along);
    arrange_both(outward, outward_cell, homeward, homeward_cell);
    cities.into_iter().map(|city| city.number).collect()
}

/// Puts the cities of a box in the order of the curve.
fn arrange(cities: &mut [City], cell: Cell) {
    if cities.len() < 2 || cell.halvings > MOST_HALVINGS {
        return;
    }
    let along = cell.along;
    let across = cell.across();
    if cell.span[along].abs() > SLENDER * cell.span[across].abs() {
        let halves = cell.halve(cities, along);
        let (first, second) = cities.split_at_mut(halves.cities_in_near);
        arrange_both(first, halves.near, second, halves.far);
        return;
    }

    // The curve makes a U: out across one quarter, along the far half, and home across the other quarter.
    let halves = cell.halve(cities, across);
    let near_half = Cell { along: across, ..halves.near };
    let quarters = near_half.halve(&mut cities[..halves.cities_in_near], along);
    let homeward_count = halves.cities_in_near - quarters.cities_in_near;

    let (outward, rest) = cities.split_at_mut(quarters.cities_in_near);
    rest.rotate_left(homeward_count);
    let (middle, homeward) = rest.split_at_mut(rest.len() - homeward_count);
    let homeward_cell = quarters.far.mirrored(along).mirrored(across);
    arrange_both(outward, quarters.near, homeward, homeward_cell);
    arrange(middle, halves.far);
}

fn arrange_both(first: &mut [City], first_cell: Cell, second: &mut [City], second_cell: Cell) {
    if first.len() + second.len() >= PARALLEL_CITIES {
        rayon::join(|| arrange(first, first_cell), || arrange(second, second_cell));
    } else {
        arrange(first, first_cell);
        arrange(second, second_cell);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tsp::metric::squared_distance;

    #[test]
    fn every_step_on_a_grid_goes_to_a_neighbour() {
        let grid: Vec<Point> =
            (0..256).map(|cell| [f64::from(cell % 16), f64::from(cell / 16), 0.0]).collect();
        let order = order(&grid);
        for stop in 0..256 {
            let next = (stop + 1) % 256;
            assert_eq!(squared_distance(grid[order[stop]], grid[order[next]]), 1.0, "stop {stop}");
        }
    }
}
