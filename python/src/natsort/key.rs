//! natsort's key, a tuple of texts and numbers in turn, as bytes that compare as the tuple does.
//!
//! | first byte | meaning |
//! |---|---|
//! | 0 | the end of a part of a path |
//! | 1 to 9 | an integer in that many bytes less one, or for 1 a float in eight |
//! | 10 | a larger integer: its length in two bytes, and its digits |
//! | 11 and up | a byte of text, plus 11 |
//!
//! UTF-8 has the order of its code points, and no byte above 244. The empty texts that natsort
//! puts before numbers need no code, since every number is below every byte of text.

use pyo3::prelude::*;

use super::{Stop, path};
use crate::memory;

const END_OF_PART: u8 = 0;
const NUMBER: u8 = 1;
const LONG_INTEGER: u8 = 10;
const TEXT: u8 = 11;

/// Python may be set to refuse a longer integer, which natsort then takes for text.
const MAX_DIGITS: usize = 640;
/// In simplified text, this stands on both sides of the value of a character such as `½`.
const VALUE_MARK: u8 = 0;

/// Appends text as Python normalises it, with ASCII digits and marked values.
pub trait Simplify: FnMut(&[u8], &mut Vec<u8>) -> Result<(), Stop> {}

impl<F: FnMut(&[u8], &mut Vec<u8>) -> Result<(), Stop>> Simplify for F {}

/// The flags that this encoder knows. Only floats are ever signed.
#[derive(Clone, Copy, FromPyObject)]
pub struct Style {
    floats: bool,
    signed: bool,
    exponents: bool,
    ignore_case: bool,
    paths: bool,
    /// Whether `pathlib` takes the dot of `name.` for a suffix, as it does from Python 3.14.
    bare_suffixes: bool,
}

impl Style {
    #[inline]
    pub fn encode(
        self,
        name: &[u8],
        key: &mut Vec<u8>,
        mut simplify: impl Simplify,
    ) -> Result<(), Stop> {
        let mut encode_part = |part: &[u8], key: &mut Vec<u8>| {
            if part.iter().fold(true, |plain, byte| plain & (1..128).contains(byte)) {
                return self.encode_simple(part, key);
            } else if part.contains(&VALUE_MARK) {
                return Err(Stop::Unusual);
            }
            let mut simple = Vec::new();
            simplify(part, &mut simple)?;
            self.encode_simple(&simple, key)
        };
        if !self.paths {
            return encode_part(name, key);
        }
        path::split(name, self.bare_suffixes, |part| {
            encode_part(part, key)?;
            Ok(memory::push(key, END_OF_PART)?)
        })
    }

    fn encode_simple(self, mut text: &[u8], key: &mut Vec<u8>) -> Result<(), Stop> {
        // A float of one digit grows the most.
        key.try_reserve(9 * text.len() + 9).map_err(memory::exhausted)?;
        while !text.is_empty() {
            let (words, number, rest) = self.next_number(text);
            match self.floats.then(|| named_float(words)).flatten() {
                Some(value) => encode_float(value, key),
                None if self.ignore_case => {
                    key.extend(words.iter().map(|byte| byte.to_ascii_lowercase() + TEXT));
                }
                None => key.extend(words.iter().map(|byte| byte + TEXT)),
            }
            match number {
                [] => {}
                _ if self.floats => encode_float(parse(number).ok_or(Stop::Unusual)?, key),
                _ => encode_integer(number, key)?,
            }
            text = rest;
        }
        Ok(())
    }

    /// Splits `text` around its first number, which is empty if there is none.
    #[inline]
    fn next_number(self, text: &[u8]) -> (&[u8], &[u8], &[u8]) {
        let is = |at: usize, bytes: &[u8]| text.get(at).is_some_and(|byte| bytes.contains(byte));
        let skip_digits = |at| at + text[at..].iter().take_while(|b| b.is_ascii_digit()).count();
        let found = text.iter().position(|&byte| byte.is_ascii_digit() || byte == VALUE_MARK);
        let Some(mut start) = found else { return (text, &[], &[]) };
        if text[start] == VALUE_MARK {
            let (value, rest) = text[start + 1..]
                .split_at(text[start + 1..].iter().take_while(|&&byte| byte != VALUE_MARK).count());
            return (&text[..start], value, &rest[1..]);
        }

        let mut end = skip_digits(start);
        if self.floats {
            if start > 0 && is(start - 1, b".") {
                start -= 1;
            } else if is(end, b".") {
                end = skip_digits(end + 1);
            }
            if self.signed && start > 0 && is(start - 1, b"+-") {
                start -= 1;
            }
            if self.exponents && is(end, b"eE") {
                let digits = end + 1 + usize::from(is(end + 1, b"+-"));
                end = Some(skip_digits(digits)).filter(|&after| after > digits).unwrap_or(end);
            }
        }
        (&text[..start], &text[start..end], &text[end..])
    }
}

fn parse(text: &[u8]) -> Option<f64> {
    str::from_utf8(text).ok()?.trim().parse().ok()
}

/// The value of text such as `inf` or ` -NaN`, which Python's `float` reads.
fn named_float(text: &[u8]) -> Option<f64> {
    let named = text.len() >= 3 && text.iter().any(|byte| byte.eq_ignore_ascii_case(&b'n'));
    let value = named.then(|| parse(text))??;
    Some(if value.is_nan() { f64::NEG_INFINITY } else { value })
}

fn encode_float(value: f64, key: &mut Vec<u8>) {
    // The sum turns -0 into 0.
    let bits = (value + 0.0).to_bits();
    key.push(NUMBER);
    key.extend((if value < 0.0 { !bits } else { bits | 1 << 63 }).to_be_bytes());
}

#[inline]
fn encode_integer(digits: &[u8], key: &mut Vec<u8>) -> Result<(), Stop> {
    if digits.len() > MAX_DIGITS {
        return Err(Stop::Unusual);
    }
    let digits = &digits[digits.iter().take_while(|&&digit| digit == b'0').count()..];
    if digits.len() <= u64::MAX.ilog10() as usize {
        let value = digits.iter().fold(0, |value, digit| value * 10 + u64::from(digit - b'0'));
        let unused = value.leading_zeros() / 8;
        key.push(NUMBER + 8 - unused as u8);
        // A copy of fixed length is far quicker than one of any length.
        key.extend(value.unbounded_shl(8 * unused).to_be_bytes());
        key.truncate(key.len() - unused as usize);
    } else {
        key.push(LONG_INTEGER);
        key.extend((digits.len() as u16).to_be_bytes());
        key.extend_from_slice(digits);
    }
    Ok(())
}
