//! Noticing CSV that is split as plain lines.

use std::sync::Once;

use memchr::memchr;

use super::csv::Csv;
use super::fields::Comparison;
use super::row_order::reach;
use super::warning::Warning;

pub(crate) struct QuoteWatch {
    csv: Csv,
    /// How many fields the keys reach over.
    fields: usize,
    warn: fn(Warning),
    warned: Once,
}

impl QuoteWatch {
    /// `None` unless lines are split at a separator.
    pub fn new(comparison: &Comparison, warn: fn(Warning)) -> Option<Self> {
        let (csv, fields) =
            (Csv::new(comparison.separator?)?, reach(comparison.keys.iter().copied()));
        (fields > 0).then(|| Self { csv, fields, warn, warned: Once::new() })
    }

    #[inline]
    pub fn see(&self, line: &[u8]) {
        if memchr(b'"', line).is_some() && !self.warned.is_completed() {
            self.look_closer(line);
        }
    }

    #[inline(never)]
    fn look_closer(&self, line: &[u8]) {
        if self.csv.cells(line).take(self.fields).any(|cell| cell.quotes(self.csv.separator)) {
            self.warned.call_once(|| (self.warn)(Warning::QuotedSeparator { line }));
        }
    }
}
