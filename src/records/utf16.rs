//! UTF-16 to UTF-8, a piece at a time.

use std::io;

use encoding_rs::{Decoder, DecoderResult, Encoding};

pub(super) struct Utf16 {
    decoder: Decoder,
    /// Bytes of the file that are decoded, its mark included.
    offset: u64,
}

impl Utf16 {
    pub fn new(encoding: &'static Encoding) -> Self {
        Self { decoder: encoding.new_decoder_without_bom_handling(), offset: 2 }
    }

    /// Decodes the next piece. Damage is an error: to replace it would change the user's text.
    pub fn decode(&mut self, piece: &[u8], is_last: bool) -> io::Result<Vec<u8>> {
        // Two bytes become at most three, and a few may wait from the piece before.
        let mut decoded = vec![0; 2 * piece.len() + 16];
        let (result, read, written) =
            self.decoder.decode_to_utf8_without_replacement(piece, &mut decoded, is_last);
        self.offset += read as u64;
        if let DecoderResult::Malformed(len, after) = result {
            let at = self.offset - u64::from(len + after);
            let message =
                format!("it starts with a UTF-16 mark, but is not valid UTF-16 at byte {at}");
            return Err(io::Error::new(io::ErrorKind::InvalidData, message));
        }
        decoded.truncate(written);
        Ok(decoded)
    }
}
