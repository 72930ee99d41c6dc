//! The key of a record, whether it is a table's row or a line.

use super::fields::LineOrder;
use super::mark_watch::MarkWatch;
use super::quote_watch::QuoteWatch;
use super::row_order::RowOrder;
use crate::engine::Encode;

#[derive(Clone)]
pub(crate) struct RecordOrder<'a> {
    /// If there is a table, nothing else is used.
    pub rows: Option<RowOrder>,
    pub lines: LineOrder,
    pub quotes: Option<&'a QuoteWatch>,
    pub marks: Option<&'a MarkWatch<'a>>,
}

impl Encode for RecordOrder<'_> {
    #[inline(always)]
    fn encode(&mut self, record: &[u8], key: &mut Vec<u8>) -> usize {
        if let Some(rows) = &mut self.rows {
            rows.encode(record, key);
            return 0;
        }
        self.quotes.iter().for_each(|quotes| quotes.see(record));
        self.marks.iter().for_each(|marks| marks.see(record));
        self.lines.encode(record, key)
    }

    fn takes_joined_lines(&self) -> bool {
        let is_watched = self.quotes.is_some() || self.marks.is_some();
        self.rows.is_none() && !is_watched && self.lines.takes_joined_lines()
    }

    fn encode_joined(
        &mut self,
        text: &[u8],
        count: usize,
        keys: &mut Vec<u8>,
        ends: &mut Vec<usize>,
    ) -> bool {
        self.lines.encode_joined(text, count, keys, ends)
    }
}
