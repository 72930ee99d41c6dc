//! Finding the first record that is below the one before it.

use super::reader::Reader;
use super::whole_key::WholeKey;
use crate::engine::Encode;
use crate::system::{Progress, Result};

/// The first record that is out of order.
#[derive(Debug, PartialEq)]
pub(crate) struct Disorder {
    /// The line where it starts, counted from 1.
    pub number: u64,
    pub line: Vec<u8>,
}

/// With `unique`, a record that equals the one before it is out of order too.
pub(super) fn first_disorder(
    mut reader: Reader,
    mut encode: impl Encode,
    unique: bool,
    progress: &dyn Progress,
) -> Result<Option<Disorder>> {
    let (mut key, mut previous_key) = (&mut Vec::new(), &mut Vec::new());
    // The last record of a window is the first of the next, so that it never has to be copied.
    let (mut number, mut last_start) = (1, 0);
    while let read @ 1.. = reader.slide(last_start)? {
        progress.advance(read);
        let text = reader.text();
        let (mut start, mut previous_tail) = (0, None);
        last_start = 0;
        for end in reader.framing.ends(text) {
            let record = &text[start..end];
            key.clear();
            let tail = &record[..encode.encode(record, key)];
            if let Some(previous_tail) = previous_tail.replace(tail) {
                number += reader.framing.lines_in(&text[last_start..start - 1]);
                let previous = WholeKey { key: previous_key, tail: previous_tail };
                let order = WholeKey { key, tail }.cmp(previous);
                if order.is_lt() || unique && order.is_eq() {
                    let line = reader.framing.line_end().content(record).to_vec();
                    return Ok(Some(Disorder { number, line }));
                }
            }
            (key, previous_key, last_start, start) = (previous_key, key, start, end + 1);
        }
    }
    Ok(None)
}
