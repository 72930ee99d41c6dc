//! A file or standard input, as people save them.

use std::fs::File;
use std::io;
use std::path::Path;

use encoding_rs::Encoding;

use super::csv::Csv;
use super::framing::Framing;
use super::line_end::LineEnd;
use super::text::Text;
use super::tracker::Tracker;
use super::warning::Warning;
use crate::engine::parallel::Threads;
use crate::system::{self, Error, Quoted, Result};

/// Text with no byte-order mark, in UTF-8 if it was UTF-16.
pub(crate) struct Input {
    name: String,
    text: Text,
    tracker: Tracker,
    /// The encoding that its byte-order mark gave.
    pub(super) mark: Option<&'static Encoding>,
    /// Is told what is likely a mistake, though it is valid input.
    pub(super) warn: fn(Warning),
}

impl Input {
    /// Opens `path`, where `-` is standard input. Only lines that may end in CRLF may have a mark.
    pub fn open(path: &Path, line_end: LineEnd) -> Result<Self> {
        Self::open_with(path, line_end, Ok)
    }

    /// The same for a file that may be compressed.
    pub fn open_unpacking(path: &Path, line_end: LineEnd) -> Result<Self> {
        Self::open_with(path, line_end, Text::unpacked)
    }

    /// The same as [`open`](Self::open), where a line may have any length.
    pub(super) fn open_unlimited(path: &Path, line_end: LineEnd) -> Result<Self> {
        let mut input = Self::open(path, line_end)?;
        input.tracker.limit = usize::MAX;
        Ok(input)
    }

    /// `name` is ready to print.
    pub fn from_file(name: &str, file: File, line_end: LineEnd) -> Result<Self> {
        Self::new(name, Text::new(file), line_end)
    }

    fn open_with(
        path: &Path,
        line_end: LineEnd,
        prepare: fn(Text) -> io::Result<Text>,
    ) -> Result<Self> {
        let (name, file) = if path == Path::new("-") {
            ("standard input".to_owned(), system::unbuffered(io::stdin()))
        } else {
            (Quoted::path(path).to_string(), File::open(path))
        };
        Self::new(&name, file.and_then(Text::new).and_then(prepare), line_end)
    }

    fn new(name: &str, text: io::Result<Text>, line_end: LineEnd) -> Result<Self> {
        let mut text = text.map_err(unreadable(name))?;
        let mark = match line_end {
            LineEnd::Newline => text.read_mark().map_err(unreadable(name))?,
            LineEnd::Lf | LineEnd::Nul => None,
        };
        let tracker = Tracker::new(Framing::Lines(line_end));
        Ok(Self { name: name.to_owned(), text, tracker, mark, warn: |_| {} })
    }

    /// The name for messages.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// About how many bytes are left, if that is known.
    pub fn size_hint(&self) -> Option<usize> {
        self.text.size_hint()
    }

    /// Reads some text as it is. Zero means the end.
    pub fn read(&mut self, buffer: &mut [u8], threads: Threads) -> Result<usize> {
        self.text.read(buffer, threads).map_err(unreadable(&self.name))
    }

    /// Like [`read`](Self::read), but the last record gets a line end, and none may be too long.
    pub fn read_lines(&mut self, buffer: &mut [u8], threads: Threads) -> Result<usize> {
        let len = buffer.len().min(self.tracker.limit);
        let buffer = &mut buffer[..len];
        let mut read = self.read(buffer, threads)?;
        if read == 0 {
            self.text.append(self.tracker.missing_end().map_err(unreadable(&self.name))?);
            if self.tracker.ends_lines_with_cr() {
                (self.warn)(Warning::OnlyCrs { file: &self.name });
            }
            read = self.read(buffer, threads)?;
        }
        self.tracker.note(&buffer[..read], threads).map_err(unreadable(&self.name))?;
        Ok(read)
    }

    /// Reads what follows as CSV, once `lines` whole lines have been taken.
    pub(super) fn start_csv(&mut self, csv: Csv, lines: usize) {
        self.tracker.start_csv(csv, lines as u64);
    }

    /// What will be read next: at least `len` bytes, or all that are left.
    pub(super) fn peek(&mut self, len: usize) -> Result<&[u8]> {
        self.text.peek(len).map_err(unreadable(&self.name))
    }

    /// The record `start` bytes ahead, with any end that it has, or else enough to be too long.
    pub(super) fn peek_record(&mut self, start: usize) -> Result<&[u8]> {
        let (framing, too_long) = (self.tracker.framing, self.tracker.limit.saturating_add(2));
        let mut wanted = 1;
        let len = loop {
            let text = &self.peek(start + wanted)?[start..];
            match framing.ends(text).next() {
                Some(end) => break end + 1,
                None if text.len() < wanted || text.len() >= too_long => break text.len(),
                None => wanted = too_long.min(2 * text.len()),
            }
        };
        Ok(&self.peek(0)?[start..start + len])
    }

    /// Takes the next record, with its end. It is empty if there is none.
    pub fn take_record(&mut self) -> Result<Vec<u8>> {
        let mut record = vec![0; self.peek_record(0)?.len()];
        let mut filled = 0;
        while filled < record.len() {
            filled += self.read_lines(&mut record[filled..], Threads::default())?;
            if filled == record.len() && !self.tracker.is_between_records() {
                record.push(0);
            }
        }
        Ok(record)
    }

    /// Takes records while `wants_more` says so of how many there are, and of their bytes.
    pub(super) fn take_records(
        &mut self,
        wants_more: impl Fn(usize, usize) -> bool,
    ) -> Result<Vec<Vec<u8>>> {
        let (mut records, mut len) = (Vec::new(), 0);
        while wants_more(records.len(), len) && !self.peek(1)?.is_empty() {
            let record = self.take_record()?;
            len += record.len();
            records.push(record);
        }
        Ok(records)
    }

    /// Bytes in the leading lines that start with `prefix`, and in any empty lines among them. It
    /// looks no further than a line past `most` bytes.
    pub(super) fn peek_comments(&mut self, prefix: &[u8], most: usize) -> Result<usize> {
        let (line_end, limit) = (self.tracker.framing.line_end(), self.tracker.limit);
        let (mut len, mut searched) = (0, 0);
        while searched < most && searched - len <= limit {
            let line = self.peek_record(searched)?;
            searched += line.len();
            if line.starts_with(prefix) && line.ends_with(&[line_end.byte()]) {
                len = searched;
            } else if line.starts_with(prefix) {
                return Ok(searched);
            } else if line.is_empty() || !line_end.strip(line).is_empty() {
                break;
            }
        }
        Ok(len)
    }
}

fn unreadable(name: &str) -> impl FnOnce(io::Error) -> Error {
    move |cause| Error::new("read", name, cause)
}
