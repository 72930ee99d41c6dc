//! The key of a decimal number of any size, shared by the orders numeric, size and number.
//!
//! A number other than zero is ±0.*ddd* × 10^*e*, where neither the first digit nor the last is 0.
//! Its key is *e*, and then the digits, two to a byte. Each is stored as one more than itself, so
//! that a half byte of zero can end them. A negative number's key is complemented.
//!
//! ```text
//! 1205.70 = 0.12057 × 10^4     C4   23 16 80
//!                              e    12 05 7, end
//! ```

use super::number::{encode_integer, leading_digits};
use super::{complement, directed, split_while};

const ZERO: u8 = 0x80;
/// Stands before an *e* below `-NEAR`.
const TINY: u8 = 0x81;
/// An *e* up to `NEAR` either way is added to this.
const MIDDLE: u8 = 0xC0;
const HUGE: u8 = 0xFE;
const NEAR: i64 = 60;

/// A power of ten as it is written, which may have any number of digits.
#[derive(Clone, Copy, Default)]
pub(super) struct Exponent<'a> {
    pub negative: bool,
    pub digits: &'a [u8],
}

impl Exponent<'_> {
    /// No text is so long that moving its point could bring an exponent of this size near zero.
    const LIMIT: i64 = 1 << 56;

    /// The value, up to [`Self::LIMIT`] either way.
    pub fn saturated(self) -> i64 {
        let append =
            |value: i64, digit: &u8| (10 * value + i64::from(digit - b'0')).min(Self::LIMIT);
        self.digits.iter().fold(0, append) * if self.negative { -1 } else { 1 }
    }
}

/// A number of few digits, which is encoded in one word, with no branch on its length.
#[derive(Clone, Copy, Default)]
pub(super) struct Short {
    /// A digit in each half byte.
    digits: u64,
    count: usize,
}

impl Short {
    /// The sixteenth half byte ends the digits.
    const CAPACITY: usize = 15;

    /// The digits of both parts, if there is room and they hold nothing else.
    #[inline]
    pub fn of(parts: [&[u8]; 2]) -> Option<Self> {
        let mut short = Self::default();
        parts.iter().all(|part| short.read(part, 0) == Some(part.len())).then_some(short)
    }

    /// Takes the digits of `text` from `at` on, and returns where they end, if there is room.
    #[inline(always)]
    pub fn read(&mut self, text: &[u8], mut at: usize) -> Option<usize> {
        loop {
            let word = word_at(text, at);
            let len = leading_digits(word);
            self.digits = self.digits << (4 * len) | u64::from(pack(word)) >> (32 - 4 * len);
            (self.count, at) = (self.count + len, at + len);
            if self.count > Self::CAPACITY {
                return None;
            }
            if len < 8 {
                return Some(at);
            }
        }
    }

    /// Appends the key of the number whose last `places` digits are its fraction.
    #[inline(always)]
    pub fn encode(self, negative: bool, places: usize, key: &mut Vec<u8>) {
        if self.digits == 0 {
            return key.push(ZERO);
        }
        let zeros = self.digits.leading_zeros() / 4;
        let digits = self.digits << (4 * zeros);
        let count = 16 - digits.trailing_zeros() as usize / 4;
        let raised = digits + (0x1111_1111_1111_1111 << (64 - 4 * count));
        let flip = if negative { u64::MAX } else { 0 };
        let mut bytes = [(MIDDLE + 16 - zeros as u8 - places as u8) ^ flip as u8; 9];
        bytes[1..].copy_from_slice(&(raised ^ flip).to_be_bytes());
        let end = key.len() + 2 + count / 2;
        key.extend_from_slice(&bytes);
        key.truncate(end);
    }
}

/// Eight bytes from `at` on, the first one lowest, with zeros for those past the end.
#[inline(always)]
fn word_at(text: &[u8], at: usize) -> u64 {
    let from = at.min(text.len().saturating_sub(8));
    let half = |bytes: &[u8; 4]| u64::from(u32::from_le_bytes(*bytes));
    let word = match (text[from..].first_chunk(), text.first_chunk(), text.last_chunk()) {
        (Some(&whole), ..) => u64::from_le_bytes(whole),
        (_, Some(first), Some(last)) => half(first) | half(last) << (8 * (text.len() - 4)),
        _ => text.iter().rfold(0, |word, &byte| word << 8 | u64::from(byte)),
    };
    word.unbounded_shr(8 * (at - from) as u32)
}

/// The low halves of eight bytes, with that of the lowest byte on top.
#[inline(always)]
fn pack(word: u64) -> u32 {
    let halves = word.swap_bytes() & 0x0F0F_0F0F_0F0F_0F0F;
    let bytes = (halves | halves >> 4) & 0x00FF_00FF_00FF_00FF;
    let pairs = (bytes | bytes >> 8) & 0x0000_FFFF_0000_FFFF;
    (pairs | pairs >> 16) as u32
}

/// Appends the key of any number. `spell` appends its digits to the key, which is their only
/// buffer, and returns the power of ten that multiplies them, besides `exponent`.
pub(super) fn encode(
    negative: bool,
    exponent: Exponent,
    key: &mut Vec<u8>,
    spell: impl FnOnce(&mut Vec<u8>) -> i64,
) {
    let start = key.len();
    let power = spell(key);
    let Some(last) = key[start..].iter().rposition(|&digit| digit != b'0') else {
        key.truncate(start);
        return key.push(ZERO);
    };
    let first = start + split_while(&key[start..], |&digit| digit == b'0').0.len();
    let shift = power + (key.len() - first) as i64;
    key.truncate(start + last + 1);
    pack_in_place(start, first, key);

    let packed_end = key.len();
    encode_exponent(exponent, shift, key);
    let exponent_len = key.len() - packed_end;
    key[start..].rotate_right(exponent_len);
    if negative {
        complement(&mut key[start..]);
    }
}

/// Replaces `key[start..]` by the packed form of the digits `key[first..]`.
fn pack_in_place(start: usize, first: usize, key: &mut Vec<u8>) {
    let count = key.len() - first;
    // The byte before `0` is raised to the half byte that ends the digits.
    key.extend_from_slice(&[b'0' - 1; 8]);
    for step in 0..=count / 8 {
        let raised = word_at(key, first + 8 * step) + 0x0101_0101_0101_0101;
        key[start + 4 * step..][..4].copy_from_slice(&pack(raised).to_be_bytes());
    }
    key.truncate(start + count / 2 + 1);
}

/// Appends the code of `exponent` plus `shift`.
fn encode_exponent(exponent: Exponent, shift: i64, key: &mut Vec<u8>) {
    let mut encode_far = |negative, digits: &mut [u8], addend| {
        add(digits, addend);
        key.push(if negative { TINY } else { HUGE });
        directed(negative, key, |key| encode_integer(0, digits, key));
    };
    let written = exponent.saturated();
    match written + shift {
        _ if written.abs() == Exponent::LIMIT => {
            let mut digits = [b"0", exponent.digits].concat();
            encode_far(exponent.negative, &mut digits, written.signum() * shift);
        }
        near if near.abs() <= NEAR => key.push(MIDDLE.wrapping_add_signed(near as i8)),
        far => encode_far(far < 0, &mut [b'0'; 19], far.abs()),
    }
}

/// Adds to decimal digits, which must have room for the sum.
fn add(digits: &mut [u8], mut carry: i64) {
    for digit in digits.iter_mut().rev() {
        carry += i64::from(*digit - b'0');
        *digit = b'0' + carry.rem_euclid(10) as u8;
        carry = carry.div_euclid(10);
    }
}
