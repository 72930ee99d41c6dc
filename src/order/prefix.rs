//! The bytes that two texts, or two keys, share.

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
