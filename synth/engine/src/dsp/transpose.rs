//! From vectors that run along time to vectors that run across signals, and back.

use super::prelude::*;

/// The lanes in the widest vector of any instruction set.
pub const WIDEST: usize = 16;

/// A cell of one signal for a group of lanes, a vector for each frame.
pub type Columns<V> = [V; CELL];

/// Swaps rows and columns of the first `LEN` vectors.
#[inline(always)]
pub fn transpose<S: Simd, V: Float<S>>(vectors: [V; WIDEST]) -> [V; WIDEST] {
    let mut vectors = shuffle(shuffle(vectors));
    if V::LEN > 4 {
        vectors = shuffle(vectors);
    }
    if V::LEN > 8 {
        vectors = shuffle(vectors);
    }
    vectors
}

#[inline(always)]
fn shuffle<S: Simd, V: Float<S>>(vectors: [V; WIDEST]) -> [V; WIDEST] {
    let (mut shuffled, half) = (vectors, V::LEN / 2);
    for pair in 0..half {
        (shuffled[2 * pair], shuffled[2 * pair + 1]) = vectors[pair].interleave(vectors[pair + half]);
    }
    shuffled
}

/// Turns a row of frames for each lane into a vector for each frame.
#[inline(always)]
pub fn gather<'a, S: Simd, V: Float<S>>(
    simd: S,
    span: Span,
    columns: &mut Columns<V>,
    row: impl Fn(usize) -> &'a Frames,
) {
    for at in span.chunks_of(V::LEN) {
        let mut vectors = [V::splat(simd, 0.0); WIDEST];
        for (lane, vector) in vectors[..V::LEN].iter_mut().enumerate() {
            *vector = V::read(simd, &row(lane).0, at);
        }
        columns[at..at + V::LEN].copy_from_slice(&transpose(vectors)[..V::LEN]);
    }
}

/// The reverse of [`gather`]. `row` is given a lane, a position and that lane's frames from there.
#[inline(always)]
pub fn scatter<S: Simd, V: Float<S>>(span: Span, columns: &Columns<V>, mut row: impl FnMut(usize, usize, V)) {
    for at in span.chunks_of(V::LEN) {
        let mut vectors = [columns[at]; WIDEST];
        vectors[..V::LEN].copy_from_slice(&columns[at..at + V::LEN]);
        for (lane, &vector) in transpose(vectors)[..V::LEN].iter().enumerate() {
            row(lane, at, vector);
        }
    }
}
