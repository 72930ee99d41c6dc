//! A file or standard input, as people save them.

use std::collections::VecDeque;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;

use encoding_rs::{Encoding, UTF_8};
use memchr::{memchr, memrchr};

use super::line_end::LineEnd;
use super::utf16::Utf16;
use crate::engine::parallel::{self, Threads};
use crate::system::{self, Error, Quoted, Result};

/// The longest line that is sorted, in bytes.
const MAX_LINE: usize = 256 << 20;

/// Text with no byte-order mark, in UTF-8 if it was UTF-16.
pub(crate) struct Input {
    name: String,
    file: File,
    /// Bytes of a regular file that have not been read.
    unread: Option<u64>,
    utf16: Option<Utf16>,
    /// Text that was read and not yet handed out.
    ahead: VecDeque<u8>,
    /// A terminal can be read again after its end, so the end is remembered.
    at_end: bool,
    lines: LineTracker,
    /// Is told what is likely a mistake, though it is valid input.
    pub warn: fn(&str),
}

impl Input {
    /// Opens `path`, where `-` is standard input. With NUL-ended lines, no byte is a mark.
    pub fn open(path: &Path, line_end: LineEnd) -> Result<Self> {
        let (name, file) = if path == Path::new("-") {
            ("standard input".to_owned(), system::unbuffered(io::stdin()))
        } else {
            (Quoted::path(path).to_string(), File::open(path))
        };
        file.and_then(|file| Self::new(&name, file, line_end))
            .map_err(|cause| Error::new("read", name, cause))
    }

    /// `name` is ready to print.
    pub fn from_file(name: &str, file: File, line_end: LineEnd) -> Result<Self> {
        Self::new(name, file, line_end).map_err(|cause| Error::new("read", name, cause))
    }

    fn new(name: &str, mut file: File, line_end: LineEnd) -> io::Result<Self> {
        let metadata = file.metadata()?;
        let unread = if metadata.is_file() {
            file.stream_position().ok().map(|position| metadata.len().saturating_sub(position))
        } else {
            system::widen_if_pipe(&file);
            None
        };
        let lines = LineTracker { line_end, ..LineTracker::default() };
        let mut input = Self {
            name: name.to_owned(),
            file,
            unread,
            utf16: None,
            ahead: VecDeque::new(),
            at_end: false,
            lines,
            warn: |_| {},
        };
        if line_end == LineEnd::Newline {
            input.read_mark()?;
        }
        Ok(input)
    }

    fn read_mark(&mut self) -> io::Result<()> {
        const UTF_32: [&[u8]; 2] = [b"\xFF\xFE\0\0", b"\0\0\xFE\xFF"];
        let mut start = [0; 4];
        let mut len = 0;
        while len < start.len() && !self.at_end {
            len += self.read_file(&mut start[len..])?;
        }
        let start = &start[..len];
        if UTF_32.contains(&start) {
            return Err(io::Error::other("it is UTF-32; save it as UTF-8 or UTF-16"));
        }
        let (encoding, mark_len) = Encoding::for_bom(start).unwrap_or((UTF_8, 0));
        self.ahead = if encoding == UTF_8 {
            start[mark_len..].to_vec().into()
        } else {
            self.utf16.insert(Utf16::new(encoding)).decode(&start[mark_len..], self.at_end)?.into()
        };
        Ok(())
    }

    /// The name for messages.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// About how many bytes are left, if that is known.
    pub fn size_hint(&self) -> Option<usize> {
        Some(usize::try_from(self.unread?).ok()?.saturating_add(self.ahead.len()))
    }

    /// Reads some text as it is. Zero means the end.
    pub fn read(&mut self, buffer: &mut [u8], threads: Threads) -> Result<usize> {
        self.read_text(buffer, threads).map_err(|cause| Error::new("read", &self.name, cause))
    }

    /// Like [`read`](Self::read), but the last line gets a line end, and none may be too long.
    pub fn read_lines(&mut self, buffer: &mut [u8], threads: Threads) -> Result<usize> {
        // A line that one read holds whole is then never too long.
        let len = buffer.len().min(MAX_LINE);
        let buffer = &mut buffer[..len];
        let mut read = self.read(buffer, threads)?;
        if read == 0 {
            if self.lines.ends_lines_with_cr() {
                (self.warn)(&format!(
                    "{} has CRs but no LF, so it is one line; tr '\\r' '\\n' converts it",
                    self.name
                ));
            }
            self.ahead.extend(self.lines.missing_end());
            read = self.read(buffer, threads)?;
        }
        self.lines.note(&buffer[..read]).map_err(|cause| Error::new("read", &self.name, cause))?;
        Ok(read)
    }

