//! Which number in a name counts the tests, and which tests share a count.

use std::collections::{HashMap, HashSet};
use std::hash::Hash;
use std::ops::Range;

use super::{path, roles};
use crate::order::number::significant;
use crate::order::split_while;

/// Where a count stands in a path.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Place {
    /// The number with this many numbers before it.
    Number(usize),
    /// The letter after that number, as in `1a`.
    Letter(usize),
}

impl Place {
    pub fn find(self, path: &[u8]) -> Option<Range<usize>> {
        match self {
            Self::Number(before) => path::numbers(path).nth(before),
            Self::Letter(before) => {
                let end = path::numbers(path).nth(before)?.end;
                let start = end + usize::from(matches!(path.get(end), Some(b'_' | b'-')));
                let (word, _) = split_while(&path[start..], u8::is_ascii_alphanumeric);
                matches!(word, [b'A'..=b'Z' | b'a'..=b'z']).then_some(start..start + 1)
            }
        }
    }
}

/// One test's count.
#[derive(Clone, Debug)]
pub(super) struct Count<'a> {
    pub test: usize,
    pub place: Place,
    path: &'a [u8],
    span: Range<usize>,
}

impl<'a> Count<'a> {
    fn at(test: usize, path: &'a [u8], place: Place) -> Option<Self> {
        Some(Self { test, place, path, span: place.find(path)? })
    }

    /// The first number from `offset` on.
    fn first_from(test: usize, path: &'a [u8], offset: usize) -> Option<Self> {
        Self::at(test, path, Place::Number(path::numbers(&path[..offset]).count()))
    }

    pub fn prefix(&self) -> &'a [u8] {
        &self.path[..self.span.start]
    }

    pub fn spelling(&self) -> &'a [u8] {
        &self.path[self.span.clone()]
    }

    pub fn value(&self) -> &'a [u8] {
        significant(self.spelling())
    }

    /// Whether a count could start with it.
    fn is_first(&self) -> bool {
        matches!(self.value(), b"0" | b"1" | b"a" | b"A")
    }

    /// Whether it looks like the size in `max_100000`.
    fn may_be_size(&self) -> bool {
        self.value().len() > 2 && self.prefix().iter().rev().take(2).any(u8::is_ascii_alphabetic)
    }

    /// The rest of the file's or folder's name.
    fn tail(&self) -> &'a [u8] {
        split_while(&self.path[self.span.end..], |&byte| byte != b'/').0
    }

    /// The file or folder that has the count in its name.
    pub fn owner(&self) -> &'a [u8] {
        &self.path[..self.span.end + self.tail().len()]
    }

    pub fn is_on_folder(&self) -> bool {
        self.owner().len() < self.path.len()
    }

    /// The next number in the same name.
    fn next_number(&self) -> Option<Self> {
        Self::first_from(self.test, self.path, self.span.end)
            .filter(|next| next.span.end <= self.owner().len())
    }

    /// What counts the tests of a group: the `b` of `1b`, or the `2` of `1_2`.
    fn within_group(&self) -> Option<Self> {
        let Place::Number(before) = self.place else { return None };
        // A copy that a file manager made, `1 (2).in`, is no member of a group.
        let number =
            self.next_number().filter(|next| !next.prefix().ends_with(b"(") && !next.may_be_size());
        number.or_else(|| Self::at(self.test, self.path, Place::Letter(before)))
    }
}

/// Tests that share one count. Each step has the tests of one number: one test, or a group.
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

    pub fn counts(&self) -> impl Iterator<Item = &Count<'a>> {
        self.steps.iter().flatten()
    }

    /// Whether it starts later than a count would.
    pub fn starts_late(&self) -> bool {
        !self.first().is_first()
    }
}

/// The number or letter after `value`.
pub(super) fn successor(value: &[u8]) -> Vec<u8> {
    let mut next = value.to_vec();
    for digit in next.iter_mut().rev() {
        if *digit != b'9' {
            *digit += 1;
            return next;
        }
        *digit = b'0';
    }
    [b"1", &next[..]].concat()
}

/// The families of tests with these paths, which are in natural order.
pub(super) fn families<'a>(paths: &[&'a [u8]]) -> Vec<Family<'a>> {
    let on_folders = counts_on_folders(paths);
    let counted: HashSet<_> = on_folders.iter().map(|count| count.test).collect();
    let in_names = paths.iter().enumerate().filter(|(test, _)| !counted.contains(test));
    let in_names =
        in_names.filter_map(|(test, path)| Count::first_from(test, path, path::folder(path).len()));

    let mut sets = Vec::new();
    let mut undecided = partition(on_folders.into_iter().chain(in_names), Count::prefix);
    while let Some(set) = undecided.pop() {
        match later_numbers(&set) {
            Some(later) => undecided.extend(partition(later, Count::prefix)),
            None if set.len() == 1 && paths.len() > 1 && set[0].may_be_size() => {}
            None => sets.push(set),
        }
    }
    join_continuations(sets).into_iter().flat_map(into_families).collect()
}

fn has_words_before(count: &Count) -> bool {
    !path::name(count.prefix()).is_empty()
}

/// The next numbers, if the ones in `set` count nothing, as the 2 in `p2_1`, `p2_2` does not.
fn later_numbers<'a>(set: &[Count<'a>]) -> Option<Vec<Count<'a>>> {
    let is_constant = set.iter().all(|count| count.spelling() == set[0].spelling());
    (is_constant && (set.len() > 1 || has_words_before(&set[0])))
        .then(|| set.iter().map(Count::next_number).collect())?
}

