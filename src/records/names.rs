//! The names of a table's columns.

use std::fmt::{self, Display};

use bstr::ByteSlice;
use icu_normalizer::DecomposingNormalizerBorrowed;

use super::csv::Cell;
use crate::order::natural::without_case;
use crate::system::Quoted;

#[derive(Clone, Debug, Default)]
pub(crate) struct Names(Vec<Vec<u8>>);

impl Names {
    pub(super) fn new(cells: &[Cell]) -> Self {
        Self(cells.iter().map(|cell| cell.value().into_owned()).collect())
    }

    pub fn count(&self) -> usize {
        self.0.len()
    }

    /// The columns, from 0, that have exactly this name, or else one like it.
    pub fn find(&self, wanted: &[u8]) -> Vec<usize> {
        let matching = |is_match: &dyn Fn(&[u8]) -> bool| -> Vec<_> {
            (0..self.count()).filter(|&column| is_match(&self.0[column])).collect()
        };
        match matching(&|name| name == wanted) {
            exact if !exact.is_empty() || bare(wanted).is_empty() => exact,
            _ => matching(&|name| are_alike(name, wanted)),
        }
    }

    /// The first column where the two differ, and its name in each that has it.
    pub(super) fn difference<'a>(&'a self, other: &'a Self) -> Option<(usize, [&'a [u8]; 2])> {
        let names = |column: usize| {
            [self, other].map(|names| names.0.get(column).map_or(&[][..], Vec::as_slice))
        };
        let columns = 0..self.count().max(other.count());
        columns.map(|column| (column, names(column))).find(|(_, [a, b])| !are_alike(a, b))
    }

    pub fn are_utf8(&self) -> bool {
        self.0.iter().all(|name| str::from_utf8(name).is_ok())
    }
}

/// A name without the blanks around it, or the `#` that starts a header such as VCF's.
fn bare(name: &[u8]) -> &[u8] {
    name.trim_start_with(|first| first.is_whitespace() || first == '#')
        .trim_end_with(char::is_whitespace)
}

fn are_alike(a: &[u8], b: &[u8]) -> bool {
    let folded = |name: &str| {
        without_case(DecomposingNormalizerBorrowed::new_nfd().normalize(name).as_bytes())
    };
    match [a, b].map(|name| str::from_utf8(bare(name))) {
        [Ok(a), Ok(b)] if !(a.is_ascii() && b.is_ascii()) => folded(a) == folded(b),
        _ => bare(a).eq_ignore_ascii_case(bare(b)),
    }
}

impl Display for Names {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        const MOST: usize = 200;
        for (column, name) in self.0.iter().take(MOST).enumerate() {
            write!(out, "{}{}", if column == 0 { "" } else { ", " }, Quoted::excerpt(name))?;
        }
        match self.count().saturating_sub(MOST) {
            0 => Ok(()),
            more => write!(out, " and {more} more"),
        }
    }
}
