//! Searching a text sixteen bytes at a time for a class of bytes, which `memchr` cannot do.

use std::ops::RangeInclusive;

use wide::u8x16;

use super::prefix::word_at;

/// The place of the first byte from `start` on that is in one of `ranges`. None may hold zero.
#[inline(always)]
pub(super) fn find_in_ranges<const N: usize>(
    text: &[u8],
    mut start: usize,
    ranges: [RangeInclusive<u8>; N],
) -> Option<usize> {
    let first_match = |bytes: [u8; 16]| {
        let is_inside = |range: &RangeInclusive<u8>| {
            let above = u8x16::from_array(bytes) - u8x16::splat(*range.start());
            above.min(u8x16::splat(range.end() - range.start())).simd_eq(above)
        };
        let found = ranges.iter().fold(u8x16::ZERO, |any, range| any | is_inside(range));
        Some(found.to_bitmask()).filter(|&bits| bits != 0).map(|it| it.trailing_zeros() as usize)
    };
    while let Some(&bytes) = text[start..].first_chunk() {
        match first_match(bytes) {
            Some(place) => return Some(start + place),
            None => start += bytes.len(),
        }
    }
    let rest = [start, text.len().min(start + 8)].map(|at| word_at(text, at).to_le_bytes());
    Some(start + first_match(bytemuck::cast(rest))?)
}

#[inline(always)]
pub(super) fn find_digit(text: &[u8], start: usize) -> Option<usize> {
    find_in_ranges(text, start, [b'0'..=b'9'])
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::seeded(2000))]

        #[test]
        fn it_finds_what_a_plain_search_does(text in "([a/:@\\[\0]{0,20}[09AZé]?){0,3}", start in 0..40_usize) {
            let (text, start) = (text.as_bytes(), start.min(text.len()));
            let find = |test: fn(u8) -> bool| (start..text.len()).find(|&at| test(text[at]));
            prop_assert_eq!(find_digit(text, start), find(|byte| byte.is_ascii_digit()));
            let found = find_in_ranges(text, start, [b'A'..=b'Z', 0x80..=0xFF]);
            prop_assert_eq!(found, find(|byte| byte.is_ascii_uppercase() || !byte.is_ascii()));
        }
    }
}
