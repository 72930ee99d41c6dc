//! `digitsort solve`.

use std::path::{Path, PathBuf};

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};

use crate::judge::{BadInput, Solution, TASKS, Task};
use crate::records::{Input, LineEnd};
use crate::system::Output;

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  echo 4  19 5 21 7 | digitsort solve chains
  echo 1 0 1 1 0 0 0 0 0 0 | digitsort solve digits --explain
  echo 2  t10.in t9.in | digitsort solve files")]
pub(super) struct Solve {
    #[command(flatten)]
    task: TaskName,

    /// The input; - is standard input
    #[arg(default_value = "-")]
    file: PathBuf,

    /// Print an account for a person, in place of the bare answer
    #[arg(long)]
    explain: bool,
}

#[derive(clap::Args)]
#[group(skip)]
pub(super) struct TaskName {
    /// Which task
    #[arg(value_parser = task_parser())]
    pub task: &'static Task,
}

fn task_parser() -> impl TypedValueParser<Value = &'static Task> {
    PossibleValuesParser::new(TASKS.map(|task| PossibleValue::new(task.name).help(task.summary)))
        .try_map(|name| TASKS.into_iter().find(|task| task.name == name).ok_or("no such task"))
}

impl TaskName {
    pub fn solve(&self, input: &Path) -> Result<Box<dyn Solution>, BadInput> {
        self.task.solve(Input::open(input, LineEnd::Newline)?)
    }
}

impl Solve {
    pub fn run(self) -> anyhow::Result<u8> {
        let solution = self.task.solve(&self.file)?;
        if self.explain {
            Output::print(solution.explain())?;
        } else {
            let mut output = Output::stdout()?;
            solution.write(&mut |piece| output.write(piece))?;
        }
        Ok(0)
    }
}