    /// Takes the first `count` lines, with their ends, unless `is_wanted` says to leave them.
    pub fn take_lines(
        &mut self,
        count: usize,
        is_wanted: impl FnOnce(&[u8]) -> bool,
    ) -> Result<Vec<u8>> {
        let line_end = self.lines.line_end;
        let (mut text, mut end, mut missing) = (Vec::new(), 0, count);
        let mut piece = [0; 1 << 12];
        while missing > 0
            && let read @ 1.. = self.read_lines(&mut piece, Threads::default())?
        {
            for at in memchr::memchr_iter(line_end.byte(), &piece[..read]).take(missing) {
                (end, missing) = (text.len() + at + 1, missing - 1);
            }
            text.extend_from_slice(&piece[..read]);
        }
        let taken = if is_wanted(&text[..end]) { end } else { 0 };
        self.ahead = text.drain(taken..).chain(self.ahead.drain(..)).collect();
        self.lines = LineTracker { line_end, ..LineTracker::default() };
        self.lines.note(&text).map_err(|cause| Error::new("read", &self.name, cause))?;
        Ok(text)
    }

    fn read_text(&mut self, buffer: &mut [u8], threads: Threads) -> io::Result<usize> {
        while self.ahead.is_empty() && !self.at_end {
            let Some(mut utf16) = self.utf16.take() else {
                return self
                    .read_in_parallel(buffer, threads)
                    .unwrap_or_else(|| self.read_file(buffer));
            };
            let mut piece = [0; 1 << 15];
            let read = self.read_file(&mut piece)?;
            self.ahead = utf16.decode(&piece[..read], self.at_end)?.into();
            self.utf16 = Some(utf16);
        }
        self.ahead.read(buffer)
    }

    fn read_file(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let read = loop {
            match self.file.read(buffer) {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                result => break result?,
            }
        };
        self.at_end = read == 0;
        self.unread = self.unread.map(|unread| unread.saturating_sub(read as u64));
        Ok(read)
    }

    /// Reads a large piece of a regular file. A memory map would be no faster, and would turn a
    /// file that shrinks into a crash.
    fn read_in_parallel(
        &mut self,
        buffer: &mut [u8],
        threads: Threads,
    ) -> Option<io::Result<usize>> {
        const PIECE: usize = 2 << 20;
        let len = buffer.len().min(self.size_hint()?);
        if len <= PIECE {
            return None;
        }
        let start = self.file.stream_position().ok()?;
        let pieces = buffer[..len].chunks_mut(PIECE).zip((start..).step_by(PIECE));
        let read = |(piece, offset)| system::read_at(&self.file, piece, offset);
        // After a failure, a plain read finds the true end or reports the error.
        let is_whole = parallel::map(threads.count(), pieces, read).iter().all(io::Result::is_ok);
        self.unread = self.unread.filter(|_| is_whole).map(|unread| unread - len as u64);
        match self.file.seek(SeekFrom::Start(if is_whole { start + len as u64 } else { start })) {
            Ok(_) => is_whole.then_some(Ok(len)),
            Err(error) => Some(Err(error)),
        }
    }
}

/// Follows the line that is being read.
#[derive(Default)]
struct LineTracker {
    line_end: LineEnd,
    /// Bytes in all lines that have ended.
    ended: u64,
    /// Bytes in the line that has not.
    open: usize,
    last_byte: u8,
    /// Whether the latest line end was CRLF.
    crlf: bool,
    first_line_has_cr: bool,
}

impl LineTracker {
    fn note(&mut self, text: &[u8]) -> io::Result<()> {
        let terminator = self.line_end.byte();
        if self.open + text.len() > MAX_LINE
            && self.open + memchr(terminator, text).unwrap_or(text.len()) > MAX_LINE
        {
            let message = format!(
                "the line at byte {} is longer than the limit of {} MiB",
                self.ended,
                MAX_LINE >> 20
            );
            return Err(io::Error::other(message));
        }
        if let Some(at) = memrchr(terminator, text) {
            self.crlf = *text[..at].last().unwrap_or(&self.last_byte) == b'\r';
            self.ended += (self.open + at + 1) as u64;
            self.open = text.len() - at - 1;
        } else {
            self.open += text.len();
            self.first_line_has_cr |= self.ended == 0 && memchr(b'\r', text).is_some();
        }
        self.last_byte = text.last().copied().unwrap_or(self.last_byte);
        Ok(())
    }

    /// Whether all the text so far looks like lines of the classic Mac OS.
    fn ends_lines_with_cr(&self) -> bool {
        self.line_end == LineEnd::Newline && self.ended == 0 && self.first_line_has_cr
    }

    /// What the last line needs, to end as the one before it does.
    fn missing_end(&self) -> &'static [u8] {
        match self.line_end {
            _ if self.open == 0 => b"",
            LineEnd::Nul => b"\0",
            LineEnd::Newline if self.crlf && self.last_byte != b'\r' => b"\r\n",
            LineEnd::Newline | LineEnd::Lf => b"\n",
        }
    }
}
