//! Compressed input, which is known by its first bytes.

use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use flate2::bufread::MultiGzDecoder;
use ruzstd::decoding::errors::{FrameDecoderError, ReadFrameHeaderError};
use ruzstd::decoding::{BlockDecodingStrategy, FrameDecoder};

/// How many bytes tell a format.
pub(super) const SIGNATURE_LEN: usize = 10;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Compression {
    Gzip,
    Zstd,
}

impl Compression {
    pub fn named(path: &Path) -> Option<Self> {
        match path.extension()?.to_ascii_lowercase().to_str()? {
            "gz" => Some(Self::Gzip),
            "zst" => Some(Self::Zstd),
            _ => None,
        }
    }

    /// The compression of a file that starts with `start`. One that is known and cannot be unpacked
    /// is an error, since to sort its bytes as lines would destroy it.
    pub fn of(start: &[u8]) -> io::Result<Option<Self>> {
        let other = match start {
            [0x1F, 0x8B, 8, ..] | [0x1F, 0x8B] => return Ok(Some(Self::Gzip)),
            [0x28, 0xB5, 0x2F, 0xFD, ..]
            | [0x28, 0xB5, 0x2F]
            | [0x50..=0x5F, 0x2A, 0x4D, 0x18, ..] => {
                return Ok(Some(Self::Zstd));
            }
            [b'B', b'Z', b'h', b'1'..=b'9', block @ ..] if block.starts_with(b"1AY&SY") => {
                "a bzip2"
            }
            [0xFD, b'7', b'z', b'X', b'Z', 0, ..] => "an xz",
            [0x04, 0x22, 0x4D, 0x18, ..] => "an LZ4",
            [b'7', b'z', 0xBC, 0xAF, 0x27, 0x1C, ..] => "a 7z",
            [b'P', b'K', 3, 4, ..] => "a zip or .xlsx",
            [0xD0, 0xCF, 0x11, 0xE0, 0xA1, 0xB1, ..] => "an .xls or other Office",
            [b'P', b'A', b'R', b'1', 0x15, ..] => "a Parquet",
            _ => return Ok(None),
        };
        Err(io::Error::other(format!("it is {other} file; only text, gzip and zstd are read")))
    }
}

pub(super) enum Unpacker<R> {
    Gzip(Box<MultiGzDecoder<BufReader<R>>>),
    Zstd(Box<FrameDecoder>, BufReader<R>),
}

impl<R: Read> Unpacker<R> {
    pub fn new(compression: Compression, packed: R) -> Self {
        let packed = BufReader::with_capacity(1 << 16, packed);
        match compression {
            Compression::Gzip => Self::Gzip(MultiGzDecoder::new(packed).into()),
            Compression::Zstd => Self::Zstd(FrameDecoder::new().into(), packed),
        }
    }

    /// Zero means the end.
    pub fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let (format, result) = match self {
            Self::Gzip(members) => ("gzip", read_gzip(members, buffer)),
            Self::Zstd(frame, packed) => ("zstd", read_zstd(frame, packed, buffer)),
        };
        result.map_err(|error| match error.kind() {
            _ if error.raw_os_error().is_some() => error,
            io::ErrorKind::UnexpectedEof => {
                io::Error::other(format!("its {format} data is cut short"))
            }
            _ => io::Error::other(format!("its {format} data is damaged ({error})")),
        })
    }
}

fn read_gzip(members: &mut MultiGzDecoder<impl BufRead>, buffer: &mut [u8]) -> io::Result<usize> {
    /// BGZF notes each member's size, and ends in an empty one so that a cut after another shows.
    const BGZF: &[u8] = b"BC\x02\0";
    const EMPTY: &[u8] = &[27, 0];
    let read = members.read(buffer)?;
    let size = members.header().and_then(|header| header.extra()?.strip_prefix(BGZF));
    if read == 0 && size.is_some_and(|size| size != EMPTY) {
        return Err(io::ErrorKind::UnexpectedEof.into());
    }
    Ok(read)
}

/// The library decodes one frame at a time, and leaves its checksum to the caller.
fn read_zstd(
    frame: &mut FrameDecoder,
    packed: &mut impl BufRead,
    buffer: &mut [u8],
) -> io::Result<usize> {
    while frame.can_collect() == 0 {
        let step = if !frame.is_finished() {
            frame.decode_blocks(&mut *packed, BlockDecodingStrategy::UptoBlocks(1)).map(drop)
        } else if frame
            .get_checksum_from_data()
            .is_some_and(|sum| Some(sum) != frame.get_calculated_checksum())
        {
            return Err(io::Error::other("the checksum does not match"));
        } else if packed.fill_buf()?.is_empty() {
            return Ok(0);
        } else {
            frame.reset(&mut *packed)
        };
        match step {
            Ok(()) => {}
            Err(FrameDecoderError::ReadFrameHeaderError(ReadFrameHeaderError::SkipFrame {
                length,
                ..
            })) => {
                if io::copy(&mut packed.take(length.into()), &mut io::sink())? < length.into() {
                    return Err(io::ErrorKind::UnexpectedEof.into());
                }
            }
            Err(_) if packed.fill_buf()?.is_empty() => {
                return Err(io::ErrorKind::UnexpectedEof.into());
            }
            Err(error) => return Err(io::Error::other(error)),
        }
    }
    frame.read(buffer)
}
