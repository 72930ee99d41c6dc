//! Many keys in one buffer.

/// This many bytes can be read at any place in a key, its end included.
pub(super) const PADDING: usize = 32;

pub(super) trait KeyTable {
    fn count(&self) -> usize;
    fn key(&self, index: usize) -> PaddedKey<'_>;
}

#[derive(Default)]
pub(super) struct Keys {
    bytes: Vec<u8>,
    /// Where each key starts, and then where the last one ends.
    bounds: Vec<usize>,
}

/// A key, with the bytes that happen to follow it: a fixed-size read is faster than an exact one.
#[derive(Clone, Copy)]
pub(super) struct PaddedKey<'a> {
    padded: &'a [u8],
    pub len: usize,
}

impl<'a> PaddedKey<'a> {
    /// `padded` must hold enough after the key for every `chunk` that is asked for.
    #[inline]
    pub fn new(padded: &'a [u8], len: usize) -> Self {
        Self { padded, len }
    }

    #[inline]
    pub fn bytes(self) -> &'a [u8] {
        &self.padded[..self.len]
    }

    /// `N` bytes from `depth` on. Those past the key's end mean nothing.
    #[inline]
    pub fn chunk<const N: usize>(self, depth: usize) -> [u8; N] {
        *self.padded[depth..].first_chunk().expect("keys are padded")
    }
}

impl Keys {
    /// Replaces the keys by those of `items`.
    #[inline]
    pub fn fill<T>(
        &mut self,
        items: impl IntoIterator<Item = T>,
        mut encode: impl FnMut(T, &mut Vec<u8>),
    ) {
        self.bytes.clear();
        self.bounds.clear();
        self.bounds.push(0);
        for item in items {
            encode(item, &mut self.bytes);
            self.bounds.push(self.bytes.len());
        }
        self.bytes.extend_from_slice(&[0; PADDING]);
    }
}

impl KeyTable for Keys {
    #[inline]
    fn count(&self) -> usize {
        self.bounds.len() - 1
    }

    #[inline]
    fn key(&self, index: usize) -> PaddedKey<'_> {
        let (end, start) = (self.bounds[index + 1], self.bounds[index]);
        PaddedKey::new(&self.bytes[start..], end - start)
    }
}
