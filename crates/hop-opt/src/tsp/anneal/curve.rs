//! An order in which near cities are near: a Hilbert curve, stretched to fit their box.

/// The fewest cities that are worth a task of their own.
const PARALLEL_CITIES: usize = 4096;

/// A box this much longer along the way than across it is halved without a turn.
const SLENDER: f64 = 1.5;

/// Cities that are still together after this many cuts count as one point.
const DEEPEST: u32 = 150;

type City = ([f64; 3], usize);

/// A way through a box: it enters at a corner, and leaves at the next corner along an axis.
#[derive(Clone, Copy)]
struct Way {
    corner: [f64; 3],
    /// From that corner to the opposite one.
    span: [f64; 3],
    along: usize,
    depth: u32,
}

impl Way {
    fn widest(self, except: Option<usize>) -> usize {
        let axes = (0..3).filter(|&axis| Some(axis) != except);
        axes.max_by(|&a, &b| self.span[a].abs().total_cmp(&self.span[b].abs())).unwrap_or(0)
    }

    /// The same box, entered from the other end of an axis.
    fn mirrored(mut self, axis: usize) -> Self {
        self.corner[axis] += self.span[axis];
        self.span[axis] *= -1.0;
        self
    }

    /// Puts the cities of the half with the corner first. Returns their number, and both halves.
    fn halve(mut self, cities: &mut [City], axis: usize) -> (usize, Self, Self) {
        self.span[axis] /= 2.0;
        self.depth += 1;
        let mut far = self;
        far.corner[axis] += self.span[axis];
        let mut near = 0;
        for place in 0..cities.len() {
            let is_near = (cities[place].0[axis] < far.corner[axis]) == (self.span[axis] > 0.0);
            cities.swap(near, place);
            near += usize::from(is_near);
        }
        (near, self, far)
    }
}

/// The cities in their order along the curve.
pub(super) fn order(places: &[[f64; 3]]) -> Vec<usize> {
    let bound = |axis: usize, pick: fn(f64, f64) -> f64| {
        places.iter().map(|place| place[axis]).reduce(pick).unwrap_or(0.0)
    };
    let corner = std::array::from_fn(|axis| bound(axis, f64::min));
    let span = std::array::from_fn(|axis| bound(axis, f64::max) - corner[axis]);
    let whole = Way { corner, span, along: 0, depth: 0 };
    // Out through one half and back through the other, so that the ends meet.
    let along = whole.widest(None);
    let (mut cities, across) =
        (places.iter().copied().zip(0..).collect::<Vec<City>>(), whole.widest(Some(along)));
    let (count, near, far) = Way { along, ..whole }.halve(&mut cities, across);
    let (out, back) = cities.split_at_mut(count);
    arrange_both((out, near.mirrored(across)), (back, far.mirrored(along)));
    cities.into_iter().map(|(_, city)| city).collect()
}

fn arrange(cities: &mut [City], way: Way) {
    if cities.len() < 2 || way.depth > DEEPEST {
        return;
    }
    let (along, across) = (way.along, way.widest(Some(way.along)));
    if way.span[along].abs() > SLENDER * way.span[across].abs() {
        let (count, near, far) = way.halve(cities, along);
        let (first, second) = cities.split_at_mut(count);
        return arrange_both((first, near), (second, far));
    }
    // Across the near half, along the far one, and back.
    let (near_count, near, far) = way.halve(cities, across);
    let (out_count, out, back) =
        Way { along: across, ..near }.halve(&mut cities[..near_count], along);
    let (outward, rest) = cities.split_at_mut(out_count);
    rest.rotate_left(near_count - out_count);
    let (middle, homeward) = rest.split_at_mut(rest.len() + out_count - near_count);
    arrange_both((outward, out), (homeward, back.mirrored(along).mirrored(across)));
    arrange(middle, far);
}

fn arrange_both((a, first): (&mut [City], Way), (b, second): (&mut [City], Way)) {
    if a.len() + b.len() >= PARALLEL_CITIES {
        rayon::join(|| arrange(a, first), || arrange(b, second));
    } else {
        arrange(a, first);
        arrange(b, second);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tsp::instance::squared_distance;

    #[test]
    fn every_step_on_a_grid_goes_to_a_neighbour() {
        let places: Vec<_> =
            (0..256).map(|cell| [f64::from(cell % 16), f64::from(cell / 16), 0.0]).collect();
        let order = order(&places);
        let step =
            |stop: usize| squared_distance(places[order[stop]], places[order[(stop + 1) % 256]]);
        assert!((0..256).all(|stop| step(stop) == 1.0));
    }
}
