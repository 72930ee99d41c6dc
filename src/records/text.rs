//! The text in a file: unpacked, without its byte-order mark, and in UTF-8 if it was UTF-16.

use std::fs::File;
use std::io::{self, Cursor, Read};

use encoding_rs::{Encoding, UTF_8};

use super::file::InputFile;
use super::unpack::{Compression, SIGNATURE_LEN, Unpacker};
use super::utf16::Utf16;
use crate::engine::parallel::Threads;

pub(super) struct Text {
    source: Source,
    utf16: Option<Utf16>,
    /// Text that was read, of which the first `used` bytes have been handed out.
    ahead: Vec<u8>,
    used: usize,
}

enum Source {
    Plain(InputFile),
    Packed(Box<Unpacker<io::Chain<Cursor<Vec<u8>>, InputFile>>>),
}

impl Text {
    /// The bytes as they are.
    pub fn new(file: File) -> io::Result<Self> {
        Ok(Self::from(Source::Plain(InputFile::new(file)?)))
    }

    fn from(source: Source) -> Self {
        Self { source, utf16: None, ahead: Vec::new(), used: 0 }
    }

    pub fn unpacked(mut self) -> io::Result<Self> {
        match (Compression::of(self.peek(SIGNATURE_LEN)?)?, self.source) {
            (None, source) => Ok(Self { source, ..self }),
            (Some(compression), Source::Plain(file)) => {
                let unpacker = Unpacker::new(compression, Cursor::new(self.ahead).chain(file));
                Self::from(Source::Packed(unpacker.into())).unpacked()
            }
            (Some(_), Source::Packed(_)) => Err(io::Error::other("it is compressed twice")),
        }
    }

    /// Takes a byte-order mark off the start, and reads what follows as it says.
    pub fn read_mark(&mut self) -> io::Result<Option<&'static Encoding>> {
        let start = self.peek(4)?;
        if let [0xFF, 0xFE, 0, 0, ..] | [0, 0, 0xFE, 0xFF, ..] = start {
            return Err(io::Error::other("it is UTF-32; save it as UTF-8 or UTF-16"));
        }
        let Some((encoding, len)) = Encoding::for_bom(start) else { return Ok(None) };
        self.ahead.drain(..len);
        if encoding != UTF_8 {
            self.ahead = self.utf16.insert(Utf16::new(encoding)).decode(&self.ahead, false)?;
        }
        Ok(Some(encoding))
    }

    /// About how many bytes are left, if that is known.
    pub fn size_hint(&self) -> Option<usize> {
        let Source::Plain(file) = &self.source else { return None };
        Some(file.unread()?.saturating_add(self.ahead.len() - self.used))
    }

    /// What will be read next: at least `len` bytes, or all that are left.
    pub fn peek(&mut self, len: usize) -> io::Result<&[u8]> {
        let mut piece = Vec::new();
        while self.ahead.len() - self.used < len {
            self.ahead.drain(..std::mem::take(&mut self.used));
            // Many inputs may be open at once, so each holds no more than it has to.
            let least = if self.utf16.is_some() { 1 << 15 } else { 1 << 9 };
            piece.resize((len - self.ahead.len()).clamp(least, 1 << 16), 0);
            let read = self.source.read(&mut piece, Threads::default())?;
            self.ahead.try_reserve(2 * read)?;
            match &mut self.utf16 {
                None => self.ahead.extend_from_slice(&piece[..read]),
                Some(utf16) => self.ahead.extend(utf16.decode(&piece[..read], read == 0)?),
            }
            if read == 0 {
                self.utf16 = None;
                break;
            }
        }
        Ok(&self.ahead[self.used..])
    }

    /// Adds text at the end, once that has been met.
    pub fn append(&mut self, text: &[u8]) {
        self.ahead.extend_from_slice(text);
    }

    /// Zero means the end.
    pub fn read(&mut self, buffer: &mut [u8], threads: Threads) -> io::Result<usize> {
        if self.used == self.ahead.len() && self.utf16.is_none() {
            (self.ahead, self.used) = (Vec::new(), 0);
            return self.source.read(buffer, threads);
        }
        let read = self.peek(1)?.read(buffer)?;
        self.used += read;
        Ok(read)
    }
}

impl Source {
    fn read(&mut self, buffer: &mut [u8], threads: Threads) -> io::Result<usize> {
        match self {
            Self::Plain(file) => file.read_in_parallel(buffer, threads),
            Self::Packed(unpacker) => unpacker.read(buffer),
        }
    }
}
