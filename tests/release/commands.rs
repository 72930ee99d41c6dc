//! Runs each line of `commands.txt`, whose head describes it.

use std::fs::{self, File};
use std::path::Path;
use std::process::{Command, Stdio};
use std::{env, thread};

use crate::inputs;

#[test]
fn every_command_line_does_what_it_did() {
    let rows = include_str!("commands.txt").lines();
    let rows: Vec<_> = rows.filter(|row| !row.is_empty() && !row.starts_with('#')).collect();
    let changes: Vec<_> = thread::scope(|scope| {
        let workers: Vec<_> = (rows.chunks(rows.len().div_ceil(4)))
            .map(|rows| scope.spawn(|| rows.iter().flat_map(|row| changes(row)).collect()))
            .collect();
        workers.into_iter().flat_map(|worker| -> Vec<_> { worker.join().unwrap() }).collect()
    });
    assert!(changes.is_empty(), "these now give other results:\n{}", changes.join("\n"));
}

/// The spellings of a row that no longer give its result, each after the result that it gives.
fn changes(row: &str) -> Vec<String> {
    let (released, script) = row.split_once("  ").unwrap();
    let results = spellings(script).into_iter().map(|script| (run(&script), script));
    let changed = results.filter(|(result, _)| result != released);
    changed.map(|(result, script)| format!("{result}  {script}")).collect()
}

/// Expands `--ke[y]` to `--ke` and `--key`.
fn spellings(script: &str) -> Vec<String> {
    let Some((head, rest)) = script.split_once('[') else { return vec![script.into()] };
    let (optional, tail) = rest.split_once(']').unwrap();
    (0..=optional.len()).map(|len| [head, &optional[..len], tail].concat()).collect()
}

/// The digest of all that a script prints and leaves in a new folder, and its statuses.
fn run(script: &str) -> String {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    let words = shlex::split(script).unwrap();
    words.iter().for_each(|word| inputs::create(folder, word));
    let program = env::var_os("RELEASED_DIGITSORT");
    let program = program.unwrap_or_else(|| env!("CARGO_BIN_EXE_digitsort").into());

    let mut digest = Digest::new();
    let mut statuses = Vec::new();
    for step in words.split(|word| word == ";") {
        let (step, saved) = redirection(step, ">");
        let (arguments, input) = redirection(step, "<");
        let input =
            input.map_or_else(Stdio::null, |it| File::open(folder.join(it)).unwrap().into());
        let mut command = Command::new(&program);
        let output = command.args(arguments).current_dir(folder).stdin(input).output().unwrap();
        match saved {
            Some(name) if name == "unread" => {}
            Some(name) => fs::write(folder.join(name), output.stdout).unwrap(),
            None => digest.add(&output.stdout),
        }
        statuses.push(output.status.code().unwrap_or(-1).to_string());
    }
    digest.add_folder(folder);
    format!("{:016x} {}", digest.0, statuses.join(","))
}

fn redirection<'a>(step: &'a [String], sign: &str) -> (&'a [String], Option<&'a String>) {
    match step {
        [rest @ .., found, file] if found == sign => (rest, Some(file)),
        _ => (step, None),
    }
}

/// 64-bit FNV-1a.
struct Digest(u64);

impl Digest {
    fn new() -> Self {
        Self(0xcbf2_9ce4_8422_2325)
    }

    fn add(&mut self, bytes: &[u8]) {
        for &byte in bytes.iter().chain(&[0xff]) {
            self.0 = (self.0 ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
        }
    }

    /// Leaves out the journal, which has versions, and the inside of a zip, which has dates.
    fn add_folder(&mut self, folder: &Path) {
        let mut paths: Vec<_> =
            fs::read_dir(folder).unwrap().map(|it| it.unwrap().path()).collect();
        paths.sort();
        for path in paths.iter().filter(|path| !path.ends_with(".digitsort")) {
            self.add(path.file_name().unwrap().as_encoded_bytes());
            if path.is_dir() {
                self.add_folder(path);
            } else if path.extension().is_none_or(|extension| extension != "zip") {
                self.add(&fs::read(path).unwrap());
            }
        }
        self.add(b"");
    }
}
