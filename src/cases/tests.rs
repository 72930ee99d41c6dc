//! Reading names as a person would, and renaming that survives a stop at any point.

use std::cell::Cell;
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::{fs, io};

use bstr::ByteSlice;
use proptest::collection::btree_set;
use proptest::prelude::*;

use super::disk::{Disk, Presence};
use super::*;

fn listing(names: &str) -> Listing {
    Listing::new(entries_named(names.split_whitespace().map(str::as_bytes)), None)
}

fn text(bytes: &[u8]) -> String {
    bytes.to_str_lossy().into_owned()
}

/// Each test as `input=answer+extra`.
fn tests_of(listing: &Listing) -> Vec<String> {
    let name = |file: Option<usize>| file.map(|file| text(listing.path(file))).unwrap_or_default();
    let describe = |files: &pairing::Files| {
        let extra: String =
            files.extra.iter().map(|&file| format!("+{}", name(Some(file)))).collect();
        format!("{}={}{extra}", name(files.input), name(files.answer))
    };
    listing.tests.iter().map(|test| describe(&test.files)).collect()
}

/// Checks that the files of `tests` and `others` are read as just those tests, with those problems.
#[track_caller]
fn assert_read(tests: &str, others: &str, problems: &[&str]) {
    let listing = listing(&format!("{} {others}", tests.replace(['=', '+'], " ")));
    assert_eq!(tests_of(&listing), Vec::from_iter(tests.split_whitespace()));
    assert_eq!(
        listing.problems.iter().map(|problem| problem.kind.into()).collect::<Vec<&str>>(),
        problems,
        "{tests}"
    );
}

#[test]
fn the_role_may_be_anywhere_in_the_path() {
    assert_read(
        "in/00.txt=out/00.txt in/01.txt=out/01.txt in/example0.txt=out/example0.txt",
        "",
        &[],
    );
    assert_read(
        "input/input0.txt=output/output0.txt input/input1.txt=output/output1.txt",
        "gen/GEN sol/solution.c task.yaml",
        &[],
    );
    assert_read(
        "kite.dummy.in.1=kite.dummy.out.1 kite.in.1a=kite.out.1a kite.in.1b=kite.out.1b",
        "",
        &[],
    );
    assert_read("moss.i00a=moss.o00a moss.i01h=moss.o01h moss.i01i=moss.o01i", "", &[]);
    assert_read("01=01.a 02=02.a", "check.cpp", &[]);
    assert_read(
        "case01/FERN.inp=case01/fern.OUT case02/FERN.inp=case02/FERN.out",
        "Settings.cfg",
        &[],
    );
    assert_read("given/I.1=solutions/O.1 given/I.2=solutions/O.2", "solution.py", &[]);
    assert_read("tests/1.txt=answers/1.txt tests/2.txt=answers/2.txt", "", &[]);
    assert_read("test1.txt=answer1.txt test2.txt=answer2.txt", "", &[]);
    assert_read("1.dat=1.ans 2.dat=2.ans", "", &[]);
    assert_read("caseInput1.json=caseOutput1.json", "", &[]);
    assert_read("01.in=1.out 2.in=2.out", "", &[]);
}

#[test]
fn a_role_word_may_mean_something_else() {
    assert_read("a/1.in=a/1.out i/1.in=i/1.out", "", &[]);
    assert_read("in/a1.in=out/a1.out in/a2.in=out/a2.out", "", &[]);
    assert_read(
        "in/1-no-answer.txt=out/1-no-answer.txt in/2-in-range.txt=out/2-in-range.txt",
        "",
        &[],
    );
    assert_read(
        "sample/1.in=sample/1.ans sample/2.in= secret/1.in=secret/1.ans =secret/2.ans",
        "",
        &["no-answer", "no-input"],
    );
}

#[test]
fn programs_and_litter_are_no_tests() {
    let others = "oak.cpp oak.exe oak.zip oak1.cpp oak3.py gen2 gen2.o a.out main.out \
                  Makefile.in config.h.in oak1.in~ gen_in.py gen_out.py notes1.md";
    assert_read("oak1.in=oak1.out oak2.in=oak2.out", others, &[]);
}

#[test]
fn side_files_belong_to_their_test() {
    assert_read("01.in=01.ans+01.desc 02_tall.in=02_tall.ans+02_tall.png", "testdata.yaml", &[]);
    assert_read("1.in=1.ans+1.out", "", &[]);
    assert!(listing("1.in 1.ans 1.out").caveat.unwrap().contains("'1.out'"));
}

