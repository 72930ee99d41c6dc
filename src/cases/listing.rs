//! The tests in a folder, and what is wrong with them.

use std::collections::HashMap;

use serde::Serialize;

use super::count::Count;
use super::family::Family;
use super::numbering;
use super::pairing::{self, Files};
use super::path::{self, quoted};
use super::pattern::Patterns;
use super::roles::{self, Strength};
use crate::rename::count::{partition, predecessor, successor};
use crate::rename::{Kind, Node};
use crate::system::Escaped;

pub(crate) struct Listing {
    pub nodes: Vec<Node>,
    /// In natural order.
    pub tests: Vec<Test>,
    pub problems: Vec<Problem>,
    /// The templates of two kinds of file that look like tests, but whose roles are unknown.
    /// Nothing may be done around them.
    pub puzzle: Option<[Vec<u8>; 2]>,
    /// Side files that may be inputs or answers.
    pub doubtful: Vec<usize>,
    /// The nodes that are in no test, without folders.
    pub ignored: Vec<usize>,
}

pub(crate) struct Test {
    pub files: Files,
    /// The path of its input, or the one that a missing input would have.
    pub(super) path: Vec<u8>,
    pub is_sample: bool,
    /// Its scoring group.
    pub group: Option<Vec<u8>>,
}

#[derive(Serialize)]
pub(crate) struct Problem {
    pub kind: ProblemKind,
    pub message: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(into = "&str")]
pub(crate) enum ProblemKind {
    Gap,
    Duplicate,
    NoAnswer,
    NoInput,
}

impl From<ProblemKind> for &str {
    fn from(kind: ProblemKind) -> Self {
        match kind {
            ProblemKind::Gap => "gap",
            ProblemKind::Duplicate => "duplicate",
            ProblemKind::NoAnswer => "no-answer",
            ProblemKind::NoInput => "no-input",
        }
    }
}

impl Listing {
    /// Reads nodes that are in natural order.
    pub fn new(nodes: Vec<Node>, patterns: Option<&Patterns>) -> Self {
        let tests = find_tests(&nodes, patterns);
        let mut is_ignored: Vec<_> = nodes.iter().map(|node| node.kind != Kind::Folder).collect();
        tests.iter().flat_map(|test| test.files.all()).for_each(|file| is_ignored[file] = false);
        let ignored = (0..nodes.len()).filter(|&file| is_ignored[file]).collect();
        let mut listing = Self {
            nodes,
            tests,
            problems: Vec::new(),
            puzzle: None,
            doubtful: Vec::new(),
            ignored,
        };

        let families = listing.families();
        let problems = families
            .iter()
            .flat_map(|family| listing.count_problems(family))
            .chain(listing.unpaired())
            .collect();
        let groups = listing.groups(&families);
        for (test, (group, is_sample)) in listing.tests.iter_mut().zip(groups) {
            (test.group, test.is_sample) = (group, is_sample);
        }
        listing.problems = problems;
        if patterns.is_none() {
            (listing.puzzle, listing.doubtful) =
                (listing.unknown_roles(), listing.second_answers());
        }
        listing
    }

    pub fn path(&self, file: usize) -> &[u8] {
        &self.nodes[file].path
    }

    /// The files that are in no test, and may hold the tests' names or their scoring.
    pub fn settings(&self) -> impl Iterator<Item = &[u8]> {
        self.ignored.iter().map(|&file| self.path(file)).filter(|path| roles::is_settings(path))
    }

    /// Two tests that one count puts in this order, and their names in the other: `small2`, `big3`.
    pub fn counted_against_order(&self) -> Option<[&[u8]; 2]> {
        self.families().iter().flat_map(|family| family.steps.array_windows()).find_map(|[a, b]| {
            let is_reversed = a[0].test > b[0].test && a[0].value() != b[0].value();
            is_reversed.then(|| [a, b].map(|step| self.main_path(step[0].test)))
        })
    }

