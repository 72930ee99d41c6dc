//! What stays above the sorted records: notes, such as comments and titles, and then a header.

use std::collections::HashSet;

use super::line_end::LineEnd;

/// Whole records, each with its end.
pub(super) type Records = Vec<Vec<u8>>;

#[derive(Default)]
pub(super) struct Top {
    line_end: LineEnd,
    pub text: Vec<u8>,
    /// Without their ends.
    known: HashSet<Vec<u8>>,
    /// Where the last note starts, and where it ends.
    last_note: (usize, usize),
}

impl Top {
    pub fn new(line_end: LineEnd, mark: &str, notes: &[Vec<u8>], header: &[Vec<u8>]) -> Self {
        let mut text = [mark.as_bytes(), &notes.concat()].concat();
        let last_note = (text.len() - notes.last().map_or(0, Vec::len), text.len());
        text.extend(header.concat());
        let known = notes.iter().chain(header).map(|record| line_end.strip(record).to_vec());
        Self { line_end, text, known: known.collect(), last_note }
    }

    /// Adds a later file's notes, but for copies. If both end alike, as VCF files do in their line
    /// of column names, that line stays last.
    pub fn add_notes(&mut self, notes: &[Vec<u8>]) {
        let (start, end) = self.last_note;
        let content = |record| self.line_end.strip(record);
        let ends_alike =
            notes.last().is_some_and(|last| content(last) == content(&self.text[start..end]));
        let new = notes.iter().filter(|note| self.known.insert(self.line_end.strip(note).to_vec()));
        let new: Vec<_> = new.flatten().copied().collect();
        let (at, last_start) = if ends_alike { (start, start + new.len()) } else { (end, start) };
        self.last_note = (last_start, end + new.len());
        self.text.splice(at..at, new);
    }
}
