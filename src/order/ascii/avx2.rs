//! The encoder for AVX2. It ranks a window at once, then copies it out a number at a time.

#![allow(unsafe_code)]

use std::arch::x86_64::*;

use bytemuck::{cast, cast_slice};

use super::Alphabet;
use super::window::{Classes, Kernel, Plan, Room, Step};

/// Proof that the processor has the instructions.
#[derive(Clone, Copy, Debug)]
pub(super) struct Avx2(());

impl Avx2 {
    pub fn detect() -> Option<Self> {
        let present = is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2");
        present.then_some(Self(()))
    }
}

// SAFETY: it counts only bytes that it has copied, never more than a window past its last copy.
unsafe impl Kernel for Avx2 {
    #[inline]
    fn encode_window(self, alphabet: &Alphabet, text: &[u8], room: &mut Room) -> Option<Step> {
        // SAFETY: `self` only exists if `detect` found the features.
        unsafe { encode_window(alphabet, text, room) }
    }
}

const LANES: usize = size_of::<__m256i>();

#[target_feature(enable = "avx2,bmi1,bmi2")]
fn encode_window(alphabet: &Alphabet, text: &[u8], room: &mut Room) -> Option<Step> {
    match text.split_first_chunk::<LANES>() {
        None => encode_vectors(alphabet, [load_short(text)], text.len(), room),
        Some((&low, rest)) => {
            let high =
                rest.first_chunk::<LANES>().map_or_else(|| load_short(rest), |&all| cast(all));
            encode_vectors(alphabet, [cast(low), high], text.len(), room)
        }
    }
}

/// Loads text that is shorter than a vector. The lanes after it hold zeros, or bytes of the text.
/// A padded copy would be simpler, but a load has to wait until such a copy reaches the cache.
#[inline]
#[target_feature(enable = "avx2,bmi2")]
fn load_short(text: &[u8]) -> __m256i {
    let (words, odd_bytes) = text.as_chunks::<4>();
    let tail = match text.last_chunk() {
        Some(&last) => u32::from_le_bytes(last).unbounded_shr(32 - 8 * odd_bytes.len() as u32),
        None => odd_bytes.iter().rfold(0, |tail, &byte| tail << 8 | u32::from(byte)),
    };
    let places = _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7);
    let inside = _mm256_cmpgt_epi32(_mm256_set1_epi32(words.len() as i32), places);
    // SAFETY: only the lanes of the mask are read, and they are all inside `words`.
    let words = unsafe { _mm256_maskload_epi32(words.as_ptr().cast(), inside) };
    _mm256_blendv_epi8(_mm256_set1_epi32(tail as i32), words, inside)
}

#[inline]
#[target_feature(enable = "avx2,bmi1,bmi2")]
fn encode_vectors<const N: usize>(
    alphabet: &Alphabet,
    vectors: [__m256i; N],
    remaining: usize,
    room: &mut Room,
) -> Option<Step> {
    let classes = Classes {
        digits: mask(vectors, |bytes| {
            let values = _mm256_sub_epi8(bytes, splat(b'0'));
            _mm256_cmpeq_epi8(_mm256_min_epu8(values, splat(9)), values)
        }),
        zeros: mask(vectors, |bytes| _mm256_cmpeq_epi8(bytes, splat(b'0'))),
        dots: mask(vectors, |bytes| _mm256_cmpeq_epi8(bytes, splat(b'.'))),
        non_ascii: mask(vectors, |bytes| bytes),
    };
    let plan = Plan::new(classes, remaining)?;

    let mut padded = [[_mm256_setzero_si256(); N]; 2];
    for (codes, bytes) in padded[0].iter_mut().zip(vectors) {
        *codes = rank(alphabet, bytes);
    }
    let codes: &[u8] = cast_slice(padded.as_flattened());
    let width = N * LANES;

    // Copy all that is left; each number then writes over it from its own place on.
    room[..width].write_copy_of_slice(&codes[..width]);
    let (mut firsts, mut lasts) = (plan.firsts, plan.lasts);
    let mut starts = (plan.firsts | !plan.kept) & !(!plan.kept << 1);
    let (mut read, mut written) = (0, 0);
    while firsts != 0 {
        let [start, first, last] =
            [starts, firsts, lasts].map(|bits| bits.trailing_zeros() as usize);
        written += start - read;
        if ((plan.dots_before_number | plan.dots_between_numbers) << 1) >> start & 1 != 0 {
            let after_number = (plan.dots_between_numbers << 1) >> start & 1 != 0;
            room[written - 1].write(alphabet.dot_before_digit(after_number));
        }
        room[written].write(alphabet.number + (last - first + 1) as u8);
        written += 1;
        room[written..][..width].write_copy_of_slice(&codes[first..][..width]);
        read = first;
        [starts, firsts, lasts] = [starts, firsts, lasts].map(|bits| _blsr_u64(bits));
    }
    plan.done(written + plan.len - read)
}

#[inline]
#[target_feature(enable = "avx2")]
fn splat(byte: u8) -> __m256i {
    _mm256_set1_epi8(byte as i8)
}

/// The top bit of every lane that `test` returns.
#[inline]
#[target_feature(enable = "avx2")]
fn mask<const N: usize>(vectors: [__m256i; N], test: impl Fn(__m256i) -> __m256i) -> u64 {
    let bits = |bytes| u64::from(_mm256_movemask_epi8(test(bytes)) as u32);
    vectors.into_iter().rfold(0, |higher, bytes| higher << LANES | bits(bytes))
}

/// Looks every byte up in the alphabet. A shuffle holds 16 entries, so it takes eight of them: each
/// row that a byte reaches turns its code from that of the row before into its own.
#[inline]
#[target_feature(enable = "avx2")]
fn rank(alphabet: &Alphabet, mut bytes: __m256i) -> __m256i {
    let mut codes = _mm256_min_epi8(bytes, _mm256_setzero_si256());
    let mut previous = _mm256_setzero_si256();
    for row in cast::<_, [__m128i; 8]>(alphabet.codes) {
        let row = _mm256_broadcastsi128_si256(row);
        // A negative index picks zero.
        let change = _mm256_shuffle_epi8(_mm256_xor_si256(previous, row), bytes);
        codes = _mm256_xor_si256(codes, change);
        (previous, bytes) = (row, _mm256_subs_epi8(bytes, splat(16)));
    }
    codes
}