    pub(super) fn families(&self) -> Vec<Family<'_>> {
        numbering::families(&self.tests.iter().map(|test| test.path.as_slice()).collect::<Vec<_>>())
    }

    /// The input, or else the answer.
    fn main_path(&self, test: usize) -> &[u8] {
        self.tests[test].files.all().next().map_or(&[], |file| self.path(file))
    }

    fn count_problems(&self, family: &Family) -> Vec<Problem> {
        let mut problems = Vec::new();
        let name = |step: &Count| quoted(self.main_path(step.test));
        if family.starts_late() {
            let message = format!(
                "the count starts at {}, with {}",
                Escaped(family.first().value()),
                name(family.first())
            );
            problems.push(Problem { kind: ProblemKind::Gap, message });
        }
        for [before, after] in family.steps.array_windows() {
            let (last, next) = (&before[before.len() - 1], &after[0]);
            let due = successor(last.value());
            let (kind, message) = if last.value() == next.value() {
                (
                    ProblemKind::Duplicate,
                    format!(
                        "{} and {} both count as {}",
                        name(last),
                        name(next),
                        Escaped(next.value())
                    ),
                )
            } else if due == next.value() {
                continue;
            } else if successor(&due) == next.value() {
                (
                    ProblemKind::Gap,
                    format!(
                        "{} is missing between {} and {}",
                        Escaped(&due),
                        name(last),
                        name(next)
                    ),
                )
            } else {
                let (from, to) = (Escaped(&due), predecessor(next.value()));
                (
                    ProblemKind::Gap,
                    format!(
                        "{from} to {} are missing between {} and {}",
                        Escaped(&to),
                        name(last),
                        name(next)
                    ),
                )
            };
            problems.push(Problem { kind, message });
        }
        problems
    }

    fn unpaired(&self) -> impl Iterator<Item = Problem> {
        self.tests.iter().filter_map(|test| {
            let (kind, file, missing) = match (test.files.input, test.files.answer) {
                (Some(input), None) => (ProblemKind::NoAnswer, input, "answer"),
                (None, Some(answer)) => (ProblemKind::NoInput, answer, "input"),
                _ => return None,
            };
            Some(Problem { kind, message: format!("{} has no {missing}", quoted(self.path(file))) })
        })
    }

    /// Each test's scoring group, and whether it is a sample. A group is a shared number, or one of
    /// several folders. Group 0 holds the samples wherever numbers are groups.
    fn groups(&self, families: &[Family]) -> Vec<(Option<Vec<u8>>, bool)> {
        let mut groups: Vec<_> =
            self.tests.iter().map(|test| (None, roles::is_sample(&test.path))).collect();
        let mut folders: Vec<_> = self.tests.iter().map(|test| path::folder(&test.path)).collect();
        for family in families {
            for count in family.counts() {
                if count.is_on_folder() {
                    folders[count.test] = path::folder(count.prefix());
                }
                if family.is_grouped {
                    let (group, is_sample) = &mut groups[count.test];
                    *group = Some([count.prefix(), count.value()].concat());
                    *is_sample |= count.value() == b"0";
                }
            }
        }
        let mut scored = folders
            .iter()
            .zip(&groups)
            .filter(|(_, (_, is_sample))| !is_sample)
            .map(|(folder, _)| folder);
        let has_several_folders =
            scored.next().is_some_and(|first| scored.any(|other| other != first));
        for ((group, is_sample), folder) in groups.iter_mut().zip(folders) {
            if *is_sample {
                *group = None;
            } else if group.is_none() && has_several_folders {
                *group = Some(folder.strip_suffix(b"/").unwrap_or(b".").to_vec());
            }
        }
        groups
    }

    /// Two kinds of file that have the same numbers, and no words for their roles.
    fn unknown_roles(&self) -> Option<[Vec<u8>; 2]> {
        let unpaired = self.tests.iter().filter(|test| !test.files.is_pair());
        let unexplained =
            self.ignored.iter().copied().chain(unpaired.flat_map(|test| test.files.all()));
        let paths =
            unexplained.filter(|&file| self.nodes[file].is_file()).map(|file| self.path(file));
        let paths = paths.filter(|path| {
            path::has_number(path) && !roles::is_foreign(path) && !roles::is_document(path)
        });

        let mut by_numbers = HashMap::new();
        for alike in partition(paths, |path| path::template(path)) {
            let numbers: Vec<_> =
                alike.iter().flat_map(|path| path::numbers(path).map(|span| &path[span])).collect();
            let template = path::template(alike[0]);
            if (alike.len() > 1 || self.tests.is_empty())
                && let Some(other) = by_numbers.insert(numbers, template.clone())
            {
                return Some([other, template]);
            }
        }
        None
    }

    fn second_answers(&self) -> Vec<usize> {
        let has_role = |file: &usize| {
            roles::marks(self.path(*file))
                .last()
                .is_some_and(|mark| mark.is_extension && mark.strength == Strength::Strong)
        };
        self.tests.iter().flat_map(|test| &test.files.extra).copied().filter(has_role).collect()
    }
}

pub(super) fn find_tests(nodes: &[Node], patterns: Option<&Patterns>) -> Vec<Test> {
    let all = pairing::pair(nodes, patterns);
    let path = |file: usize| nodes[file].path.as_slice();
    let split_at_number = |file| {
        let (folder, name) = path::split(path(file));
        let start = path::numbers(name).next().map_or(0, |span| span.start);
        path(file).split_at(folder.len() + start)
    };
    // An answer with no input takes its place from the pairs whose answers start as it does.
    let pairs = all.iter().filter_map(|files| {
        Some((split_at_number(files.answer?).0, split_at_number(files.input?).0))
    });
    let input_starts: HashMap<_, _> = if all.iter().any(|files| files.input.is_none()) {
        pairs.collect()
    } else {
        HashMap::new()
    };

    let test = |files: Files| {
        let path = match (files.input, files.answer.map(split_at_number)) {
            (Some(input), _) => path(input).to_vec(),
            (None, Some((start, rest))) => {
                [input_starts.get(start).copied().unwrap_or(start), rest].concat()
            }
            (None, None) => Vec::new(),
        };
        Test { files, path, is_sample: false, group: None }
    };
    let mut tests: Vec<_> = all.iter().cloned().map(test).collect();
    crate::sort_by_name(&mut tests, |test| &test.path);
    tests
}
