//! The names that each judge requires.

use super::error::{Error, Result, refuse};
use super::listing::{Listing, ProblemKind, Test};
use super::path;
use crate::rename::count::partition;
use crate::system::counted;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Layout {
    Plain,
    Kattis,
    Cms,
    Polygon,
    Uoj,
}

/// The side files that the Kattis format knows.
const KATTIS_SIDE_FILES: [&str; 7] = ["desc", "hint", "interaction", "png", "jpg", "jpeg", "svg"];

/// What an export holds.
#[derive(Default)]
pub(crate) struct Arrangement {
    /// Folders that must be there even if they are empty.
    pub(super) folders: Vec<&'static str>,
    /// Each node that is copied, and its new path.
    pub(super) copies: Vec<(usize, String)>,
    /// Each group, and the new paths of its inputs.
    pub groups: Vec<(Vec<u8>, Vec<String>)>,
    /// Side files that the layout has no place for.
    pub left_out: usize,
}

impl Arrangement {
    /// `name` is the stem of the `uoj` layout. The default is the one that the tests have.
    pub fn new(
        listing: &Listing,
        layout: Layout,
        flatten: bool,
        name: Option<&str>,
    ) -> Result<Self> {
        let mut unpaired = listing
            .problems
            .iter()
            .filter(|problem| matches!(problem.kind, ProblemKind::NoAnswer | ProblemKind::NoInput));
        if let Some(first) = unpaired.next() {
            refuse!(
                "cannot export with {}: {}",
                counted(1 + unpaired.count(), "unpaired test"),
                first.message
            );
        }
        let keeps_groups = layout == Layout::Kattis && !flatten;
        if let Some(group) = listing
            .tests
            .iter()
            .find_map(|test| test.group.as_ref())
            .filter(|_| !keeps_groups && !flatten)
        {
            return Err(Error::HasGroups(group.clone()));
        }

        let stems = match layout {
            Layout::Plain => (1..=listing.tests.len()).map(|number| number.to_string()).collect(),
            Layout::Cms => (0..listing.tests.len()).map(|number| number.to_string()).collect(),
            Layout::Polygon => {
                (1..=listing.tests.len()).map(|number| format!("tests/{number:02}")).collect()
            }
            Layout::Uoj => uoj_stems(
                &listing.tests,
                &name.map_or_else(|| common_stem(&listing.tests), str::to_owned),
            ),
            Layout::Kattis => kattis_stems(&listing.tests, keeps_groups),
        };
        let mut arrangement = Self::default();
        if layout == Layout::Kattis {
            arrangement.folders = vec!["data/sample", "data/secret"];
        }
        let mut grouped = Vec::new();
        for (test, stem) in listing.tests.iter().zip(stems) {
            let (input, answer) = layout.names(&stem);
            grouped.extend(test.group.as_ref().map(|group| (group, input.clone())));
            arrangement.copies.extend(test.files.all().zip([input, answer]));
            arrangement.add_side_files(listing, test, &stem, layout);
        }
        let groups = partition(grouped, |&(group, _)| group).into_iter();
        arrangement.groups = groups
            .map(|tests| (tests[0].0.clone(), tests.into_iter().map(|(_, input)| input).collect()))
            .collect();
        Ok(arrangement)
    }

    fn add_side_files(&mut self, listing: &Listing, test: &Test, stem: &str, layout: Layout) {
        let mut kinds =
            if layout == Layout::Kattis { KATTIS_SIDE_FILES.to_vec() } else { Vec::new() };
        for &file in &test.files.extra {
            let extension = path::split_extension(listing.path(file)).1;
            match kinds.iter().position(|kind| kind.as_bytes().eq_ignore_ascii_case(extension)) {
                Some(kind) => {
                    self.copies.push((file, format!("{stem}.{}", kinds.swap_remove(kind))))
                }
                None => self.left_out += 1,
            }
        }
    }
}

impl Layout {
    /// The paths of an input and its answer.
    fn names(self, stem: &str) -> (String, String) {
        match self {
            Self::Plain | Self::Uoj => (format!("{stem}.in"), format!("{stem}.out")),
            Self::Kattis => (format!("{stem}.in"), format!("{stem}.ans")),
            Self::Cms => (format!("input/input{stem}.txt"), format!("output/output{stem}.txt")),
            Self::Polygon => (stem.to_owned(), format!("{stem}.a")),
        }
    }
}

/// Counts samples and other tests apart, each from 1.
fn numbers_by_kind(tests: &[Test]) -> impl Iterator<Item = (&Test, usize)> {
    let mut counts = [0, 0];
    tests.iter().map(move |test| {
        counts[usize::from(test.is_sample)] += 1;
        (test, counts[usize::from(test.is_sample)])
    })
}

fn uoj_stems(tests: &[Test], name: &str) -> Vec<String> {
    numbers_by_kind(tests)
        .map(|(test, number)| format!("{}{name}{number}", if test.is_sample { "ex_" } else { "" }))
        .collect()
}

/// The letters that the names of all scored tests start with, or else `data`.
fn common_stem(tests: &[Test]) -> String {
    let letters = |test: &Test| -> String {
        path::name(&test.path)
            .iter()
            .take_while(|byte| byte.is_ascii_alphabetic())
            .map(|&byte| char::from(byte))
            .collect()
    };
    let mut stems = tests.iter().filter(|test| !test.is_sample).map(letters);
    stems
        .next()
        .filter(|first| !first.is_empty() && stems.all(|other| other == *first))
        .unwrap_or_else(|| "data".to_owned())
}

/// Kattis runs tests and groups in byte order, so all numbers are padded.
fn kattis_stems(tests: &[Test], keeps_groups: bool) -> Vec<String> {
    let width = |count: usize| count.to_string().len();
    let samples = tests.iter().filter(|test| test.is_sample).count();
    let mut folders = vec!["data/secret".to_owned(); tests.len()];
    if keeps_groups && tests.iter().any(|test| test.group.is_some()) {
        let groups = partition((0..tests.len()).filter(|&test| !tests[test].is_sample), |&test| {
            &tests[test].group
        });
        for (number, group) in (1..).zip(&groups) {
            for &test in group {
                folders[test] =
                    format!("data/secret/group{number:0width$}", width = width(groups.len()));
            }
        }
    }
    let stem = |((test, number), folder): ((&Test, usize), String)| {
        let (folder, count) = if test.is_sample {
            ("data/sample", samples)
        } else {
            (&*folder, tests.len() - samples)
        };
        format!("{folder}/{number:0width$}", width = width(count))
    };
    numbers_by_kind(tests).zip(folders).map(stem).collect()
}
