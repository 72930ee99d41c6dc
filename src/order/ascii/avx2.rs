//! The encoder for AVX2. It ranks a window at once, then copies it out a number at a time.

#![allow(unsafe_code)]

use std::arch::x86_64::*;

use bytemuck::cast;

use super::Alphabet;
use super::window::{Classes, Kernel, Plan, Room, Step, WIDTH};

/// Proof that the processor has the instructions.
#[derive(Clone, Copy, Debug)]
pub(super) struct Avx2(());

impl Avx2 {
    pub fn detect() -> Option<Self> {
        (is_x86_feature_detected!("avx2") && is_x86_feature_detected!("bmi1")).then_some(Self(()))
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

#[target_feature(enable = "avx2,bmi1")]
fn encode_window(alphabet: &Alphabet, text: &[u8], room: &mut Room) -> Option<Step> {
    let mut padded = [0; WIDTH];
    let len = text.len().min(WIDTH);
    padded[..len].copy_from_slice(&text[..len]);
    let halves: [__m256i; 2] = cast(padded);
    let classes = Classes {
        digits: mask(halves, |bytes| {
            let values = _mm256_sub_epi8(bytes, splat(b'0'));
            _mm256_cmpeq_epi8(_mm256_min_epu8(values, splat(9)), values)
        }),
        zeros: mask(halves, |bytes| _mm256_cmpeq_epi8(bytes, splat(b'0'))),
        dots: mask(halves, |bytes| _mm256_cmpeq_epi8(bytes, splat(b'.'))),
        non_ascii: mask(halves, |bytes| bytes),
    };
    let plan = Plan::new(classes, text.len())?;

    let [low, high] = halves;
    let nothing = _mm256_setzero_si256();
    let high = if plan.len > WIDTH / 2 { rank(alphabet, high) } else { nothing };
    let codes: [u8; 2 * WIDTH] = cast([rank(alphabet, low), high, nothing, nothing]);

    // Copy all that is left; each number then writes over it from its own place on.
    room[..WIDTH].write_copy_of_slice(&codes[..WIDTH]);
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
        room[written..][..WIDTH].write_copy_of_slice(&codes[first..][..WIDTH]);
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
fn mask([low, high]: [__m256i; 2], test: impl Fn(__m256i) -> __m256i) -> u64 {
    let bits = |bytes| u64::from(_mm256_movemask_epi8(test(bytes)) as u32);
    bits(low) | bits(high) << 32
}

/// Looks every byte up in the alphabet. A shuffle holds 16 entries, so it takes eight of them.
#[inline]
#[target_feature(enable = "avx2")]
fn rank(alphabet: &Alphabet, bytes: __m256i) -> __m256i {
    let rows: [__m128i; 8] = cast(alphabet.codes);
    let mut codes = _mm256_min_epi8(bytes, _mm256_setzero_si256());
    for (row, entries) in (0..).zip(rows) {
        // Bytes of other rows saturate to an index with the top bit set, which picks zero.
        let picks = _mm256_adds_epu8(_mm256_xor_si256(bytes, splat(row << 4)), splat(0x70));
        codes = _mm256_or_si256(
            codes,
            _mm256_shuffle_epi8(_mm256_broadcastsi128_si256(entries), picks),
        );
    }
    codes
}
