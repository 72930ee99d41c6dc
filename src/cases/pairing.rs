//! Which files make a test.
//!
//! An input and its answer have the same path once the words for their roles are taken out. Files
//! are paired in rounds, from the surest evidence to the least sure.

use std::collections::{HashMap, HashSet};

use super::path;
use super::pattern::Patterns;
use super::roles::{self, Mark, Role, Strength};
use crate::order::number::significant;
use crate::rename::Node;

/// Indices of nodes. At least one of the input and the answer is there.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Files {
    pub input: Option<usize>,
    pub answer: Option<usize>,
    pub extra: Vec<usize>,
}

impl Files {
    fn only(role: Role, file: usize) -> Self {
        match role {
            Role::Input => Self { input: Some(file), ..Self::default() },
            Role::Answer => Self { answer: Some(file), ..Self::default() },
        }
    }

    pub fn is_pair(&self) -> bool {
        self.input.is_some() && self.answer.is_some()
    }

    pub fn all(&self) -> impl Iterator<Item = usize> {
        self.input.into_iter().chain(self.answer).chain(self.extra.iter().copied())
    }
}

/// What is taken as a sign of a role.
#[derive(Clone, Copy, PartialEq)]
enum Evidence {
    Marks(Strength),
    /// The answer has a mark and the input has none: `01` and `01.a`.
    AnswerOnly,
}

/// How alike two paths must be, without their marks.
#[derive(Clone, Copy, PartialEq)]
enum Likeness {
    Exact,
    /// Case, padding and extension may differ.
    Loose,
    /// The words in their folders may differ too.
    Apart,
}

pub(super) fn pair(nodes: &[Node], patterns: Option<&Patterns>) -> Vec<Files> {
    let free = nodes.iter().map(Node::is_file).collect();
    let mut pairing = Pairing { nodes, free, tests: Vec::new() };
    match patterns {
        Some(patterns) => pairing.pair_by_patterns(patterns),
        None => pairing.pair_by_marks(),
    }
    pairing.attach_side_files();
    pairing.tests
}

struct Pairing<'a> {
    nodes: &'a [Node],
    /// The files that no test has yet.
    free: Vec<bool>,
    tests: Vec<Files>,
}

impl<'a> Pairing<'a> {
    fn path(&self, file: usize) -> &'a [u8] {
        &self.nodes[file].path
    }

    fn candidates(&self) -> Vec<usize> {
        (0..self.nodes.len())
            .filter(|&file| self.free[file] && !roles::is_foreign(self.path(file)))
            .collect()
    }

    fn add(&mut self, test: Files) {
        test.all().for_each(|file| self.free[file] = false);
        self.tests.push(test);
    }

    fn pair_by_patterns(&mut self, patterns: &Patterns) {
        let mut tests = HashMap::<_, Files>::new();
        for file in (0..self.nodes.len()).filter(|&file| self.free[file]) {
            match patterns.read(self.path(file)) {
                Some((Role::Input, shared)) => tests.entry(shared).or_default().input = Some(file),
                Some((Role::Answer, shared)) => {
                    tests.entry(shared).or_default().answer = Some(file)
                }
                None => {}
            }
        }
        let mut tests = Vec::from_iter(tests.into_values());
        tests.sort_by_key(|test| (test.input, test.answer));
        tests.into_iter().for_each(|test| self.add(test));
    }

    fn pair_by_marks(&mut self) {
        for evidence in [
            Evidence::Marks(Strength::Strong),
            Evidence::Marks(Strength::Weak),
            Evidence::AnswerOnly,
        ] {
            for likeness in [Likeness::Exact, Likeness::Loose, Likeness::Apart] {
                self.pair_round(evidence, likeness);
            }
        }
        // A second answer beside a whole test is its side file, and not a test with no input.
        self.attach_side_files();
        self.add_unpaired();
    }

    fn pair_round(&mut self, evidence: Evidence, likeness: Likeness) {
        let mut candidates = self.candidates();
        if !candidates.is_empty()
            && (evidence == Evidence::AnswerOnly || likeness == Likeness::Apart)
        {
            // A folder that has shown its habit is not read a second, looser way.
            let settled = self.folders_of_tests();
            candidates.retain(|&file| !settled.contains(path::folder(self.path(file))));
        }

        let mut inputs = Vec::new();
        let mut answers = HashMap::<_, Vec<_>>::new();
        for file in candidates {
            for (role, marks) in readings(self.path(file), evidence) {
                let identity = identity(self.path(file), &marks, likeness);
                match role {
                    Role::Input => inputs.push((marks.len(), file, identity)),
                    Role::Answer => answers
                        .entry(identity)
                        .or_default()
                        .push((marks.last().map(|mark| mark.rank), file)),
                }
            }
        }
        // A loose likeness proves nothing where it fits several inputs, or several answers.
        let mut contested = HashSet::new();
        if likeness != Likeness::Exact {
            let mut claimants = HashMap::new();
            for (_, file, identity) in &inputs {
                if *claimants.entry(identity).or_insert(file) != file {
                    contested.insert(identity.clone());
                }
            }
            answers.retain(|_, rivals| rivals.iter().all(|&(_, file)| file == rivals[0].1));
        }

        inputs.sort_by_key(|&(marks, ..)| marks);
        for (_, input, identity) in inputs {
            let Some(rivals) = answers.get(&identity) else { continue };
            if !contested.contains(&identity)
                && self.free[input]
                && let Some(&(_, answer)) =
                    rivals.iter().filter(|&&(_, file)| self.free[file] && file != input).min()
            {
                self.add(Files { input: Some(input), answer: Some(answer), extra: Vec::new() });
            }
        }
    }

    fn folders_of_tests(&self) -> HashSet<&'a [u8]> {
        self.tests.iter().flat_map(Files::all).map(|file| path::folder(self.path(file))).collect()
    }

    /// Finds the files that should have a partner: those named like paired ones, or clearly marked.
    fn add_unpaired(&mut self) {
        let candidates = self.candidates();
        if candidates.is_empty() {
            return;
        }
        let roles = |test: &Files| [(test.input, Role::Input), (test.answer, Role::Answer)];
        let paired = self
            .tests
            .iter()
            .flat_map(roles)
            .filter_map(|(file, role)| Some((self.path(file?), role)));
        let templates: HashMap<_, _> =
            paired.clone().map(|(path, role)| (path::template(path), role)).collect();
        let kind = |path| (path::folder(path), path::split_extension(path).1);
        let unnumbered: HashSet<_> = paired
            .filter(|(path, _)| !path::has_number(path::name(path)))
            .map(|(path, _)| kind(path))
            .collect();
        let folders = self.folders_of_tests();

        for file in candidates {
            let path = self.path(file);
            let by_mark = || {
                let mark = roles::marks(path)
                    .into_iter()
                    .rfind(|mark| mark.strength == Strength::Strong)?;
                let is_near_tests = mark.is_extension && folders.contains(path::folder(path));
                // With no number, `main.out` is more likely a program than an answer.
                let is_likely = path::has_number(path::name(path))
                    || (mark.is_extension && path::has_number(path))
                    || (is_near_tests && !path.ends_with(b".out"))
                    || unnumbered.contains(&kind(path));
                (is_likely && !roles::is_document(path) && !roles::is_build_file(path))
                    .then_some(mark.role)
            };
            if let Some(role) = templates.get(&path::template(path)).copied().or_else(by_mark) {
                self.add(Files::only(role, file));
            }
        }
    }

    /// Gives `07.desc` to the test of `07.in`.
    fn attach_side_files(&mut self) {
        let candidates = self.candidates();
        if candidates.is_empty() {
            return;
        }
        let mut owners = HashMap::new();
        for (test, files) in self.tests.iter().enumerate() {
            for path in files.input.into_iter().chain(files.answer).map(|file| self.path(file)) {
                for stem in [path, path::split_extension(path).0] {
                    owners.entry(stem).or_insert(test);
                }
            }
        }
        for file in candidates {
            if let Some(&test) = owners.get(path::split_extension(self.path(file)).0) {
                self.tests[test].extra.push(file);
                self.free[file] = false;
            }
        }
    }
}

