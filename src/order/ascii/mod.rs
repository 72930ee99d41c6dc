//! The hot loop of the natural and version orders: rank each byte, and put its length before each
//! number. The widest instruction set that the processor has is chosen at run time.

mod alphabet;
#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
mod portable;
#[cfg(target_arch = "x86_64")]
mod window;

use std::sync::LazyLock;

pub(super) use alphabet::{Alphabet, AlphabetBuilder};
#[cfg(target_arch = "x86_64")]
use window::Kernel;

/// Appends the codes of `text`, and tells whether it was all ASCII. Other bytes are copied as they
/// are, so a caller can first replace what is not ASCII by the codes that it wants.
#[inline(always)]
pub(super) fn encode(alphabet: &Alphabet, text: &[u8], key: &mut Vec<u8>) -> bool {
    static FASTEST: LazyLock<Backend> =
        LazyLock::new(|| Backend::available().next().unwrap_or(Backend::Portable));
    FASTEST.encode(alphabet, text, key)
}

#[derive(Clone, Copy, Debug)]
enum Backend {
    #[cfg(target_arch = "x86_64")]
    Avx512(avx512::Avx512),
    #[cfg(target_arch = "x86_64")]
    Avx2(avx2::Avx2),
    Portable,
}

impl Backend {
    /// Those that this processor can run, fastest first.
    fn available() -> impl Iterator<Item = Self> {
        [
            #[cfg(target_arch = "x86_64")]
            avx512::Avx512::detect().map(Self::Avx512),
            #[cfg(target_arch = "x86_64")]
            avx2::Avx2::detect().map(Self::Avx2),
            Some(Self::Portable),
        ]
        .into_iter()
        .flatten()
    }

    #[inline(always)]
    fn encode(self, alphabet: &Alphabet, text: &[u8], key: &mut Vec<u8>) -> bool {
        match self {
            #[cfg(target_arch = "x86_64")]
            Self::Avx512(backend) => backend.encode(alphabet, text, key),
            #[cfg(target_arch = "x86_64")]
            Self::Avx2(backend) => backend.encode(alphabet, text, key),
            Self::Portable => portable::encode(alphabet, text, key),
        }
    }
}

/// Checks every back end that this processor can run against the portable one.
#[cfg(any(test, fuzzing))]
pub(crate) fn assert_backends_agree(text: &[u8]) {
    let encoded = |backend: Backend| {
        let mut key = vec![7];
        (backend.encode(&super::natural::IGNORING_CASE, text, &mut key), key)
    };
    for backend in Backend::available() {
        assert_eq!(encoded(backend), encoded(Backend::Portable), "{backend:?} on {text:?}");
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    #[test]
    fn every_byte_is_encoded_alike_at_every_position() {
        for byte in 0..=u8::MAX {
            for padding in 0..130 {
                assert_backends_agree(&[&b"x".repeat(padding)[..], &[b'1', byte, b'0']].concat());
            }
        }
    }

    #[test]
    fn numbers_of_every_length_cross_the_window_at_every_position() {
        for padding in 0..70 {
            for len in 1..140 {
                for (digit, after) in [("0", ""), ("0", "7.5"), ("9", ""), ("9", ".x")] {
                    let text = format!("{}.{}{after}", "x".repeat(padding), digit.repeat(len));
                    assert_backends_agree(text.as_bytes());
                }
            }
        }
    }

    proptest! {
        #![proptest_config(crate::seeded(2000))]

        #[test]
        fn backends_agree(text in "([0-9]{1,80}|0{1,5}|[.]{1,2}|[a-cA-C/ é]{1,3}|1a1a1a1a){0,40}") {
            assert_backends_agree(text.as_bytes());
        }

        #[test]
        fn backends_agree_on_dense_numbers(text in "[01.a]{0,200}") {
            assert_backends_agree(text.as_bytes());
        }
    }
}
