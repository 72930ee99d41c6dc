//! Finding every line end. `memchr` starts afresh after each, which costs more than a short line.

use wide::u8x16;

pub(super) const BLOCK: usize = u64::BITS as usize;

/// The places in `text` that `mask` finds, a block at a time.
#[inline]
pub(super) fn find_all(
    text: &[u8],
    mut mask: impl FnMut(&[u8]) -> u64,
) -> impl Iterator<Item = usize> {
    let mut blocks = text.chunks(BLOCK);
    let (mut searched, mut found) = (0, 0);
    std::iter::from_fn(move || {
        while found == 0 {
            found = mask(blocks.next()?);
            searched += BLOCK;
        }
        let place = searched - BLOCK + found.trailing_zeros() as usize;
        found &= found - 1;
        Some(place)
    })
}

/// One bit for each byte that is `terminator`, the first byte lowest.
#[inline]
pub(super) fn mask(terminator: u8, block: &[u8]) -> u64 {
    let Some(whole) = block.first_chunk::<BLOCK>() else {
        return block.iter().rfold(0, |later, &byte| later << 1 | u64::from(byte == terminator));
    };
    whole.as_chunks().0.iter().rfold(0, |later, &bytes| {
        later << 16
            | u64::from(u8x16::from_array(bytes).simd_eq(u8x16::splat(terminator)).to_bitmask())
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(crate::seeded(500))]

        #[test]
        fn every_end_is_found(text in "(\n|\0|é|a{1,150}){0,60}", terminator in "[\n\0]") {
            let expected = text.match_indices(&terminator).map(|(place, _)| place);
            let found = find_all(text.as_bytes(), |block| mask(terminator.as_bytes()[0], block));
            prop_assert!(found.eq(expected));
        }
    }
}
