//! Sets of small numbers, held as the bits of a word.

/// The places of the bits that are set, lowest first.
#[inline]
pub(crate) fn set_bits(mut mask: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let first = std::num::NonZero::new(mask)?.trailing_zeros();
        mask &= mask - 1;
        Some(first as usize)
    })
}