#[test]
fn real_problems_are_found() {
    assert_read(
        "elm1.in=elm1.out elm2.in=elm2.out elm8a.in=elm8a.out elm9a.in=elm9a.out",
        "",
        &["gap"],
    );
    assert_read("3.in=3.out 4.in=4.out", "", &["gap"]);
    assert_read("1a.in=1a.out 1c.in=1c.out", "", &["gap"]);
    assert_read("t1/x.in=t1/x.out t3/x.in=t3/x.out", "", &["gap"]);
    assert_read(
        "01.in=01.ans 1.in=1.ans 2.in=2.ans 2_copy.in=2_copy.ans",
        "",
        &["duplicate", "duplicate"],
    );
    assert_read(
        "in/1.txt=out/1.txt =out/2.txt in/3.txt= in/4.txt=out/4.txt",
        "",
        &["no-input", "no-answer"],
    );
    assert_read("01=01.a 02= =03.a", "", &["no-answer", "no-input"]);
    assert_read("big.in= small.in=small.ans", "", &["no-answer"]);
    assert_eq!(
        listing("1.in 1.out 10.in 10.out").problems[0].message,
        "2 to 9 are missing between '1.in' and '10.in'"
    );
}

#[test]
fn other_numbers_make_no_false_problems() {
    for stems in [
        "flat_00 flat_01 wide_flat_00",
        "easy1 easy2 hard3 hard4",
        "flat1 flat3 tall2",
        "g1/01 g1/02 g2/03 g2/04",
        "p7_1 p7_2",
        "01_n1000 02_n5000",
        "1_1 1_2 2_1",
        "00_sample_00 01_random_01 01_random_02",
        "1 2 max_100000",
        "1_large 1_small 2_large 2_small",
        "set10/large set10/small",
    ] {
        let tests: Vec<_> = stems.split(' ').map(|stem| format!("{stem}.in={stem}.out")).collect();
        assert_read(&tests.join(" "), "", &[]);
    }
}

#[test]
fn groups_and_samples_are_told_apart() {
    let groups = |stems: &str| {
        let group = |test: &listing::Test| {
            if test.is_sample {
                "sample".to_owned()
            } else {
                text(test.group.as_deref().unwrap_or(b"-"))
            }
        };
        listing(&stems.replace(' ', ".in ")).tests.iter().map(group).collect::<Vec<_>>().join(" ")
    };
    assert_eq!(groups("k0 k1a k1b k2 "), "sample k1 k1 k2");
    assert_eq!(groups("sample/1 secret/a/1 secret/b/1 "), "sample secret/a secret/b");
    assert_eq!(groups("sample/1 secret/0 secret/1 "), "sample - -");
    assert_eq!(groups("subtask1/1 subtask2/1 "), "subtask1 subtask2");
    assert_eq!(groups("t1/x t2/x "), "- -");
    assert_eq!(groups("path_1 star_1 "), "- -");
}

#[test]
fn unknown_roles_are_not_guessed_and_patterns_settle_them() {
    let names = "q1.txt q2.txt r1.txt r2.txt";
    let unsure = listing(names);
    assert!(
        unsure.tests.is_empty()
            && unsure.puzzle.as_ref().unwrap().contains("'q*.txt' and 'r*.txt'")
    );
    let patterns = Patterns::new(b"q*.txt", b"r*.txt").unwrap();
    assert_eq!(
        tests_of(&Listing::new(unsure.entries, Some(&patterns))),
        ["q1.txt=r1.txt", "q2.txt=r2.txt"]
    );
}

/// The new names of the inputs, or the refusal.
fn renumbered(names: &str, start: Option<u64>, width: Option<usize>) -> String {
    match Plan::new(&listing(names), Style { start, width }, None) {
        Ok(plan) => {
            plan.renames.iter().map(|rename| text(&rename.to)).collect::<Vec<_>>().join(" ")
        }
        Err(error) => error.to_string(),
    }
}

