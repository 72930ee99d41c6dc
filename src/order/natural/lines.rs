//! The keys of many lines in one pass, in which every vector is full however short the lines are.

use super::Natural;
use super::fold::BulkSpeller;
use crate::order::END;
use crate::order::ascii::{self, Alphabet};

/// A terminator is a control character. So it ends a number, a dot and a run of marks, as the end
/// of a text does, and only its code has to change.
#[derive(Clone)]
pub(crate) struct LinesEncoder {
    alphabet: Alphabet,
    case_sensitive: bool,
    speller: BulkSpeller,
}

impl LinesEncoder {
    /// `None` if a switch makes the order read more than characters and whole numbers.
    pub fn new(order: &Natural, terminator: u8) -> Option<Self> {
        debug_assert!(terminator.is_ascii_control());
        (!order.has_more_than_case()).then(|| Self {
            alphabet: order.alphabet().with_code(terminator, END),
            case_sensitive: order.case_sensitive,
            speller: BulkSpeller::default(),
        })
    }

    /// Appends the keys of lines that each have their terminator, or else refuses.
    pub fn encode(&mut self, text: &[u8], keys: &mut Vec<u8>) -> bool {
        if text.len() > BulkSpeller::LONGEST {
            return false;
        }
        ascii::try_encode(&self.alphabet, text, keys)
            || self
                .speller
                .spell(text, self.case_sensitive)
                .map(|spelled| ascii::encode(&self.alphabet, spelled, keys))
                .is_some()
    }
}
