//! Families of names, and the numbers that vary in them.
//!
//! A *family* is the names that are the same up to their first number. A *column* is one number of
//! those names that have the same text everywhere before it:
//!
//! ```text
//! Vol 1 Ch 9          The volumes are the first column, and the chapters the second.
//! Vol 1 Ch 10.5       The 5 is in a third, which is a fraction.
//! Vol 2 Ch 11 Act 4   The 4 is in another third, which is part of a title.
//! ```

use std::collections::HashSet;

use super::name::Name;
use crate::rename::count::partition;

type Names<'a> = Vec<&'a Name<'a>>;

pub(super) struct Column<'a> {
    /// How many numbers are before it.
    pub position: usize,
    /// Ordered by their values, up to and with this one.
    pub names: Names<'a>,
}

pub(super) fn families<'a>(names: &'a [Name<'a>]) -> impl Iterator<Item = Names<'a>> {
    let alike = partition(names, |name| name.lead(0)).into_iter();
    alike.flat_map(dates_apart).flat_map(times_apart).map(without_lone_word)
}

/// `IMG_20240105_1200` is from another camera than `IMG_7`. But `2001_5` goes with `7_5`.
fn dates_apart(names: Names) -> Vec<Names> {
    let undated: HashSet<_> =
        names.iter().filter(|name| !name.is_dated()).map(|name| name.lead(1)).collect();
    partition(names, |name| undated.contains(&name.lead(1)))
}

/// `1999 Live` is not among the tracks up to 12. But it is among those up to 500.
fn times_apart(names: Names) -> Vec<Names> {
    let digits = |name: &&Name| name.value(0).len();
    let longest = names.iter().filter(|name| !name.may_be_time()).map(digits).max().unwrap_or(0);
    partition(names, |name| Some(digits(name)).filter(|&digits| digits > longest + 1))
}

/// Among `1 Intro` and `12 End`, the 2 of `2Pac` is a letter.
fn without_lone_word(mut names: Names) -> Names {
    if names.len() > 2 && names.iter().filter(|name| name.starts_with_word()).count() == 1 {
        names.retain(|name| !name.starts_with_word());
    }
    names
}

/// The columns of a family that count something: they vary, and are no title and no fraction.
pub(super) fn counts<'a>(family: Names<'a>) -> Vec<Column<'a>> {
    let size = family.len();
    let mut counts = Vec::new();
    // Each column comes with the size of the one before it, and whether it is itself in a title.
    let mut pending = vec![(Column::new(0, family), size, false)];
    while let Some((column, size_before, is_title)) = pending.pop() {
        for next in column.next_columns() {
            let is_title = !next.decides_order() && (is_title || !next.goes_on_numbering(size));
            pending.push((next, column.names.len(), is_title));
        }
        if !is_title && column.varies() && !column.is_fraction(size_before) {
            counts.push(column);
        }
    }
    counts
}

impl<'a> Column<'a> {
    fn new(position: usize, mut names: Names<'a>) -> Self {
        names.sort_by(|a, b| a.values_before(position + 1).cmp(b.values_before(position + 1)));
        Self { position, names }
    }

    pub fn spellings(&self) -> impl Iterator<Item = &'a [u8]> + Clone {
        self.names.iter().map(|name| name.spelling(self.position))
    }

    /// The names whose earlier numbers are equal, such as the episodes of each season.
    pub fn runs(&self) -> impl Iterator<Item = &[&'a Name<'a>]> {
        self.names
            .chunk_by(|a, b| a.values_before(self.position).eq(b.values_before(self.position)))
    }

    fn next_columns(&self) -> impl Iterator<Item = Self> {
        let position = self.position + 1;
        let longer = self.names.iter().copied().filter(|name| name.numbers.len() > position);
        let alike = partition(longer, |name| name.lead(position)).into_iter();
        alike.filter(|names| names.len() > 1).map(move |names| Self::new(position, names))
    }

    fn lead(&self) -> &'a [u8] {
        self.names[0].lead(self.position).unwrap_or_default()
    }

    fn varies(&self) -> bool {
        self.spellings().any(|spelling| spelling != self.names[0].spelling(self.position))
    }

    /// Whether two names first differ here. Then this is a count, whatever else it looks like.
    fn decides_order(&self) -> bool {
        self.runs()
            .any(|run| run[0].value(self.position) != run[run.len() - 1].value(self.position))
    }

    /// Whether it belongs with the number before it, as in `S1E2-E3`, or the whole family has it.
    fn goes_on_numbering(&self, family_size: usize) -> bool {
        let text_after = |name: &'a Name| name.text_after(self.position);
        let ends_alike =
            || self.names.iter().all(|name| text_after(name).eq(text_after(self.names[0])));
        let lead = self.lead();
        let letters = lead.strip_prefix(b"-").unwrap_or(lead);
        (matches!(letters.len(), 1 | 2) && letters.iter().all(u8::is_ascii_alphabetic))
            || (self.names.len() == family_size
                && ((lead.len() == 1 && lead != b" ") || ends_alike()))
    }

    /// Whether it is the `.5` of `10.5`, which zeros would change, and not the `.5` of section 10.5.
    fn is_fraction(&self, size_before: usize) -> bool {
        let is_dotted = |name: &Name, position| name.lead(position) == Some(b".");
        let has_third_part =
            |name: &&Name| is_dotted(name, self.position - 1) || is_dotted(name, self.position + 1);
        if self.position == 0
            || self.lead() != b"."
            || self.names.iter().any(has_third_part)
            || self.spellings().any(|digits| digits == b"10")
        {
            return false;
        }
        let has_whole_numbers = self.names.len() < size_before;
        let is_decimal =
            |digits: &[u8]| matches!(digits, [_] | [b'0', ..] | [.., b'2' | b'7', b'5']);
        let width = self.names[0].spelling(self.position).len();
        has_whole_numbers
            || (self.spellings().all(is_decimal)
                && self.spellings().any(|digits| digits.len() != width))
    }
}
