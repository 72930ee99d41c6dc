//! The codes that an order gives to ASCII characters.

use crate::order::{END, number};

/// What each ASCII character becomes in a key. Digits stay as they are, behind their count.
pub(crate) struct Alphabet {
    pub codes: [u8; 128],
    /// The first of the codes that start a number.
    pub number: u8,
    /// Replaces the code of a dot that has a digit after it, but none before.
    pub dot_before_number: u8,
    /// Replaces the code of a dot that has a digit on each side.
    pub dot_between_numbers: u8,
}

impl Alphabet {
    /// The code of a byte that is no digit. A byte that is not ASCII is its own code.
    #[inline]
    pub fn code(&self, byte: u8) -> u8 {
        self.codes.get(usize::from(byte)).copied().unwrap_or(byte)
    }

    /// The code of a dot that has a digit after it.
    #[inline]
    pub fn dot_before_digit(&self, after_number: bool) -> u8 {
        if after_number { self.dot_between_numbers } else { self.dot_before_number }
    }
}

/// Hands out codes in rising order. A character keeps the first code that it is given.
pub(crate) struct AlphabetBuilder {
    codes: [u8; 128],
    number: u8,
    next: u8,
}

impl AlphabetBuilder {
    const UNSET: u8 = END;

    pub const fn new() -> Self {
        let mut codes = [Self::UNSET; 128];
        let mut digit = b'0';
        while digit <= b'9' {
            codes[digit as usize] = digit;
            digit += 1;
        }
        Self { codes, number: Self::UNSET, next: END + 1 }
    }

    /// Takes a code that belongs to no character.
    pub const fn reserve(&mut self) -> u8 {
        self.next += 1;
        self.next - 1
    }

    pub const fn add(&mut self, mut characters: &[u8]) {
        while let [first, rest @ ..] = characters {
            if self.codes[*first as usize] == Self::UNSET {
                self.codes[*first as usize] = self.reserve();
            }
            characters = rest;
        }
    }

    pub const fn add_range(&mut self, mut first: u8, last: u8) {
        while first <= last {
            self.add(&[first]);
            first += 1;
        }
    }

    pub const fn add_numbers(&mut self) {
        self.number = self.next;
        self.next += number::CODES;
    }

    /// The alphabet, with one code for dots wherever they stand.
    pub const fn build(self) -> Alphabet {
        let Self { codes, number, .. } = self;
        let dot = codes[b'.' as usize];
        Alphabet { codes, number, dot_before_number: dot, dot_between_numbers: dot }
    }
}
