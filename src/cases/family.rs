//! The steps of a count, and the counts within its groups.

use std::collections::HashSet;

use super::count::{Count, sort_by_value};
use crate::order::split_while;
use crate::rename::count::partition;

/// Tests that share one count. Each step has the tests of one number: one test, or a group.
///
/// There is a step, none is empty, and their values never fall. Two steps with one value are
/// duplicates.
#[derive(Debug)]
pub(super) struct Family<'a> {
    pub steps: Vec<Vec<Count<'a>>>,
    /// It counts within a group.
    pub is_inner: bool,
    /// Its numbers are scoring groups.
    pub is_grouped: bool,
}

impl<'a> Family<'a> {
    pub fn first(&self) -> &Count<'a> {
        &self.steps[0][0]
    }

    pub fn counts(&self) -> impl Iterator<Item = &Count<'a>> + Clone {
        self.steps.iter().flatten()
    }

    /// Whether it starts later than a count would.
    pub fn starts_late(&self) -> bool {
        !self.first().is_first()
    }
}

/// The family of a set that is sorted by value, and then those within its groups.
pub(super) fn into_families(set: Vec<Count>) -> Vec<Family> {
    let by_value = || set.chunk_by(|a, b| a.value() == b.value());
    // In `1_small`, `1_large`, `2_small`, `2_large`, the numbers are meant to be shared.
    let tails_recur = partition(set.iter(), |count| count.tail()).iter().all(|same| same.len() > 1);
    let steps = by_value().flat_map(|same| steps_of_one_value(same, tails_recur)).collect();
    let is_grouped = by_value().any(is_group);

    let mut families = vec![Family { steps, is_inner: false, is_grouped }];
    // Where no number is shared, a second one is only a word in the name.
    if is_grouped {
        // What does not start as a count does may mean anything, and is left as it is.
        families.extend(by_value().flat_map(inner_families).filter(|inner| !inner.starts_late()));
    }
    families
}

/// The letters right after a count: the `ocen` of `1ocen`.
fn glued_word<'a>(count: &Count<'a>) -> &'a [u8] {
    split_while(count.tail(), u8::is_ascii_alphabetic).0
}

/// Whether tests with one value show that they mean to share it, as `1a` and `1b` do.
fn is_group(same: &[Count]) -> bool {
    same.len() > 1
        && same.iter().any(|count| count.within_group().is_some() || !glued_word(count).is_empty())
}

/// Tests with one value are one step, until one comes that nothing tells from an earlier one.
fn steps_of_one_value<'a>(same: &[Count<'a>], tails_recur: bool) -> Vec<Vec<Count<'a>>> {
    let mut labels = HashSet::new();
    let mut steps = Vec::new();
    let mut step = Vec::<Count>::new();
    for count in same {
        let label = if tails_recur { count.tail() } else { glued_word(count) };
        let is_member = count.within_group().is_some();
        let shares_owner = step.last().is_some_and(|last| last.owner() == count.owner());
        if !is_member && !shares_owner && !labels.insert(label) {
            steps.push(std::mem::take(&mut step));
        }
        step.push(count.clone());
    }
    steps.push(step);
    steps
}

/// How a group's members are counted: the text before their count, and whether that is in digits
/// or in capitals.
type Manner<'a> = (&'a [u8], bool, bool);

/// A family for each manner in which the members of `group` are counted.
fn inner_families<'a>(group: &[Count<'a>]) -> impl Iterator<Item = Family<'a>> {
    let members = group.iter().filter_map(|outer| {
        let inner = outer.within_group()?;
        let sign = inner.spelling()[0];
        let manner: Manner =
            (outer.text_until(&inner), sign.is_ascii_digit(), sign.is_ascii_uppercase());
        Some((manner, inner))
    });
    partition(members, |&(manner, _)| manner).into_iter().map(|members| {
        let mut counts: Vec<_> = members.into_iter().map(|(_, inner)| inner).collect();
        sort_by_value(&mut counts);
        // Names that differ further on, as `1_2_1` and `1_2_2` do, share their step.
        let shares_step = |a: &Count, b: &Count| {
            a.value() == b.value() && (a.owner() == b.owner() || a.tail() != b.tail())
        };
        Family {
            steps: counts.chunk_by(shares_step).map(<[Count]>::to_vec).collect(),
            is_inner: true,
            is_grouped: false,
        }
    })
}