/// Folders such as `test01` count tests unless the files in one of them do.
fn counts_on_folders<'a>(paths: &[&'a [u8]]) -> Vec<Count<'a>> {
    let nearest = |(test, &path): (usize, &&'a [u8])| {
        let last = path::numbers(path::folder(path)).last()?;
        Count::first_from(test, path, path::folder(&path[..last.start]).len())
    };
    let counts_tests = |set: &Vec<Count>| {
        let folders = partition(set.iter(), |count| count.owner());
        let is_unnumbered = |count: &&Count| !path::has_number(path::name(count.path));
        let is_one_test =
            |folder: &Vec<&Count>| folder.len() == 1 || folder.iter().all(is_unnumbered);
        if roles::is_group(path::name(set[0].prefix())) {
            false
        } else if folders.len() > 1 {
            folders.iter().all(is_one_test)
        } else {
            set.len() == 1 && is_unnumbered(&&set[0])
        }
    };
    partition(paths.iter().enumerate().filter_map(nearest), Count::prefix)
        .into_iter()
        .filter(counts_tests)
        .flatten()
        .collect()
}

/// Joins sets that go on counting where another stops: `easy1`, `easy2`, `hard3`.
fn join_continuations(mut sets: Vec<Vec<Count>>) -> Vec<Vec<Count>> {
    if let [set] = &mut sets[..] {
        sort_by_value(set);
        return sets;
    }
    sets.iter_mut().for_each(|set| sort_by_value(set));
    sets.sort_by_key(|set| (magnitude(&set[0]), set[0].test));
    let mut joined = Vec::<Vec<Count>>::new();
    let mut highest = Vec::new();
    let mut awaited_by = HashMap::new();
    let mut taken = HashSet::new();
    for set in sets {
        let continues = |&host: &usize| {
            let (start, first) = (&joined[host][0], &set[0]);
            let fits = if highest[host] < magnitude(first) {
                !first.is_first()
            } else {
                // Within one folder, the sets may also take turns.
                path::folder(start.prefix()) == path::folder(first.prefix())
            };
            fits && start.is_first()
                && set.iter().all(|count| !taken.contains(&(host, count.value())))
        };
        let host =
            awaited_by.get(set[0].value()).copied().filter(continues).unwrap_or(joined.len());
        if host == joined.len() {
            joined.push(Vec::new());
            highest.push(magnitude(&set[0]));
        }
        for count in set {
            taken.insert((host, count.value()));
            awaited_by.insert(successor(count.value()), host);
            highest[host] = highest[host].max(magnitude(&count));
            joined[host].push(count);
        }
    }
    joined.iter_mut().for_each(|set| sort_by_value(set));
    joined.sort_by_key(|set| set[0].test);
    joined
}

fn magnitude<'a>(count: &Count<'a>) -> (usize, &'a [u8]) {
    (count.value().len(), count.value())
}

fn sort_by_value(set: &mut [Count]) {
    set.sort_by(|a, b| {
        magnitude(a).cmp(&magnitude(b)).then_with(|| crate::compare(a.owner(), b.owner()))
    });
}

/// The family of a set, and then those within its groups.
fn into_families(set: Vec<Count>) -> Vec<Family> {
    // In `1_small`, `1_large`, `2_small`, `2_large`, the numbers are meant to be shared.
    let tails_recur = partition(set.iter(), |count| count.tail()).iter().all(|same| same.len() > 1);
    let mut family = Family { steps: Vec::new(), is_inner: false, is_grouped: false };
    let mut inner_ones = Vec::new();
    for same in set.chunk_by(|a, b| a.value() == b.value()) {
        let mut labels = HashSet::new();
        let mut step = Vec::<Count>::new();
        for count in same {
            let word = split_while(count.tail(), u8::is_ascii_alphabetic).0;
            let is_member = count.within_group().is_some();
            let shares_owner = step.last().is_some_and(|last| last.owner() == count.owner());
            family.is_grouped |= same.len() > 1 && (is_member || !word.is_empty());
            if !is_member
                && !shares_owner
                && !labels.insert(if tails_recur { count.tail() } else { word })
            {
                family.steps.push(std::mem::take(&mut step));
            }
            step.push(count.clone());
        }
        family.steps.push(step);
        // What does not start as a count does may mean anything, and is left as it is.
        let inner = inner_families(same).filter(|family| !family.starts_late());
        inner_ones.extend(inner);
    }
    // Where no number is shared, a second one is only a word in the name.
    inner_ones.retain(|_| family.is_grouped);
    std::iter::once(family).chain(inner_ones).collect()
}

fn inner_families<'a>(group: &[Count<'a>]) -> impl Iterator<Item = Family<'a>> {
    let members = group.iter().filter_map(|outer| {
        let inner = outer.within_group()?;
        let sign = inner.spelling()[0];
        let kind = (
            &inner.path[outer.span.end..inner.span.start],
            sign.is_ascii_digit(),
            sign.is_ascii_uppercase(),
        );
        Some((kind, inner))
    });
    partition(members, |&(kind, _)| kind).into_iter().map(|members| {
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

/// Items with equal keys together, in the order in which they are met.
pub(super) fn partition<T, K: Hash + Eq>(
    items: impl IntoIterator<Item = T>,
    key: impl Fn(&T) -> K,
) -> Vec<Vec<T>> {
    let mut places = HashMap::new();
    let mut parts = Vec::<Vec<T>>::new();
    for item in items {
        let place = *places.entry(key(&item)).or_insert(parts.len());
        if place == parts.len() {
            parts.push(Vec::new());
        }
        parts[place].push(item);
    }
    parts
}
