//! Sums and averages.

/// Partial sums side by side, which the compiler keeps in several vectors, so that none waits for another.
const LANES: usize = 32;

pub(crate) fn dot(first: &[f32], second: &[f32]) -> f32 {
    let ((first, first_rest), (second, second_rest)) = (first.as_chunks::<LANES>(), second.as_chunks::<LANES>());
    let mut sums = [0.0; LANES];
    for (first, second) in first.iter().zip(second) {
        for lane in 0..LANES {
            sums[lane] += first[lane] * second[lane];
        }
    }
    sums.iter().sum::<f32>() + first_rest.iter().zip(second_rest).map(|(a, b)| a * b).sum::<f32>()
}

pub(crate) fn sum(values: &[f32]) -> f32 {
    const ONES: [f32; 256] = [1.0; 256];
    values.chunks(ONES.len()).map(|chunk| dot(chunk, &ONES[..chunk.len()])).sum()
}

/// 0 for no values.
pub(crate) fn mean(values: &[f32]) -> f32 {
    sum(values) / values.len().max(1) as f32
}

pub(crate) fn max(values: impl IntoIterator<Item = f32>) -> f32 {
    values.into_iter().fold(f32::NEG_INFINITY, f32::max)
}

pub(crate) fn min(values: impl IntoIterator<Item = f32>) -> f32 {
    values.into_iter().fold(f32::INFINITY, f32::min)
}

/// The value that `share` of the others lie below; 0 for no values.
pub(crate) fn quantile(values: &[f32], share: f32) -> f32 {
    let Some(last) = values.len().checked_sub(1) else { return 0.0 };
    *values.to_vec().select_nth_unstable_by((last as f32 * share).round() as usize, f32::total_cmp).1
}

/// The place of the first largest value; 0 for no values.
pub(crate) fn place_of_max(values: &[f32]) -> usize {
    (0..values.len()).rev().max_by(|&a, &b| values[a].total_cmp(&values[b])).unwrap_or(0)
}
