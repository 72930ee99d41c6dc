//! The order of `sort -n` in the C locale. Text that starts with no number counts as zero.

use super::number::Decimal;
use super::skip_blanks;

#[inline(never)]
pub(super) fn encode(text: &[u8], key: &mut Vec<u8>) {
    Decimal::split(skip_blanks(text)).0.encode(0, key);
}
