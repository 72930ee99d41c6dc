//! Reading cells as people write them, with one warning for each kind of doubt.

use std::sync::Once;

use super::warning::Warning;
use crate::order::{Number, Order, Reading, split_while};

pub(crate) struct CellReader {
    number: Number,
    decimal_comma: bool,
    warn: fn(Warning),
    other_mark: Once,
    partly_read: Once,
    negative: Once,
    not_utf8: Once,
}

/// As R, pandas, databases and spreadsheets write it. `Na` and `Nan` are words.
#[inline]
pub(super) fn is_missing(cell: &[u8]) -> bool {
    match cell {
        b"" | b"-" | b"." | b"?" | b"\\N" | b"<NA>" | b"NA" | b"N/A" | b"n/a" | b"n.a." => true,
        b"NaN" | b"nan" | b"NAN" | b"-nan" | b"NaT" | b"null" | b"NULL" | b"None" | b"nil" => true,
        [b'#', error @ ..] => matches!(
            error,
            b"N/A"
                | b"NA"
                | b"NV"
                | b"DIV/0!"
                | b"VALUE!"
                | b"REF!"
                | b"NUM!"
                | b"NULL!"
                | b"NAME?"
        ),
        _ => false,
    }
}

/// Whether the order reads numbers as sort does, with a point and nothing between the digits.
pub(super) fn needs_point(order: &Order) -> bool {
    matches!(order, Order::Numeric | Order::Size | Order::General)
}

impl CellReader {
    pub fn new(number: Number, warn: fn(Warning)) -> Self {
        let decimal_comma = number == number.decimal_comma(true);
        let [other_mark, partly_read, negative, not_utf8] = [const { Once::new() }; 4];
        Self { number, decimal_comma, warn, other_mark, partly_read, negative, not_utf8 }
    }

    /// Looks at a cell that is compared as text.
    #[inline]
    pub(super) fn check_text(&self, cell: &[u8]) {
        if let [b'(', number @ .., b')'] | [number @ .., b'-'] = cell
            && self.number.read_whole(number).is_some()
        {
            self.negative.call_once(|| (self.warn)(Warning::MayBeNegative { cell }));
        }
        if !cell.is_ascii() && !self.not_utf8.is_completed() && str::from_utf8(cell).is_err() {
            self.not_utf8.call_once(|| (self.warn)(Warning::NotUtf8 { cell }));
        }
    }

    #[inline]
    pub(super) fn whole_number<'a>(&self, cell: &'a [u8]) -> Option<Reading<'a>> {
        // Most text is told without a call: only a symbol such as `US$` starts with a letter.
        if let [b'A'..=b'Z' | b'a'..=b'z', second, third, fourth, ..] = *cell
            && ![second, third, fourth].contains(&b'$')
        {
            return None;
        }
        self.number.read_whole(cell).inspect(|number| self.note(number.other_mark, cell))
    }

    /// Appends the key of the first number.
    pub(super) fn encode_number(&self, cell: &[u8], key: &mut Vec<u8>) {
        self.note(self.number.encode_noting(cell, key), cell);
    }

    pub(super) fn check_mark(&self, cell: &[u8]) -> bool {
        let is_other = self.number.find(cell).is_some_and(|number| number.other_mark);
        self.note(is_other, cell);
        is_other
    }

    /// Readies the cell `text[start..]` for an order that [needs a point](needs_point).
    pub(super) fn respell(&self, order: &Order, text: &mut Vec<u8>, start: usize) {
        self.use_point(text, start);
        let cell = text[start..].trim_ascii();
        let is_read = |byte: &u8| match byte {
            b'0'..=b'9' | b'.' | b'-' => true,
            b'e' | b'E' | b'+' => matches!(order, Order::General),
            _ => false,
        };
        let has_more_digits = split_while(cell, is_read).1.iter().any(u8::is_ascii_digit);
        if has_more_digits && Number::new().read_whole(cell).is_some() {
            let warning = Warning::PartlyRead { cell, order: order.name() };
            self.partly_read.call_once(|| (self.warn)(warning));
        }
    }

    fn use_point(&self, text: &mut Vec<u8>, start: usize) {
        let cell = &text[start..];
        let is_plain = !self.decimal_comma && !cell.contains(&b',');
        if is_plain || self.decimal_comma == self.check_mark(cell) {
            return;
        }
        let mut end = start;
        for at in start..text.len() {
            if text[at] != b'.' {
                text[end] = if text[at] == b',' { b'.' } else { text[at] };
                end += 1;
            }
        }
        text.truncate(end);
    }

    #[inline]
    fn note(&self, other_mark: bool, cell: &[u8]) {
        if other_mark {
            let warning = Warning::OtherMark { cell, read_with_comma: !self.decimal_comma };
            self.other_mark.call_once(|| (self.warn)(warning));
        }
    }
}
