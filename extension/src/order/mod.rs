//! An order whose operations start no thread, and report a lack of memory as an error.

#[cfg(test)]
mod tests;

use std::cmp::Ordering;

use digitsort::Sorter;

use crate::error::{Error, Result};
use crate::memory;

pub struct Order {
    sorter: Sorter,
    /// The memory that it may take for a thread's cache, on top of what its work needs.
    cache: usize,
}

impl Default for Order {
    fn default() -> Self {
        Self::new(digitsort::Order::default())
    }
}

impl Order {
    /// For an order that has no locale.
    fn new(order: digitsort::Order) -> Self {
        Self { sorter: Sorter::new(order).threads(1), cache: 0 }
    }

    /// Parses an order with its switches, such as `natural,decimal`.
    pub fn parse(name: &[u8]) -> Result<Self> {
        let order = parse(name)?;
        let cache = if names_locale(&order.to_string()) { memory::WORD_CACHE } else { 0 };
        Ok(Self { cache, ..Self::new(order) })
    }

    /// Like [`Self::parse`], but refuses an order whose keys may change between releases, since an
    /// index on those would be corrupt after an upgrade.
    pub fn parse_stable(name: &[u8]) -> Result<Self> {
        let order = parse(name)?;
        let name = String::from_utf8_lossy(name);
        // The order `number` only takes its decimal mark from a locale, and does not remember that.
        let names_locale = names_locale(&name);
        if order.has_stable_key() && !names_locale {
            return Ok(Self::new(order));
        }
        let advice = if names_locale { "leave out the locale" } else { "choose another order" };
        Err(Error::bad_order(format_args!(
            "the keys of the order {name:?} may change between releases, \
             which would corrupt an index; {advice}"
        )))
    }

    pub fn key(&self, text: &[u8]) -> Result<Vec<u8>> {
        let mut key = KeyBuffer::default();
        key.append(self, text)?;
        Ok(key.bytes)
    }

    pub fn compare(&self, a: &[u8], b: &[u8]) -> Result<Ordering> {
        memory::check(memory::for_comparing(a, b).saturating_add(self.cache))?;
        Ok(self.sorter.compare(a, b))
    }

    pub fn argsort(&self, texts: &[&[u8]]) -> Result<Vec<usize>> {
        memory::check(memory::for_sorting(texts).saturating_add(self.cache))?;
        Ok(self.sorter.try_argsort(texts)?)
    }
}

fn names_locale(name: &str) -> bool {
    let mut switches = name.split(',').filter_map(|word| word.split_once('='));
    switches.any(|(switch, _)| switch.trim() == "locale")
}

fn parse(name: &[u8]) -> Result<digitsort::Order> {
    memory::check(memory::for_scratch(name.len()))?;
    String::from_utf8_lossy(name).parse().map_err(Error::bad_order)
}

/// Compares in the natural order, which needs no memory for ASCII.
pub fn compare_naturally(a: &[u8], b: &[u8]) -> Result<Ordering> {
    if !(a.is_ascii() && b.is_ascii()) {
        memory::check(memory::for_comparing(a, b))?;
    }
    Ok(digitsort::compare(a, b))
}

/// Keys, one after another.
#[derive(Default)]
pub struct KeyBuffer {
    bytes: Vec<u8>,
    /// The scratch space that has been found available since `bytes` last grew.
    checked_scratch: usize,
}

impl KeyBuffer {
    #[inline]
    pub fn append(&mut self, order: &Order, text: &[u8]) -> Result<()> {
        let key = memory::for_key(text.len());
        let scratch = memory::for_scratch(text.len()).saturating_add(order.cache);
        if key > self.bytes.spare_capacity_mut().len() || scratch > self.checked_scratch {
            self.bytes.try_reserve(key)?;
            memory::check(scratch)?;
            self.checked_scratch = scratch;
        }
        order.sorter.append_key(text, &mut self.bytes);
        Ok(())
    }

    pub fn as_bytes(&self) -> &[u8] {
        &self.bytes
    }
}
