//! The key of a whole line: its `-k` keys in turn, and then the line itself as a last resort.

use super::key_spec::{KeySpec, Modifiers};
use super::line_end::LineEnd;
use crate::order::{Order, bytes, directed, natural};

/// The flags that decide how lines compare.
#[derive(Default)]
pub(crate) struct Flags {
    /// The order of keys that name none of their own.
    pub text_order: Order,
    pub modifiers: Modifiers,
    pub keys: Vec<KeySpec>,
    pub separator: Option<u8>,
    /// Leave lines with equal keys tied, as `-s` and `-u` do.
    pub keep_ties: bool,
    pub line_end: LineEnd,
}

pub(crate) struct LineOrder {
    fields: Vec<Field>,
    separator: Option<u8>,
    last_resort: Option<Direction>,
    line_end: LineEnd,
}

#[derive(Clone, Copy, PartialEq)]
enum Direction {
    Forward,
    Reverse,
}

struct Field {
    spec: KeySpec,
    order: Order,
    /// Whether texts that the order finds equal, such as `a1` and `a01`, are told apart here.
    breaks_ties: bool,
    /// Whether the key is just the order's key of the whole line, which is worth a short cut.
    is_plain: bool,
}

impl Flags {
    /// The keys that are compared, each with the flags that it inherits.
    pub fn effective_keys(&self) -> Vec<KeySpec> {
        let whole_line = self.keys.is_empty().then(KeySpec::default);
        self.keys
            .iter()
            .copied()
            .chain(whole_line)
            .map(|key| key.inheriting(self.modifiers))
            .collect()
    }
}

impl LineOrder {
    pub fn new(flags: &Flags) -> Self {
        let mut fields: Vec<_> =
            flags.effective_keys().into_iter().map(|spec| Field::new(spec, flags)).collect();
        let direction = |reverse| if reverse { Direction::Reverse } else { Direction::Forward };
        let mut last_resort = (!flags.keep_ties).then_some(direction(flags.modifiers.reverse));

        // A last key that ends in the bytes of the whole line is a last resort already.
        if let Some(last) = fields.last_mut()
            && (last.breaks_ties || matches!(last.order, Order::Bytes))
            && last.spec.is_whole_line()
            && !last.spec.modifiers.ignore_case
        {
            last_resort = Some(direction(last.spec.modifiers.reverse));
            last.breaks_ties = false;
            if matches!(last.order, Order::Bytes) {
                fields.pop();
            }
        }
        for field in &mut fields {
            let Modifiers { ignore_case, reverse, .. } = field.spec.modifiers;
            field.is_plain =
                field.spec.is_whole_line() && !(ignore_case || reverse || field.breaks_ties);
        }
        Self { fields, separator: flags.separator, last_resort, line_end: flags.line_end }
    }

    /// Appends the key of `line`, which has lost its last terminator byte.
    #[inline]
    pub fn encode(&self, line: &[u8], key: &mut Vec<u8>) {
        let text = self.line_end.content(line);
        for field in &self.fields {
            if field.is_plain {
                field.order.encode(text, key);
            } else {
                field.encode(text, self.separator, key);
            }
        }
        match self.last_resort {
            Some(Direction::Forward) => key.extend_from_slice(text),
            Some(Direction::Reverse) => directed(true, key, |key| bytes::encode(text, key)),
            None => {}
        }
    }
}

impl Field {
    fn new(spec: KeySpec, flags: &Flags) -> Self {
        let order = match (spec.modifiers.kind, flags.text_order.clone()) {
            (Some(row), _) => row.order(),
            (None, Order::Natural(natural)) if spec.modifiers.ignore_case => {
                natural.case_sensitive(false).into()
            }
            (None, order) => order,
        };
        Self { spec, breaks_ties: matches!(order, Order::Natural(_)), order, is_plain: false }
    }

    #[inline(never)]
    fn encode(&self, line: &[u8], separator: Option<u8>, key: &mut Vec<u8>) {
        let text = self.spec.extract(line, separator);
        self.order.directed(self.spec.modifiers.reverse, key, |key| {
            if self.spec.modifiers.ignore_case {
                return self.encode_ignoring_case(text, key);
            }
            self.order.encode(text, key);
            if self.breaks_ties {
                bytes::encode(text, key);
            }
        });
    }

    fn encode_ignoring_case(&self, text: &[u8], key: &mut Vec<u8>) {
        if self.breaks_ties {
            self.order.encode(text, key);
            bytes::encode(&natural::without_case(text), key);
        } else {
            let mut folded = text.to_vec();
            self.order.fold_case(&mut folded);
            self.order.encode(&folded, key);
        }
    }
}
