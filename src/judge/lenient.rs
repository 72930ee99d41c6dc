//! Task input as people type it or a spreadsheet saves it.

use bstr::ByteSlice;

use super::scanner::{Position, Scanner, is_whitespace};
use super::{BadInput, MAX_ITEMS, plain_numbers};
use crate::order::number::split_digits;
use crate::order::split_while;
use crate::records::Input;
use crate::system::{Quoted, counted};

/// The longest number or name, in bytes.
const MAX_WORD: usize = 16 << 20;

pub(super) struct Lenient {
    scanner: Scanner,
    /// Where the latest word starts.
    word_at: Position,
}

fn is_separator(byte: u8) -> bool {
    is_whitespace(byte) || matches!(byte, b',' | b';')
}

impl Lenient {
    pub fn new(input: Input) -> Self {
        Self { scanner: Scanner::new(input), word_at: Position::START }
    }

    /// A complaint about the latest word, or about the end of the input if that came next.
    pub fn error(&self, message: String) -> BadInput {
        BadInput::Content { name: self.scanner.name().to_owned(), at: self.word_at, message }
    }

    /// Reads a count, and then that many items. `read` is told how many are still due, takes one or
    /// more, and returns how many. At the end of the input that is none.
    pub fn counted_items(
        &mut self,
        noun: &str,
        mut read: impl FnMut(&mut Self, usize) -> Result<usize, BadInput>,
    ) -> Result<(), BadInput> {
        let expected = format!("the count of {noun}s");
        let count = self
            .number(&expected)?
            .ok_or_else(|| self.error(format!("found empty input, expected {expected}")))?;
        let advice = format!("the first line must be {expected}");
        if count > MAX_ITEMS {
            return Err(self.error(format!(
                "found {count}, expected a count of at most {MAX_ITEMS}; {advice}"
            )));
        }
        let mut found = 0;
        while found < count
            && let taken @ 1.. = read(self, (count - found) as usize)?
        {
            found += taken as u64;
        }
        self.expect_end(found, count, noun, &advice)
    }

    /// Checks that the `found` items were all, and as many as `expected`.
    pub fn expect_end(
        &mut self,
        found: u64,
        expected: u64,
        noun: &str,
        advice: &str,
    ) -> Result<(), BadInput> {
        // Enough to give the true figure for any real file, and still stop on an endless one.
        const MAX_EXTRA: u64 = 10_000_000;
        let first_extra = if found < expected { None } else { self.word()? };
        let first_extra = first_extra.map(|word| Quoted::excerpt(word).to_string());
        let at = self.word_at;
        let mut extra = u64::from(first_extra.is_some());
        while extra < MAX_EXTRA && self.word()?.is_some() {
            extra += 1;
        }
        if found + extra == expected {
            return Ok(());
        }
        self.word_at = at;
        let at_least = if extra == MAX_EXTRA { "at least " } else { "" };
        let figure = counted((found + extra) as usize, noun);
        let excess = first_extra
            .map(|word| format!(" ({word} is the first one too many)"))
            .unwrap_or_default();
        Err(self.error(format!("found {at_least}{figure}, expected {expected}{excess}; {advice}")))
    }

    pub fn word(&mut self) -> Result<Option<&[u8]>, BadInput> {
        if !self.find_word()? {
            return Ok(None);
        }
        self.take_word().map(Some)
    }

    fn take_word(&mut self) -> Result<&[u8], BadInput> {
        let len = self.scanner.word_len(MAX_WORD, is_separator)?;
        if len > MAX_WORD {
            let word = Quoted::excerpt(self.scanner.take(len)).to_string();
            return Err(self.error(format!(
                "found {word}, expected a word of at most {} MiB",
                MAX_WORD >> 20
            )));
        }
        Ok(self.scanner.take(len))
    }

    /// Appends up to `most` numbers, and tells how many. A run of plain ones is taken in one go.
    pub fn numbers(
        &mut self,
        most: usize,
        expected: &str,
        values: &mut Vec<u64>,
    ) -> Result<usize, BadInput> {
        let before = values.len();
        values.extend(self.number(expected)?);
        let len = plain_numbers::parse(self.scanner.peek(0)?, before + most, values);
        self.scanner.skip_plain(len);
        Ok(values.len() - before)
    }

    /// The next number, or `None` at the end. `expected` says what it stands for.
    pub fn number(&mut self, expected: &str) -> Result<Option<u64>, BadInput> {
        // Only at the start of a list of commas can it be seen that the list may be one number.
        let continues_list = matches!(self.scanner.peek(2)?, [b',', b'0'..=b'9', ..]);
        if !self.find_word()? {
            return Ok(None);
        }
        if !continues_list && let Some(text) = grouped_number(self.scanner.peek(64)?) {
            let message = format!(
                "found {}, which is ambiguous: it may be one number or several; \
                 expected {expected} with no commas in it, or a space after each comma",
                Quoted::excerpt(text)
            );
            return Err(self.error(message));
        }
        let word = self.take_word()?;
        let problem = match str::from_utf8(word).ok().and_then(|word| word.parse().ok()) {
            Some(value) => return Ok(Some(value)),
            None => {
                format!("found {}{}, expected {expected}", Quoted::excerpt(word), diagnosis(word))
            }
        };
        Err(self.error(problem))
    }

    /// Moves to the next word, if there is one.
    fn find_word(&mut self) -> Result<bool, BadInput> {
        let end_of_last = self.scanner.position;
        let is_found = self.scanner.skip_while(is_separator)?;
        self.word_at = if is_found { self.scanner.position } else { end_of_last };
        Ok(is_found)
    }
}

/// Why a word that may look like a number is none.
pub(super) fn diagnosis(word: &[u8]) -> &'static str {
    match split_digits(word.strip_prefix(b"-").unwrap_or(word)) {
        _ if word.contains(&0) => ", which has NUL bytes (is this UTF-16 with no byte-order mark?)",
        _ if word.contains_str("\u{A0}") => ", which has a no-break space",
        ([_, ..], []) if word[0] == b'-' => ", a negative number",
        ([_, ..], []) => ", which is above the limit of 18446744073709551615",
        _ => "",
    }
}

/// The `1,234` or `12,345,678` that `text` starts with, if it is short enough to be one value.
fn grouped_number(text: &[u8]) -> Option<&[u8]> {
    const MAX_GROUPS: usize = 7;
    let (list, _) =
        split_while(&text[..text.len().min(64)], |&byte| byte.is_ascii_digit() || byte == b',');
    let list = &list[..=list.iter().rposition(u8::is_ascii_digit)?];
    let mut groups = list.split(|&byte| byte == b',');
    let is_grouped = matches!(groups.next()?, [b'1'..=b'9', rest @ ..] if rest.len() < 3)
        && groups.clone().all(|group| group.len() == 3)
        && (1..MAX_GROUPS).contains(&groups.count());
    is_grouped.then_some(list)
}
