//! Plain byte order, as a key that other keys can follow.

use super::END;

/// Stands before a byte that would be taken for `END`, or for this one.
const ESCAPE: u8 = 1;

pub(crate) fn encode(text: &[u8], key: &mut Vec<u8>) {
    // `min` is vectorised, where a search that can stop early is not.
    if text.iter().copied().min().is_none_or(|least| least > ESCAPE) {
        key.extend_from_slice(text);
    } else {
        for &byte in text {
            if byte <= ESCAPE {
                key.push(ESCAPE);
            }
            key.push(byte);
        }
    }
    key.push(END);
}
