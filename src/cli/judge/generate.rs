//! `digitsort judge generate`.

use std::fmt::Write as _;
use std::fs;
use std::io::Write as _;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use crate::cli::process;
use crate::cli::solve::TaskName;
use crate::judge::{DEFAULT_SEED, TASKS, Task};
use crate::system::{Draft, Error, Output, Quoted, counted};

/// Make test inputs, the same on every platform and in every release
#[derive(clap::Args)]
#[command(after_help = shapes_and_examples())]
pub(in crate::cli) struct Generate {
    #[command(flatten)]
    task: TaskName,

    /// Another seed gives other tests
    #[arg(long, value_name = "S", default_value_t = DEFAULT_SEED)]
    seed: u64,

    /// How many numbers, digits or names [default: as many as the shape allows]
    #[arg(long, value_name = "N")]
    size: Option<usize>,

    /// The kind of input, from the lists below
    #[arg(long, value_name = "NAME", default_value = "random")]
    shape: String,

    /// Write a full set of numbered .in and .ans files, and overwrite nothing
    #[arg(long, value_name = "DIR", conflicts_with_all = ["size", "shape"])]
    #[arg(value_hint = clap::ValueHint::DirPath)]
    suite: Option<PathBuf>,
}

fn shapes_and_examples() -> String {
    let mut help = String::new();
    for task in TASKS {
        let _ = writeln!(help, "Shapes of {}:", task.name);
        help.extend(
            task.shapes.iter().map(|shape| format!("  {:<15}{}\n", shape.name, shape.summary)),
        );
        help.push('\n');
    }
    help + "\
Examples:
  digitsort judge generate chains --size 10 --shape small
  digitsort judge generate files --suite tests"
}

impl Generate {
    pub fn run(self) -> Result<u8> {
        let task = self.task.task;
        if let Some(folder) = &self.suite {
            write_suite(task, self.seed, folder)?;
            return Ok(0);
        }
        let shape =
            task.shapes.iter().find(|shape| shape.name == self.shape).with_context(|| {
                let names: Vec<_> = task.shapes.iter().map(|shape| shape.name).collect();
                format!(
                    "{} has no shape {}, only {}",
                    task.name,
                    Quoted::excerpt(self.shape.as_bytes()),
                    names.join(", ")
                )
            })?;
        let size = self.size.unwrap_or(shape.max_size);
        ensure!(
            (1..=shape.max_size).contains(&size),
            "--size must be from 1 to {} for this shape, not {size}",
            shape.max_size
        );
        Output::print(shape.generate(self.seed, size))?;
        Ok(0)
    }
}

/// Files of the suite that are there already are kept, so a run that was killed can be repeated.
fn write_suite(task: &Task, seed: u64, folder: &Path) -> Result<()> {
    let mut files = Vec::new();
    for (number, test) in (1..).zip(task.suite(seed)) {
        let answer = task.answer(&test.input)?;
        files.push((folder.join(format!("{number:02}.in")), test.input.into_bytes()));
        files.push((folder.join(format!("{number:02}.ans")), answer));
    }
    let tests = counted(files.len() / 2, "test");
    let (present, missing): (Vec<_>, Vec<_>) =
        files.iter().partition(|(path, _)| path.symlink_metadata().is_ok());
    if let Some((path, _)) =
        present.iter().find(|(path, content)| missing.is_empty() || !holds(path, content))
    {
        bail!("{} exists already; nothing was written", Quoted::path(path));
    }

    process::clean_up_on_signals();
    let is_new = |folder: &&Path| folder.symlink_metadata().is_err();
    let new_folders: Vec<_> = folder.ancestors().take_while(is_new).collect();
    let mut made = Vec::new();
    let outcome = fs::create_dir_all(folder).map_err(Error::on("make", folder)).and_then(|()| {
        missing
            .iter()
            .try_for_each(|(path, content)| create(path, content).map(|()| made.push(path)))
    });
    if let Err(error) = outcome {
        made.into_iter().for_each(|path| drop(fs::remove_file(path)));
        new_folders.into_iter().for_each(|folder| drop(fs::remove_dir(folder)));
        bail!("{error}; nothing was written");
    }
    Ok(Output::print(format!("wrote {tests} to {}\n", Quoted::path(folder)))?)
}

fn holds(path: &Path, content: &[u8]) -> bool {
    path.metadata().is_ok_and(|metadata| metadata.len() == content.len() as u64)
        && fs::read(path).is_ok_and(|found| found == content)
}

fn create(path: &Path, content: &[u8]) -> Result<(), Error> {
    let write = |draft: Draft| draft.file().write_all(content).and_then(|()| draft.create());
    Draft::new(path).and_then(write).map_err(Error::on("write", path))
}