/// Each way to read a role into `path`, with the marks that say so.
fn readings(path: &[u8], evidence: Evidence) -> Vec<(Role, Vec<Mark>)> {
    let mut marks = roles::marks(path);
    if evidence == Evidence::AnswerOnly {
        if roles::is_document(path) || roles::is_build_file(path) || !path::has_number(path) {
            return Vec::new();
        }
        marks
            .retain(|mark| mark.role == Role::Answer && (mark.span.len() > 1 || mark.is_extension));
        if marks.is_empty() {
            return vec![(Role::Input, marks)];
        }
    }
    if evidence == Evidence::Marks(Strength::Strong) {
        marks.retain(|mark| mark.strength == Strength::Strong);
    }

    // An extension is never there by chance, so every reading must account for it.
    let subsets = (1_u32..1 << marks.len()).filter_map(|chosen| {
        let is_chosen = |at: usize| chosen >> at & 1 == 1;
        let subset: Vec<_> =
            (0..marks.len()).filter(|&at| is_chosen(at)).map(|at| marks[at].clone()).collect();
        let role = subset[0].role;
        let skips_extension = (0..marks.len()).any(|at| marks[at].is_extension && !is_chosen(at));
        (!skips_extension && subset.iter().all(|mark| mark.role == role)).then_some((role, subset))
    });
    subsets.collect()
}

/// What is left of `path` to tell its test from the others.
fn identity(path: &[u8], marks: &[Mark], likeness: Likeness) -> Vec<u8> {
    let is_separator = |at: usize| matches!(path.get(at), Some(b'.' | b'_' | b'-' | b' '));
    let with_separator = |Mark { span, .. }: &Mark| match span.start.checked_sub(1) {
        Some(before) if is_separator(before) => before..span.end,
        _ => span.start..span.end + usize::from(is_separator(span.end)),
    };
    let exact = path::replace(path, marks.iter().map(|mark| (with_separator(mark), "")));
    if likeness == Likeness::Exact {
        return exact;
    }

    let has_lost_extension = marks.iter().any(|mark| mark.is_extension);
    let stem = if has_lost_extension { &exact } else { path::split_extension(&exact).0 };
    let loose = path::replace(
        stem,
        path::numbers(stem).map(|span| (span.clone(), significant(&stem[span]))),
    )
    .to_ascii_lowercase();
    if likeness == Likeness::Loose {
        return loose;
    }
    let (folder, name) = path::split(&loose);
    bstr::join("/", path::numbers(folder).map(|span| &folder[span]).chain([name]))
}
