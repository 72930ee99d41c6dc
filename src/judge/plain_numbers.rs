//! The bulk of a large input or answer, numbers with whitespace between them, on every core.

use super::AnswerWriter;
use super::scanner::{Scanner, is_whitespace};
use crate::engine::memory::large_vec;
use crate::engine::parallel::{self, Threads};
use crate::order::number::leading_digits;
use crate::system;

/// The bytes that are looked at for one number.
const WINDOW: usize = 24;
/// The digits of `u64::MAX`.
const MAX_DIGITS: usize = 20;
const POWERS: [u64; MAX_DIGITS] = {
    let (mut powers, mut exponent) = ([1; _], 1);
    while exponent < MAX_DIGITS {
        powers[exponent] = 10 * powers[exponent - 1];
        exponent += 1;
    }
    powers
};

/// Reads up to `count` numbers. It stops a little before the end, and before any piece of the text
/// that has something else in it, so that the careful reader finds every fault.
pub(super) fn read(scanner: &mut Scanner, count: usize) -> system::Result<Vec<u64>> {
    /// Enough to pay for starting the threads, and small enough to stay in the shared cache.
    const ROUND: usize = 4 << 20;
    let round = ROUND.min(count.saturating_mul(WINDOW));
    // A wrong count must not ask for far more memory than the text could fill.
    let mut values = large_vec(count.min(16 * scanner.peek(round)?.len()))?;
    loop {
        let mut position = scanner.position;
        let text = scanner.peek(round)?;
        let pieces = cut(text);
        let threads = if pieces.len() > 1 { Threads::default().count() } else { 1 };
        let (mut due, mut used) = (pieces.iter(), 0);
        let parse_piece = |(): &mut (), &(start, end): &_, numbers: &mut Vec<_>| {
            if parse(&text[start..end + WINDOW], numbers).is_none() {
                numbers.clear();
            }
        };
        let outcome = parallel::in_order(
            threads,
            &pieces,
            || (),
            parse_piece,
            |numbers| {
                let fits = (1..=count - values.len()).contains(&numbers.len());
                let &(start, end) = due.next().filter(|_| fits).ok_or(())?;
                values.extend_from_slice(numbers);
                position.pass_ascii(&text[start..end]);
                used = end;
                Ok::<_, ()>(())
            },
        );
        scanner.skip(used, position);
        if outcome.is_err() || used == 0 {
            return Ok(values);
        }
    }
}

/// The starts and ends of pieces that end with a word, and have a window's worth of text after them.
fn cut(text: &[u8]) -> Vec<(usize, usize)> {
    const PIECE: usize = 1 << 16;
    let text = &text[..text.len().saturating_sub(WINDOW)];
    let mut end = 0;
    let next = || {
        let start = end;
        let mut pairs = text[start..text.len().min(start + PIECE)].windows(2);
        end += 1 + pairs.rposition(|pair| !is_whitespace(pair[0]) && is_whitespace(pair[1]))?;
        Some((start, end))
    };
    std::iter::from_fn(next).collect()
}

/// Appends the numbers that start before the last window of `text`, if it has nothing else.
fn parse(text: &[u8], numbers: &mut Vec<u64>) -> Option<()> {
    let mut rest = text;
    while let [first, window @ ..] = rest
        && let Some(window) = window.first_chunk::<WINDOW>()
    {
        if !is_whitespace(*first) {
            return None;
        }
        let (value, len) = leading_number(window)?;
        if len > 0 {
            numbers.push(value);
        }
        rest = &rest[1 + len..];
    }
    Some(())
}

/// The value and the length of the digits that `window` starts with, unless they are too many.
#[inline]
fn leading_number(window: &[u8; WINDOW]) -> Option<(u64, usize)> {
    let (mut value, mut len) = (0_u64, 0);
    for &word in window.as_chunks().0 {
        let word = u64::from_le_bytes(word);
        // A branch here lets the processor guess where the next number starts.
        match leading_digits(word) {
            8 => value = value.checked_mul(POWERS[8])?.checked_add(value_of(word, 8))?,
            fewer => {
                let value = value.checked_mul(POWERS[fewer])?.checked_add(value_of(word, fewer))?;
                return Some((value, len + fewer));
            }
        }
        len += 8;
    }
    None
}

/// The number that the first `len` bytes of `word` spell. Each step joins neighbouring groups.
#[inline]
fn value_of(word: u64, len: usize) -> u64 {
    let singles = (word & 0x0F0F_0F0F_0F0F_0F0F).unbounded_shl(64 - 8 * len as u32);
    let pairs = (singles.wrapping_mul(10 << 8 | 1) >> 8) & 0x00FF_00FF_00FF_00FF;
    let fours = (pairs.wrapping_mul(100 << 16 | 1) >> 16) & 0x0000_FFFF_0000_FFFF;
    fours.wrapping_mul(10_000 << 32 | 1) >> 32
}

/// Writes `values` as one line, with spaces between them.
pub(super) fn write(values: &[u64], writer: &mut AnswerWriter) -> system::Result<()> {
    const BLOCK: usize = 1 << 12;
    let Some((last, others)) = values.split_last() else { return writer(b"\n") };
    let blocks: Vec<_> = others.chunks(BLOCK).collect();
    let threads = if blocks.len() > 1 { Threads::default().count() } else { 1 };
    let new_room = || vec![0; BLOCK.min(others.len()) * (MAX_DIGITS + 1)];
    let spell_block = |room: &mut Vec<u8>, block: &&[u64], text: &mut Vec<u8>| {
        text.extend_from_slice(spell(block, room));
    };
    parallel::in_order(threads, &blocks, new_room, spell_block, &mut *writer)?;
    writer(format!("{last}\n").as_bytes())
}

/// The values, each with a space after it. They are written from last to first with all their
/// leading zeros, which the next then overwrites, so that no step depends on a length.
fn spell<'a>(values: &[u64], room: &'a mut [u8]) -> &'a [u8] {
    static FOURS: [[u8; 4]; 10_000] = {
        let (mut fours, mut value) = ([[0; _]; _], 0);
        while value < 10_000 {
            let digits = [value / 1000, value / 100 % 10, value / 10 % 10, value % 10];
            let digits = digits[0] | digits[1] << 8 | digits[2] << 16 | digits[3] << 24;
            fours[value as usize] = u32::to_le_bytes(digits | 0x3030_3030);
            value += 1;
        }
        fours
    };
    let mut start = room.len();
    for &value in values.iter().rev() {
        let (upper, low) = (value / POWERS[8], (value % POWERS[8]) as u32);
        let (top, high) = ((upper / POWERS[8]) as u32, (upper % POWERS[8]) as u32);
        let fours = [top, high / 10_000, high % 10_000, low / 10_000, low % 10_000];
        let place = &mut room[start - (MAX_DIGITS + 1)..start];
        for (index, &four) in fours.iter().enumerate() {
            place[4 * index..][..4].copy_from_slice(&FOURS[four as usize]);
        }
        place[MAX_DIGITS] = b' ';
        // 1233 / 4096 is log10(2), so this is the count of digits or one less.
        let about = ((value | 1).ilog2() as usize + 1) * 1233 / 4096;
        start -= about + usize::from((value | 1) >= POWERS[about]) + 1;
    }
    &room[start..]
}
