//! Sizes with units, by their exact number of bytes.

use super::number::{Decimal, split_digits};
use super::{skip_blanks, split_while};

const PREFIXES: &[u8] = b"KMGTPEZYRQ";

#[inline(never)]
pub(super) fn encode(text: &[u8], key: &mut Vec<u8>) {
    let text = skip_blanks(text);
    let respelled = without_commas(text);
    let (number, rest) = Decimal::split(respelled.as_deref().unwrap_or(text));
    match unit(rest) {
        None => number.encode(0, key),
        Some(bytes) => {
            let digits = multiply(&[number.whole, number.fraction].concat(), bytes);
            let (whole, fraction) = digits.split_at(digits.len() - number.fraction.len());
            Decimal { whole, fraction, ..number }.encode(0, key);
        }
    }
}

/// Capitals, but for the `i` of `Ki` and the word `bytes`, which are units only in small letters.
pub(super) fn fold_case(text: &mut [u8]) {
    for word in text.split_mut(|byte| !byte.is_ascii_alphabetic()) {
        word.make_ascii_uppercase();
        if matches!(&*word, b"BYTES") {
            word.make_ascii_lowercase();
        } else if let [_, binary @ b'I'] = word {
            *binary = b'i';
        }
    }
}

/// The bytes in the unit that `text` starts with: `K` and `KiB` are 1024, `kB` and `KB` 1000.
fn unit(text: &[u8]) -> Option<u128> {
    let spaces = [" ", "\u{A0}", "\u{202F}"];
    let after_space = spaces.iter().find_map(|space| text.strip_prefix(space.as_bytes()));
    let (word, _) = split_while(after_space.unwrap_or(text), u8::is_ascii_alphanumeric);
    let (prefix, step) = match *word {
        [b'B'] | [b'b', b'y', b't', b'e', b's'] => return Some(1),
        [prefix @ (b'A'..=b'Z' | b'k')] => (prefix, 1024_u128),
        [prefix, b'i'] | [prefix, b'i' | b'I', b'B' | b'b'] => (prefix, 1024),
        [prefix, b'B' | b'b'] => (prefix, 1000),
        // After a space, `5m` and `2Mbps` could be a number and the next column.
        [prefix @ (b'm' | b'g' | b't')] | [prefix @ (b'A'..=b'Z' | b'k'), ..]
            if after_space.is_none() =>
        {
            (prefix, 1024)
        }
        _ => return None,
    };
    let power = PREFIXES.iter().position(|&known| known == prefix.to_ascii_uppercase())?;
    Some(step.pow(power as u32 + 1))
}

/// Respells `1,234 KB` as `1234 KB` and `1,5G` as `1.5G`. With no unit, a comma ends the number.
fn without_commas(text: &[u8]) -> Option<Vec<u8>> {
    let (number, rest) = split_while(text, |byte| matches!(byte, b'0'..=b'9' | b',' | b'.' | b'-'));
    if !number.contains(&b',') {
        return None;
    }
    unit(rest)?;
    let respelled = number.iter().enumerate().filter_map(|(at, &byte)| match byte {
        b',' if split_digits(&number[at + 1..]).0.len() == 3 => None,
        b',' => Some(b'.'),
        _ => Some(byte),
    });
    Some(respelled.chain(rest.iter().copied()).collect())
}

/// Long multiplication, so that no size is ever rounded.
fn multiply(digits: &[u8], factor: u128) -> Vec<u8> {
    let mut product = Vec::with_capacity(digits.len() + 32);
    let mut remaining = digits.iter().rev();
    let mut carry = 0;
    while remaining.len() > 0 || carry > 0 {
        carry += remaining.next().map_or(0, |digit| u128::from(digit - b'0')) * factor;
        product.push(b'0' + (carry % 10) as u8);
        carry /= 10;
    }
    product.reverse();
    product
}
