//! The encoder for AVX-512 with VBMI2. It has no branch that depends on the numbers in a window.

#![allow(unsafe_code)]

use std::arch::x86_64::*;

use bytemuck::cast;

use super::alphabet::Alphabet;
use super::window::{Classes, Kernel, Plan, Refusal, Room, Step, WIDTH};
use crate::order::features::Features;

/// Proof that the processor has the instructions.
#[derive(Clone, Copy, Debug)]
pub(super) struct Avx512(());

impl Avx512 {
    #[inline(always)]
    pub fn detect() -> Option<Self> {
        static FEATURES: Features = Features::new(|| {
            is_x86_feature_detected!("avx512bw")
                && is_x86_feature_detected!("avx512vbmi")
                && is_x86_feature_detected!("avx512vbmi2")
                && is_x86_feature_detected!("bmi2")
                && is_x86_feature_detected!("lzcnt")
                && is_x86_feature_detected!("popcnt")
        });
        FEATURES.are_present().then_some(Self(()))
    }
}

// SAFETY: each half writes a whole vector where the bytes counted so far end, and counts at most
// that vector. So the counted bytes have no gap, and two vectors fit in the room.
unsafe impl Kernel for Avx512 {
    #[inline]
    fn encode_window<const ASCII_ONLY: bool>(
        self,
        alphabet: &Alphabet,
        text: &[u8],
        room: &mut Room,
    ) -> Result<Step, Refusal> {
        // SAFETY: `self` only exists if `detect` found the features.
        unsafe { encode_window::<ASCII_ONLY>(alphabet, text, room) }
    }
}

/// The lane numbers 0 to 63.
const LANES: [u8; WIDTH] = lanes(1);
/// Picks lane 0 of one vector, lane 0 of another, lane 1 of the first, and so on.
const INTERLEAVE: [u8; WIDTH] = lanes(2);

const fn lanes(vectors: usize) -> [u8; WIDTH] {
    let mut lanes = [0; WIDTH];
    let mut lane = 0;
    while lane < WIDTH {
        lanes[lane] = (lane / vectors + lane % vectors * WIDTH) as u8;
        lane += 1;
    }
    lanes
}

#[target_feature(enable = "avx512bw,avx512vbmi,avx512vbmi2,bmi2,lzcnt,popcnt")]
fn encode_window<const ASCII_ONLY: bool>(
    alphabet: &Alphabet,
    text: &[u8],
    room: &mut Room,
) -> Result<Step, Refusal> {
    let splat = |byte: u8| _mm512_set1_epi8(byte as i8);

    let inside = _bzhi_u64(u64::MAX, text.len().min(WIDTH) as u32);
    // SAFETY: only the lanes of the mask are read, and they are all inside `text`.
    let bytes = unsafe { _mm512_maskz_loadu_epi8(inside, text.as_ptr().cast()) };
    let classes = Classes {
        digits: _mm512_cmplt_epu8_mask(_mm512_sub_epi8(bytes, splat(b'0')), splat(10)),
        zeros: _mm512_cmpeq_epi8_mask(bytes, splat(b'0')),
        dots: _mm512_cmpeq_epi8_mask(bytes, splat(b'.')),
        non_ascii: _mm512_movepi8_mask(bytes),
    };
    let plan = Plan::new::<ASCII_ONLY>(classes, text.len())?;

    let [low, high]: [__m512i; 2] = cast(alphabet.codes);
    let mut codes = _mm512_mask2_permutex2var_epi8(low, bytes, !classes.non_ascii, high);
    let before_digit = classes.dots & classes.digits >> 1;
    let between_digits = before_digit & classes.digits << 1;
    codes = _mm512_mask_mov_epi8(codes, before_digit, splat(alphabet.dot_before_number));
    codes = _mm512_mask_mov_epi8(codes, between_digits, splat(alphabet.dot_between_numbers));

    // Each number's length code, in the lane of its first digit.
    let firsts = _mm512_maskz_compress_epi8(plan.firsts, cast(LANES));
    let lasts = _mm512_maskz_compress_epi8(plan.lasts, cast(LANES));
    let lengths = _mm512_add_epi8(_mm512_sub_epi8(lasts, firsts), splat(alphabet.number + 1));
    let lengths = _mm512_maskz_expand_epi8(plan.firsts, lengths);

    // Put a length lane before every code, half a window at a time, and drop the unused ones.
    let mut written = 0;
    for half in [0, 32] {
        let picks = _mm512_add_epi8(cast(INTERLEAVE), splat(half));
        let pairs = _mm512_permutex2var_epi8(lengths, picks, codes);
        let used = _pdep_u64(plan.firsts >> half, 0x5555_5555_5555_5555)
            | _pdep_u64(plan.kept >> half, 0xAAAA_AAAA_AAAA_AAAA);
        let packed: [u8; WIDTH] = cast(_mm512_maskz_compress_epi8(used, pairs));
        room[written..][..WIDTH].write_copy_of_slice(&packed);
        written += used.count_ones() as usize;
        if plan.len <= WIDTH / 2 {
            break;
        }
    }
    Ok(plan.done(written))
}
