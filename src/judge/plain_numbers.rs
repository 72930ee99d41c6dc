//! The bulk of a large input, numbers with one space between them, read eight digits at a time.

use crate::order::number::leading_digits;

/// More could overflow.
const MAX_DIGITS: usize = 19;
const WINDOW: usize = 24;

/// Appends numbers that each have a space before and after, until there are `limit` values, and
/// returns the bytes that it used. Anything else is left for the careful reader.
pub(super) fn parse(text: &[u8], limit: usize, values: &mut Vec<u64>) -> usize {
    let mut used = 0;
    while values.len() < limit
        && let [b' ', rest @ ..] = &text[used..]
        && let Some(window) = rest.first_chunk::<WINDOW>()
    {
        let (mut value, mut len) = (0, 0);
        for &word in window.as_chunks().0 {
            let word = u64::from_le_bytes(word);
            // A branch here lets the processor guess where the next number starts.
            match leading_digits(word) {
                8 => (value, len) = (append(value, word, 8), len + 8),
                fewer => {
                    (value, len) = (append(value, word, fewer), len + fewer);
                    break;
                }
            }
        }
        if !(1..=MAX_DIGITS).contains(&len) || window[len] != b' ' {
            break;
        }
        values.push(value);
        used += 1 + len;
    }
    used
}

/// `value` with the first `len` digits of `word` after it. It wraps if there are too many.
#[inline]
fn append(value: u64, word: u64, len: usize) -> u64 {
    const POWERS: [u64; 9] =
        [1, 10, 100, 1_000, 10_000, 100_000, 1_000_000, 10_000_000, 100_000_000];
    let singles = (word & 0x0F0F_0F0F_0F0F_0F0F).unbounded_shl(64 - 8 * len as u32);
    let pairs = (singles.wrapping_mul(10 << 8 | 1) >> 8) & 0x00FF_00FF_00FF_00FF;
    let fours = (pairs.wrapping_mul(100 << 16 | 1) >> 16) & 0x0000_FFFF_0000_FFFF;
    value.wrapping_mul(POWERS[len]).wrapping_add(fours.wrapping_mul(10_000 << 32 | 1) >> 32)
}
