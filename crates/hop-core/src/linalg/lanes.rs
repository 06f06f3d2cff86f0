//! Applying a linear map to a batch of vectors, eight at a time.

use crate::kernels::{Octet, Real};

/// The fewest vectors that are quicker in eight lanes than one by one.
const FEWEST_IN_LANES: usize = 3;

/// A square linear map, written once for one vector and for several side by side.
pub(crate) trait LinearMap {
    /// Replaces a vector by its image.
    fn transform<T: Real>(&self, vector: &mut [T]);

    /// Writes the image of one vector.
    fn map_one(&self, vector: &[f64], image: &mut [f64]) {
        image.copy_from_slice(vector);
        self.transform(image);
    }

    /// Writes the image of each vector, exactly as [`LinearMap::map_one`] would.
    fn map_each(&self, vectors: &[&[f64]], images: &mut [&mut [f64]]) {
        for (vectors, images) in vectors.chunks(8).zip(images.chunks_mut(8)) {
            if vectors.len() < FEWEST_IN_LANES {
                for (vector, image) in vectors.iter().zip(images) {
                    self.map_one(vector, image);
                }
            } else {
                let mut lanes = interleave(vectors);
                self.transform(&mut lanes);
                separate(&lanes, images);
            }
        }
    }
}

/// The last vector fills any lanes that are left.
fn interleave(vectors: &[&[f64]]) -> Vec<Octet> {
    let length = vectors[0].len();
    let vectors: [&[f64]; 8] =
        std::array::from_fn(|lane| &vectors[lane.min(vectors.len() - 1)][..length]);
    (0..length).map(|entry| Octet(std::array::from_fn(|lane| vectors[lane][entry]))).collect()
}

fn separate(lanes: &[Octet], vectors: &mut [&mut [f64]]) {
    // A chunk stays in the first-level cache while each lane is taken from it.
    for (index, chunk) in lanes.chunks(64).enumerate() {
        for (lane, vector) in (0..8).zip(vectors.iter_mut()) {
            for (entry, octet) in vector[64 * index..].iter_mut().zip(chunk) {
                *entry = octet.0[lane];
            }
        }
    }
}