#[test]
fn renumbering_keeps_the_style() {
    assert_eq!(
        renumbered("t0.in t2.in u3.in u9.in v05_big.in", None, None),
        "t1.in u2.in u3.in v01_big.in"
    );
    assert_eq!(renumbered("2a.in 2c.in 5a.in", None, None), "1a.in 1b.in 2a.in");
    assert_eq!(renumbered("01.in 1.in 02.in", None, None), "02.in 03.in");
    assert_eq!(renumbered("01.in 02.in", Some(99), None), "099.in 100.in");
    assert_eq!(renumbered("01.in 02.in", Some(0), Some(1)), "0.in 1.in");
    assert_eq!(renumbered("01/1.in 03/3.in", None, None), "02 02/2.in");
    assert_eq!(renumbered("1_1.in 1_2.in 2_1.in", None, Some(2)), "01_01.in 01_02.in 02_01.in");
    assert_eq!(renumbered("1-n10.in 2-n100.in 2-n1000.in", None, None), "3-n1000.in");
}

#[test]
fn a_plan_that_would_mix_files_up_is_refused() {
    assert!(
        renumbered("1.in 1.out 3.in 3.out 2.in/x.cpp", None, None)
            .contains("would both be named '2.in'")
    );
    assert!(renumbered("1-tall.in 1.out", None, None).contains("may be one test"));
    assert!(renumbered("T1.in t9.in", Some(1), None).contains("would both be named"));
    assert!(
        renumbered("1.in 1.out 2.desc 3.in 3.out", None, None)
            .contains("would change what test 2 is")
    );
}

/// Every file and folder below `root`, with its content.
fn snapshot(root: &Path) -> BTreeMap<Vec<u8>, Option<Vec<u8>>> {
    let entries = walk(root).unwrap().into_iter();
    entries
        .map(|entry| (entry.path.clone(), fs::read(root.join(path::native(&entry.path))).ok()))
        .collect()
}

/// A folder whose files each hold their own first path.
fn folder_with<T: AsRef<str>>(names: impl IntoIterator<Item = T>) -> (tempfile::TempDir, Folder) {
    let root = tempfile::tempdir().unwrap();
    for name in names {
        let path = root.path().join(name.as_ref());
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, name.as_ref()).unwrap();
    }
    let folder = Folder::open(root.path(), Access::Write).unwrap();
    (root, folder)
}

fn read(root: &Path) -> Listing {
    Listing::new(walk(root).unwrap(), None)
}

/// A disk that asks before each operation, by its number, whether it fails.
struct Faulty<'a, F> {
    folder: &'a Folder,
    operations: Cell<usize>,
    fails: F,
}

fn faulty<F: Fn(usize) -> bool>(folder: &Folder, fails: F) -> Faulty<'_, F> {
    Faulty { folder, operations: Cell::new(0), fails }
}

impl<F: Fn(usize) -> bool> Faulty<'_, F> {
    fn step(&self) -> io::Result<&Folder> {
        let operation = self.operations.replace(self.operations.get() + 1);
        if (self.fails)(operation) { Err(io::Error::other("injected")) } else { Ok(self.folder) }
    }
}

impl<F: Fn(usize) -> bool> Disk for Faulty<'_, F> {
    fn presence(&self, path: &[u8]) -> io::Result<Presence> {
        self.step()?.presence(path)
    }
    fn read(&self, path: &[u8], limit: u64) -> io::Result<Vec<u8>> {
        self.step()?.read(path, limit)
    }
    fn create(&self, path: &[u8], content: &[u8]) -> io::Result<()> {
        self.step()?.create(path, b"{ torn")?;
        self.step()?.remove(path)?;
        self.folder.create(path, content)
    }
    fn create_folder(&self, path: &[u8]) -> io::Result<()> {
        self.step()?.create_folder(path)
    }
    fn rename(&self, from: &[u8], to: &[u8]) -> io::Result<()> {
        self.step()?.rename(from, to)
    }
    fn replace(&self, from: &[u8], to: &[u8]) -> io::Result<()> {
        self.step()?.replace(from, to)
    }
    fn remove(&self, path: &[u8]) -> io::Result<()> {
        self.step()?.remove(path)
    }
    fn remove_empty_folder(&self, path: &[u8]) -> io::Result<()> {
        self.step()?.remove_empty_folder(path)
    }
    /// No power is cut here, so the real sync would only cost time.
    fn sync_folder(&self, _: &[u8]) -> io::Result<()> {
        self.step().map(drop)
    }
}

/// A swap, and a folder that is renamed along with a file in it.
fn tangle() -> (tempfile::TempDir, Folder, Vec<journal::Rename>) {
    let (root, folder) = folder_with(["1.in", "2.in", "t3/3.in"]);
    let renames = [("1.in", "2.in"), ("2.in", "1.in"), ("t3", "t2"), ("t3/3.in", "t2/2.in")];
    (
        root,
        folder,
        renames.map(|(from, to)| journal::Rename { from: from.into(), to: to.into() }).to_vec(),
    )
}

