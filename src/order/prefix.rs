//! Reading text eight bytes at a time.

/// One in each byte of a word.
pub(super) const ONES: u64 = u64::MAX / 0xFF;

/// The top bit of each byte of a word.
pub(super) const TOPS: u64 = ONES * 0x80;

/// The eight bytes from `at` on, the first lowest, with zeros for those past the end of `text`.
#[inline(always)]
pub(super) fn word_at(text: &[u8], at: usize) -> u64 {
    debug_assert!(at <= text.len());
    // Near the end, read the last whole word and shift off what is before `at`. It takes no branch.
    let from = at.min(text.len().saturating_sub(8));
    let half = |bytes: &[u8; 4]| u64::from(u32::from_le_bytes(*bytes));
    let word = match (text[from..].first_chunk(), text.first_chunk(), text.last_chunk()) {
        (Some(&whole), ..) => u64::from_le_bytes(whole),
        (_, Some(first), Some(last)) => half(first) | half(last) << (8 * (text.len() - 4)),
        _ => text.iter().rfold(0, |word, &byte| word << 8 | u64::from(byte)),
    };
    word.unbounded_shr(8 * (at - from) as u32)
}

/// How many bytes `a` and `b` share at their start.
#[inline]
pub(crate) fn common_prefix(a: &[u8], b: &[u8]) -> usize {
    let len = a.len().min(b.len());
    let (a, b) = (&a[..len], &b[..len]);
    let same_bytes = |x: &[u8; 8], y: &[u8; 8]| {
        (u64::from_le_bytes(*x) ^ u64::from_le_bytes(*y)).trailing_zeros() as usize / 8
    };
    for (word, (x, y)) in a.as_chunks().0.iter().zip(b.as_chunks().0).enumerate() {
        if x != y {
            return 8 * word + same_bytes(x, y);
        }
    }
    match (a.last_chunk(), b.last_chunk()) {
        (Some(x), Some(y)) => len - 8 + same_bytes(x, y),
        _ => a.iter().zip(b).take_while(|(x, y)| x == y).count(),
    }
}
