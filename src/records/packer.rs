//! Compressed output. Chunks of it are compressed side by side.

use flate2::{Compress, Crc, FlushCompress};
use ruzstd::encoding::{CompressionLevel, compress_to_vec};

use super::unpack::Compression;
use crate::engine::parallel::{self, Threads};

/// Far more than either compressor looks back, so that little is lost by starting afresh.
const CHUNK: usize = 1 << 20;

/// No name, no time and no system, so the same text always gives the same file.
const GZIP_HEADER: [u8; 10] = [0x1F, 0x8B, 8, 0, 0, 0, 0, 0, 0, 0xFF];
/// A last deflate block that holds nothing.
const GZIP_LAST_BLOCK: [u8; 2] = [3, 0];

pub(super) struct Packer {
    compression: Compression,
    threads: usize,
    waiting: Vec<u8>,
    /// Of all text that was packed. `None` before the first.
    crc: Option<Crc>,
}

impl Packer {
    pub fn new(compression: Compression, threads: Threads) -> Self {
        Self { compression, threads: threads.count(), waiting: Vec::new(), crc: None }
    }

    /// Takes some text, and returns the next bytes of the file, if any are ready.
    pub fn push(&mut self, text: &[u8]) -> Vec<u8> {
        self.waiting.extend_from_slice(text);
        let round = CHUNK * self.threads;
        match self.waiting.len() / round {
            0 => Vec::new(),
            rounds => self.pack(rounds * round),
        }
    }

    /// The rest of the file.
    pub fn finish(mut self) -> Vec<u8> {
        let is_empty = self.crc.is_none() && self.waiting.is_empty();
        let mut packed = self.pack(self.waiting.len());
        match (self.compression, self.crc) {
            (Compression::Gzip, Some(crc)) => {
                packed.extend(GZIP_LAST_BLOCK);
                packed.extend([crc.sum(), crc.amount()].map(u32::to_le_bytes).as_flattened());
            }
            _ if is_empty => packed = zstd_frame(b""),
            _ => {}
        }
        packed
    }

    /// A zstd file is a row of frames. gzip gets one member, since many readers stop after one.
    fn pack(&mut self, len: usize) -> Vec<u8> {
        let is_gzip = self.compression == Compression::Gzip;
        let mut packed =
            if is_gzip && self.crc.is_none() { GZIP_HEADER.into() } else { Vec::new() };
        let text = &self.waiting[..len];
        self.crc.get_or_insert_default().update(text);
        let pack = |chunk| if is_gzip { deflate_blocks(chunk) } else { zstd_frame(chunk) };
        packed.extend(parallel::map(self.threads, text.chunks(CHUNK), pack).concat());
        self.waiting.drain(..len);
        packed
    }
}

/// Blocks that end at a whole byte, so that others can follow them.
fn deflate_blocks(text: &[u8]) -> Vec<u8> {
    let mut blocks = Vec::new();
    let mut deflate = Compress::new(flate2::Compression::default(), false);
    // It is done once it leaves some room unused.
    while blocks.len() == blocks.capacity() {
        blocks.reserve(text.len() / 2 + 64);
        let rest = &text[deflate.total_in() as usize..];
        deflate.compress_vec(rest, &mut blocks, FlushCompress::Sync).expect("any text deflates");
    }
    blocks
}

fn zstd_frame(text: &[u8]) -> Vec<u8> {
    compress_to_vec(text, CompressionLevel::Fastest)
}
