//! `-k` specifications: which part of a line is a key, and how it is compared.

use std::str::FromStr;

use crate::order::number::split_digits;
use crate::order::{ORDERS, Row, is_blank, skip_blanks, split_while};

/// The letters of a key, or the flags that a key with no letters inherits.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Modifiers {
    /// The order, if a letter or one of sort's flags names it.
    pub kind: Option<&'static Row>,
    pub blanks_at_start: bool,
    pub blanks_at_end: bool,
    pub ignore_case: bool,
    pub reverse: bool,
}

/// A key: `F[.C][LETTERS][,F[.C][LETTERS]]`. The default is the whole line.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct KeySpec {
    /// The fields to skip, and then the bytes to skip.
    start: (usize, usize),
    /// The fields to skip, and then the bytes to take, where zero takes the whole field.
    end: Option<(usize, usize)>,
    pub modifiers: Modifiers,
}

#[derive(Debug, PartialEq, thiserror::Error)]
pub(crate) enum KeyError {
    #[error("expected a number {0}, as in 2,2n or 1.3,1.5")]
    NoNumber(&'static str),
    #[error("{0} count from 1")]
    Zero(&'static str),
    #[error("the key letter {0:?} is not supported; b, f, r, {letters} are", letters = order_letters())]
    Letter(char),
    #[error("a key takes only one of the letters {}", order_letters())]
    TwoKinds,
}

fn order_letters() -> String {
    let flags = ORDERS.iter().filter_map(|row| row.sort.as_ref());
    flags.map(|flag| flag.letter.to_string()).collect::<Vec<_>>().join(", ")
}

impl FromStr for KeySpec {
    type Err = KeyError;

    fn from_str(spec: &str) -> Result<Self, KeyError> {
        let mut modifiers = Modifiers::default();
        let (start, end) =
            spec.split_once(',').map_or((spec, None), |(start, end)| (start, Some(end)));

        let (fields, byte, letters) = parse_position(start, "at the start")?;
        let bytes = byte.unwrap_or(1).checked_sub(1).ok_or(KeyError::Zero("characters"))?;
        modifiers.blanks_at_start = modifiers.add(letters)?;

        let end = match end {
            None => None,
            Some(end) => {
                let (fields, byte, letters) = parse_position(end, "after the comma")?;
                modifiers.blanks_at_end = modifiers.add(letters)?;
                Some((fields, byte.unwrap_or(0)))
            }
        };
        Ok(Self { start: (fields, bytes), end, modifiers })
    }
}

/// Reads `F[.C]`, and returns the fields to skip, `C` and the letters.
fn parse_position<'a>(
    text: &'a str,
    place: &'static str,
) -> Result<(usize, Option<usize>, &'a str), KeyError> {
    let (field, rest) = parse_count(text, place)?;
    let fields = field.checked_sub(1).ok_or(KeyError::Zero("fields"))?;
    let Some(rest) = rest.strip_prefix('.') else { return Ok((fields, None, rest)) };
    let (byte, letters) = parse_count(rest, "after the dot")?;
    Ok((fields, Some(byte), letters))
}

fn parse_count<'a>(text: &'a str, place: &'static str) -> Result<(usize, &'a str), KeyError> {
    match text.split_at(split_digits(text.as_bytes()).0.len()) {
        ("", _) => Err(KeyError::NoNumber(place)),
        // A count too large to hold is past the end of every line, and so is the largest one.
        (digits, rest) => Ok((digits.parse().unwrap_or(usize::MAX), rest)),
    }
}

impl Modifiers {
    /// Takes the letters of one position, and tells whether `b`, which belongs to it, was there.
    fn add(&mut self, letters: &str) -> Result<bool, KeyError> {
        for letter in letters.chars() {
            match letter {
                'b' => {}
                'f' => self.ignore_case = true,
                'r' => self.reverse = true,
                _ => self.set_kind(Row::with_letter(letter).ok_or(KeyError::Letter(letter))?)?,
            }
        }
        Ok(letters.contains('b'))
    }

    fn set_kind(&mut self, kind: &'static Row) -> Result<(), KeyError> {
        match self.kind.replace(kind) {
            Some(other) if other != kind => Err(KeyError::TwoKinds),
            _ => Ok(()),
        }
    }
}

impl KeySpec {
    /// A key with any letter of its own inherits nothing.
    pub fn inheriting(mut self, flags: Modifiers) -> Self {
        if self.modifiers == Modifiers::default() {
            self.modifiers = flags;
        }
        self
    }

    pub fn is_whole_line(&self) -> bool {
        self.start == (0, 0) && self.end.is_none() && !self.modifiers.blanks_at_start
    }

    /// The key's part of `line`. With no separator, a field is some blanks and then other bytes.
    #[inline]
    pub fn extract<'a>(&self, line: &'a [u8], separator: Option<u8>) -> &'a [u8] {
        let offset = |rest: &[u8], blanks: bool, bytes: usize| {
            let rest = if blanks { skip_blanks(rest) } else { rest };
            line.len() - rest.len().saturating_sub(bytes)
        };
        let (start_fields, start_bytes) = self.start;
        let from_start = skip_fields(line, start_fields, separator);
        let start = offset(from_start, self.modifiers.blanks_at_start, start_bytes);
        let Some((end_fields, end_bytes)) = self.end else { return &line[start..] };

        let from_end = match end_fields.checked_sub(start_fields) {
            Some(further) => skip_fields(from_start, further, separator),
            None => skip_fields(line, end_fields, separator),
        };
        let end = match end_bytes {
            0 => line.len() - after_field(from_end, separator).len(),
            _ => offset(from_end, self.modifiers.blanks_at_end, end_bytes),
        };
        &line[start..end.max(start)]
    }
}

/// What follows the first field, from its separator on.
#[inline]
fn after_field(text: &[u8], separator: Option<u8>) -> &[u8] {
    match separator {
        Some(separator) => split_while(text, |&byte| byte != separator).1,
        None => split_while(skip_blanks(text), |byte| !is_blank(byte)).1,
    }
}

#[inline]
fn skip_fields(mut text: &[u8], count: usize, separator: Option<u8>) -> &[u8] {
    for _ in 0..count {
        text = after_field(text, separator);
        if text.is_empty() {
            break;
        }
        text = &text[usize::from(separator.is_some())..];
    }
    text
}
