//! `digitsort judge generate`.

use std::fmt::Write as _;
use std::fs;
use std::io::Write as _;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::process;
use super::solve::TaskName;
use crate::judge::{TASKS, Task};
use crate::records::{Input, LineEnd};
use crate::system::{Draft, Error, Output, Quoted, counted};

/// Make test inputs, the same on every platform and in every release
#[derive(clap::Args)]
#[command(after_help = shapes_and_examples())]
pub(super) struct Generate {
    #[command(flatten)]
    task: TaskName,

    /// Another seed gives other tests
    #[arg(long, value_name = "S", default_value_t = 1)]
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

fn write_suite(task: &Task, seed: u64, folder: &Path) -> Result<()> {
    let inputs = task.suite(seed);
    let path = |number: usize, extension| folder.join(format!("{number:02}.{extension}"));
    let paths: Vec<_> =
        (1..=inputs.len()).map(|number| [path(number, "in"), path(number, "ans")]).collect();
    for path in paths.as_flattened() {
        ensure!(
            path.symlink_metadata().is_err(),
            "{} exists already; nothing was written",
            Quoted::path(path)
        );
    }

    process::clean_up_on_signals();
    fs::create_dir_all(folder).map_err(Error::on("make", folder))?;
    for (input, [input_path, answer_path]) in inputs.iter().zip(&paths) {
        create(input_path, input.as_bytes())?;
        let mut answer = Vec::new();
        task.solve(Input::open(input_path, LineEnd::Newline)?)?.write(&mut |piece| {
            answer.extend_from_slice(piece);
            Ok(())
        })?;
        create(answer_path, &answer)?;
    }
    Ok(Output::print(format!(
        "wrote {} to {}\n",
        counted(inputs.len(), "test"),
        Quoted::path(folder)
    ))?)
}

fn create(path: &Path, content: &[u8]) -> Result<(), Error> {
    let write = |draft: Draft| draft.file().write_all(content).and_then(|()| draft.create());
    Draft::new(path).and_then(write).map_err(Error::on("write", path))
}