#[test]
fn a_stop_before_any_operation_of_a_run_or_its_undo_is_recovered() {
    for run_stops in 0.. {
        let mut run_finished = false;
        for undo_stops in 0.. {
            let (root, folder, renames) = tangle();
            let before = snapshot(root.path());
            run_finished = journal::apply(&faulty(&folder, |at| at >= run_stops), &renames).is_ok();
            if !run_finished && snapshot(root.path()) != before {
                assert!(journal::ensure_not_interrupted(&folder).is_err());
            }
            let undoing = faulty(&folder, |at| at >= undo_stops);
            let _ = journal::undo(&undoing);
            journal::undo(&faulty(&folder, |_| false)).unwrap();
            assert_eq!(snapshot(root.path()), before, "run {run_stops}, undo {undo_stops}");
            assert!(!root.path().join(journal::HOME).exists());
            if undoing.operations.get() <= undo_stops {
                break;
            }
        }
        if run_finished {
            assert!(run_stops > 20);
            break;
        }
    }
}

#[test]
fn a_single_failure_takes_the_run_back() {
    for failing in 0.. {
        let (root, folder, renames) = tangle();
        let before = snapshot(root.path());
        if journal::apply(&faulty(&folder, |at| at == failing), &renames).is_ok() {
            return assert!(failing > 20);
        }
        assert_eq!(snapshot(root.path()), before, "operation {failing}");
        journal::ensure_not_interrupted(&folder).unwrap();
    }
}

#[test]
fn a_file_that_appears_meanwhile_is_never_overwritten() {
    for appears in 0..40 {
        let (root, folder, renames) = tangle();
        let intruded = Cell::new(false);
        let intrude = |at| {
            intruded.set(
                intruded.get() || at == appears && folder.create(b"2.in", b"intruder").is_ok(),
            );
            false
        };
        let _ = journal::apply(&faulty(&folder, intrude), &renames);
        if intruded.get() {
            assert_eq!(fs::read(root.path().join("2.in")).unwrap(), b"intruder");
            fs::remove_file(root.path().join("2.in")).unwrap();
        }
        journal::undo(&folder).unwrap();
        assert_eq!(snapshot(root.path()), snapshot(tangle().0.path()));
    }
}

const STYLES: [[&str; 2]; 7] = [
    ["#.in", "#.out"],
    ["in/t#.txt", "out/t#.txt"],
    ["input/input#.txt", "output/output#.txt"],
    ["#", "#.a"],
    ["case#/x.inp", "case#/x.out"],
    ["x.in.#", "x.out.#"],
    ["#_tall.in", "#_tall.ans"],
];

/// A style, and numbers with their widths.
fn family() -> impl Strategy<Value = (usize, BTreeSet<(u32, usize)>)> {
    (0..STYLES.len(), btree_set((0..14_u32, 1..3_usize), 1..9))
}

proptest! {
    #![proptest_config(crate::seeded(150))]

    #[test]
    fn renumbering_keeps_every_test_whole_and_in_order(
        families in prop::collection::vec(family(), 1..3),
        start in prop::option::of(0..2_u64),
        width in prop::option::of(1..4_usize),
    ) {
        let names = families.iter().zip(["a/", "b/"]).flat_map(|((style, numbers), folder)| {
            let spelled = numbers.iter().map(|&(number, width)| format!("{number:0width$}"));
            spelled.flat_map(move |number| {
                STYLES[*style].map(|name| folder.to_owned() + &name.replace('#', &number))
            })
        });
        let (root, folder) = folder_with(names);
        let (before, old) = (snapshot(root.path()), read(root.path()));
        let plan = Plan::new(&old, Style { start, width }, None).unwrap();
        journal::apply(&folder, &plan.renames).unwrap();

        let (after, new) = (snapshot(root.path()), read(root.path()));
        let content = |file: Option<usize>| text(after[new.path(file.unwrap())].as_ref().unwrap());
        let contents = new.tests.iter().map(|test| {
            format!("{}={}", content(test.files.input), content(test.files.answer))
        });
        prop_assert_eq!(contents.collect::<Vec<_>>(), tests_of(&old));
        prop_assert_eq!(after.len(), before.len());
        prop_assert!(new.problems.is_empty(), "{}", new.problems[0].message);

        journal::undo(&folder).unwrap();
        prop_assert_eq!(snapshot(root.path()), before);
    }
}
