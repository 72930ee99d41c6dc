//! What the vector encoders share: finding the numbers in 64 bytes by arithmetic on bit masks.

#![allow(unsafe_code)]

use std::mem::MaybeUninit;

use super::{Alphabet, portable};

pub(super) const WIDTH: usize = 64;

/// Room for a window's codes, which are at most half as many again, and for one more whole vector.
pub(super) type Room = [MaybeUninit<u8>; 3 * WIDTH];

/// One bit for each byte of a window, the first byte lowest.
#[derive(Clone, Copy)]
pub(super) struct Classes {
    pub digits: u64,
    pub zeros: u64,
    pub dots: u64,
    pub non_ascii: u64,
}

/// What to do with each byte of a window.
pub(super) struct Plan {
    /// How many bytes are encoded now. The others start the next window.
    pub len: usize,
    is_ascii: bool,
    /// The bytes that reach the key: all but leading zeros.
    pub kept: u64,
    /// The first significant digit of each number.
    pub firsts: u64,
    /// The last digit of each number.
    pub lasts: u64,
    pub dots_before_number: u64,
    pub dots_between_numbers: u64,
}

impl Plan {
    /// A window never ends where the next bytes could change its codes, so it may have no end.
    #[inline(always)]
    pub fn new(
        Classes { digits, zeros, dots, non_ascii }: Classes,
        remaining: usize,
    ) -> Option<Self> {
        let len = if remaining <= WIDTH {
            remaining
        } else {
            (!(digits | dots)).checked_ilog2()? as usize + 1
        };
        let inside = u64::MAX >> (WIDTH - len);
        let digits = digits & inside;
        let (before_digit, after_digit) = (digits >> 1, digits << 1);

        // Adding one at the start of a number carries through its leading zeros, and clears them.
        let zeros = zeros & before_digit;
        let leading_zeros = zeros & !zeros.wrapping_add(zeros & !after_digit);
        let significant = digits & !leading_zeros;
        Some(Self {
            len,
            is_ascii: non_ascii == 0,
            kept: inside & !leading_zeros,
            firsts: significant & !(significant << 1),
            lasts: digits & !before_digit,
            dots_before_number: dots & before_digit & !after_digit,
            dots_between_numbers: dots & before_digit & after_digit,
        })
    }

    #[inline(always)]
    pub fn done(&self, written: usize) -> Option<Step> {
        Some(Step { read: self.len as u16, written: written as u16, is_ascii: self.is_ascii })
    }
}

/// One instruction set's way to encode a window.
///
/// # Safety
///
/// `encode_window` must leave in `room` as many initialised bytes as it reports.
pub(super) unsafe trait Kernel: Copy {
    /// Encodes the start of `text`, unless it starts with a whole window of digits and dots.
    fn encode_window(self, alphabet: &Alphabet, text: &[u8], room: &mut Room) -> Option<Step>;

    #[inline(always)]
    fn encode(self, alphabet: &Alphabet, mut text: &[u8], key: &mut Vec<u8>) -> bool {
        let mut is_ascii = true;
        while !text.is_empty() {
            key.reserve(size_of::<Room>());
            let room = key.spare_capacity_mut().first_chunk_mut().expect("room was reserved");
            let Some(step) = self.encode_window(alphabet, text, room) else {
                text = portable::encode_digits_and_dots(alphabet, text, key);
                continue;
            };
            // SAFETY: the kernel promises that these bytes of the spare capacity are initialised.
            unsafe { key.set_len(key.len() + usize::from(step.written)) };
            text = &text[step.read.into()..];
            is_ascii &= step.is_ascii;
        }
        is_ascii
    }
}

/// What a kernel did. It is small enough to be returned in a register.
pub(super) struct Step {
    read: u16,
    written: u16,
    is_ascii: bool,
}
