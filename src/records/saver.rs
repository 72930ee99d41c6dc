//! Sorted text to the bytes that are saved: in the table's own encoding, and compressed.

use std::io;
use std::path::Path;

use encoding_rs::{UTF_16BE, UTF_16LE};

use super::packer::Packer;
use super::table::Table;
use super::unpack::Compression;
use crate::engine::parallel::Threads;
use crate::system::{Error, Result};

/// The default changes nothing.
#[derive(Default)]
pub(crate) struct Saver {
    utf16: Option<fn(u16) -> [u8; 2]>,
    /// The start of a character that the last piece cut.
    unfinished: Vec<u8>,
    packer: Option<Packer>,
}

impl Saver {
    /// Compresses if `path` ends in `.gz` or `.zst`.
    pub fn new(path: Option<&Path>, table: Option<&Table>, threads: Threads) -> Self {
        let utf16: Option<fn(_) -> _> = match table.and_then(|table| table.mark) {
            Some(mark) if mark == UTF_16LE => Some(u16::to_le_bytes),
            Some(mark) if mark == UTF_16BE => Some(u16::to_be_bytes),
            _ => None,
        };
        let packer = path.and_then(Compression::named).map(|named| Packer::new(named, threads));
        Self { utf16, unfinished: Vec::new(), packer }
    }

    pub fn push(&mut self, text: &[u8], write: impl FnOnce(&[u8]) -> Result<()>) -> Result<()> {
        let encoded = self.utf16.map(|bytes| self.encode(text, bytes)).transpose()?;
        let bytes = encoded.as_deref().unwrap_or(text);
        match &mut self.packer {
            Some(packer) => write(&packer.push(bytes)),
            None => write(bytes),
        }
    }

    pub fn finish(self, write: impl FnOnce(&[u8]) -> Result<()>) -> Result<()> {
        self.packer.map_or(Ok(()), |packer| write(&packer.finish()))
    }

    fn encode(&mut self, text: &[u8], bytes: fn(u16) -> [u8; 2]) -> Result<Vec<u8>> {
        self.unfinished.extend_from_slice(text);
        let valid = self.unfinished.utf8_chunks().next().map_or("", |chunk| chunk.valid());
        let (encoded, len) = (valid.encode_utf16().flat_map(bytes).collect(), valid.len());
        self.unfinished.drain(..len);
        if str::from_utf8(&self.unfinished).is_err_and(|error| error.error_len().is_some()) {
            let cause = io::Error::other("the first file is UTF-16, and another is not Unicode");
            return Err(Error::new("write", "the table", cause));
        }
        Ok(encoded)
    }
}
