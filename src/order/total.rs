//! An order with its ties broken, in either direction.

use std::cmp::Ordering;

use super::natural::Natural;
use super::table::Order;
use super::{LAST, bytes, compare_keys, complement, natural, spelling};

impl Order {
    /// Appends a key in which the raw bytes break ties. Nothing may be appended after it.
    #[inline]
    pub(crate) fn encode_with_text(&self, text: &[u8], key: &mut Vec<u8>) {
        if !matches!(self, Self::Bytes) {
            self.encode(text, key);
        }
        key.extend_from_slice(text);
    }

    /// Appends the stored key of docs/keys.md, which sorts as that of [`Self::encode_with_text`] does.
    #[inline]
    pub(crate) fn encode_total(&self, text: &[u8], key: &mut Vec<u8>) {
        let ties_differ_in_spelling_alone = match self {
            Self::Natural(natural) => {
                *natural
                    == Natural::new()
                        .case_sensitive(natural.case_sensitive)
                        .dirs_first(natural.dirs_first)
            }
            order => *order == Self::Version,
        };
        if ties_differ_in_spelling_alone {
            self.encode(text, key);
            spelling::encode(text, key);
        } else {
            self.encode_with_text(text, key);
        }
    }

    /// Appends a key of the reverse order, ties included.
    #[inline]
    pub(crate) fn encode_reversed(&self, text: &[u8], key: &mut Vec<u8>) {
        self.directed(true, key, |key| {
            if !matches!(self, Self::Bytes) {
                self.encode(text, key);
            }
            bytes::encode(text, key);
        });
    }

    /// Runs `encode`, which starts with a key of this order, and turns round what it appends if
    /// `reverse` is set. Text that the order puts last because it cannot read it stays last.
    #[inline]
    pub(crate) fn directed(
        &self,
        reverse: bool,
        key: &mut Vec<u8>,
        encode: impl FnOnce(&mut Vec<u8>),
    ) {
        let start = key.len();
        encode(key);
        if reverse {
            let stays = self.row().keeps_last && key.get(start) == Some(&LAST);
            complement(&mut key[start + usize::from(stays)..]);
        }
    }

    /// Readies `text` for a comparison that ignores the case of ASCII letters.
    #[inline]
    pub(crate) fn fold_case(&self, text: &mut [u8]) {
        (self.row().fold_case)(text);
    }

    /// Compares two texts as their total keys do.
    #[inline]
    pub(crate) fn compare(&self, a: &[u8], b: &[u8]) -> Ordering {
        match self {
            Self::Natural(switches) if switches.is_default() => natural::compare(a, b),
            Self::Bytes => a.cmp(b),
            _ => compare_keys(a, b, |text, key| self.encode(text, key)).then_with(|| a.cmp(b)),
        }
    }

    /// Compares two texts as the keys of [`Self::encode_reversed`] do.
    #[inline]
    pub(crate) fn compare_reversed(&self, a: &[u8], b: &[u8]) -> Ordering {
        if self.row().keeps_last {
            compare_keys(a, b, |text, key| self.encode_reversed(text, key))
        } else {
            self.compare(b, a)
        }
    }
}
