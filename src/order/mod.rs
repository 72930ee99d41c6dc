//! Line to key. Every order is an encoder whose keys, compared as plain bytes, give that order.
//!
//! No key is a prefix of another key of the same order. So keys can be joined to sort by several
//! fields, and complemented to sort in reverse.

pub(crate) mod ascii;
pub(crate) mod bytes;
pub(crate) mod natural;
pub(crate) mod number;
mod numeric;
pub(crate) mod prefix;
mod semver;
mod size;
mod version;

use std::cmp::Ordering;

pub use natural::{LocaleError, Natural};

/// Ends a key, or a part of one. It is below every other code, so shorter text sorts first.
const END: u8 = 0;

/// A way to order names. Give it to a [`Sorter`](crate::Sorter).
///
/// ```
/// use digitsort::{Order, Sorter};
///
/// let mut tags = ["v1.0.0", "v1.0.0-rc.10", "v1.0.0-rc.2"];
/// Sorter::new(Order::Semver).sort(&mut tags);
/// assert_eq!(tags, ["v1.0.0-rc.2", "v1.0.0-rc.10", "v1.0.0"]);
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Order {
    /// Numbers by value and letters without regard to case or accents: `a2`, `A10`, `b1`.
    Natural(Natural),
    /// The order of `sort -V` in GNU coreutils 9.2 and later: `1.0~rc1`, `1.0`, `1.10`.
    Version,
    /// SemVer 2.0 precedence, after any prefix: `v1.0.0-rc.1`, `v1.0.0`. Names with no
    /// version come first.
    Semver,
    /// By the number that the name starts with, as `sort -n` reads it: `-3`, `0.5`, `12`.
    Numeric,
    /// By the size that the name starts with: `80.2 KiB`, `3.5M`, `1.2 GB`.
    Size,
    /// Byte by byte: `10`, `9`, `B`, `a`.
    Bytes,
}

impl Default for Order {
    fn default() -> Self {
        Natural::new().into()
    }
}

impl From<Natural> for Order {
    fn from(natural: Natural) -> Self {
        Self::Natural(natural)
    }
}

impl Order {
    /// Appends the key of `text`. Different texts, such as `7` and `07`, may get the same key.
    #[inline(always)]
    pub(crate) fn encode(&self, text: &[u8], key: &mut Vec<u8>) {
        match self {
            Self::Natural(natural) => natural.encode(text, key),
            Self::Version => version::encode(text, key),
            Self::Semver => semver::encode(text, key),
            Self::Numeric => numeric::encode(text, key),
            Self::Size => size::encode(text, key),
            Self::Bytes => bytes::encode(text, key),
        }
    }

    /// Appends a key in which the raw bytes break ties. Nothing may be appended after it.
    #[inline]
    pub(crate) fn encode_total(&self, text: &[u8], key: &mut Vec<u8>) {
        if !matches!(self, Self::Bytes) {
            self.encode(text, key);
        }
        key.extend_from_slice(text);
    }

    /// Compares two texts as their total keys do.
    pub(crate) fn compare(&self, a: &[u8], b: &[u8]) -> Ordering {
        let mut keys = Vec::with_capacity(2 * (a.len() + b.len()) + 256);
        self.encode(a, &mut keys);
        let middle = keys.len();
        self.encode(b, &mut keys);
        keys[..middle].cmp(&keys[middle..]).then_with(|| a.cmp(b))
    }
}

/// Runs `encode`, and makes what it appends sort the other way round if `reverse` is set.
#[inline]
pub(crate) fn directed(reverse: bool, key: &mut Vec<u8>, encode: impl FnOnce(&mut Vec<u8>)) {
    let start = key.len();
    encode(key);
    if reverse {
        key[start..].iter_mut().for_each(|byte| *byte = !*byte);
    }
}

/// Splits `text` before the first byte that fails `test`.
#[inline]
pub(crate) fn split_while(text: &[u8], test: impl Fn(&u8) -> bool) -> (&[u8], &[u8]) {
    text.split_at(text.iter().position(|byte| !test(byte)).unwrap_or(text.len()))
}

/// A blank as `sort` knows it. A newline can only be met in NUL-ended lines.
pub(crate) fn is_blank(byte: &u8) -> bool {
    matches!(byte, b' ' | b'\t' | b'\n')
}

pub(crate) fn skip_blanks(text: &[u8]) -> &[u8] {
    split_while(text, is_blank).1
}
