//! `digitsort judge run`.

use std::ffi::OsString;
use std::fmt::Write as _;
use std::time::Duration;

use anyhow::{Context, Result};
use bstr::ByteSlice;

use crate::cli::solve::TaskName;
use crate::cli::{NEGATIVE, process};
use crate::judge::{self, DEFAULT_SEED, EXCERPT, MAX_OUTPUT, Program, Task, Trial, Verdict};
use crate::system::{Escaped, Output, counted};

/// For each kind of failure. A student will wait this long, and it is some hundred runs of a script.
const SHRINKING_TIME: Duration = Duration::from_secs(10);

/// Run a program on the task's tests, and find a small input that it fails on
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  digitsort judge run chains -- ./a.out
  digitsort judge run files --time-limit 5 -- python3 files.py

Exit status: 0 every test is passed, 1 some test is not, 2 an error.")]
pub(in crate::cli) struct Run {
    #[command(flatten)]
    task: TaskName,

    /// The time that the program has for each test
    #[arg(long, value_name = "SECONDS", default_value = "2", value_parser = seconds)]
    time_limit: Duration,

    /// The program and its arguments. It reads standard input, and writes standard output
    #[arg(required = true, trailing_var_arg = true)]
    #[arg(value_hint = clap::ValueHint::CommandWithArguments)]
    command: Vec<OsString>,
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let time = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    time.filter(|time| !time.is_zero()).ok_or("expected a number above zero, such as 0.5")
}

impl Run {
    pub fn run(self) -> Result<u8> {
        let (name, arguments) = self.command.split_first().context("no program was named")?;
        let (task, program) =
            (self.task.task, Program { name, arguments, time_limit: self.time_limit });
        process::on_ending_signal(judge::end_for_good);

        let mut trials = Vec::new();
        for (number, test) in (1..).zip(task.suite(DEFAULT_SEED)) {
            let trial = Trial::new(task, program, test.input)?;
            let kind =
                test.shape.map_or("sample".to_owned(), |(shape, size)| format!("{shape}, {size}"));
            let (verdict, seconds) = (label(&trial.verdict), trial.time.as_secs_f64());
            Output::print(format!("{number:02}  {verdict:<15} {seconds:>7.3} s  {kind}\n"))?;
            trials.push((number, trial));
        }
        let total = trials.len();
        trials.retain(|(_, trial)| !matches!(trial.verdict, Verdict::Right));
        Output::print(format!("{} of {} passed\n", total - trials.len(), counted(total, "test")))?;
        let status = if trials.is_empty() { 0 } else { NEGATIVE };

        // The smallest test of each verdict speaks for the others.
        trials.sort_by_key(|(_, trial)| (label(&trial.verdict), trial.input.len()));
        trials.dedup_by_key(|(_, trial)| label(&trial.verdict));
        for (number, trial) in trials {
            Output::print(format!("\n{} on test {number:02}", label(&trial.verdict)))?;
            Output::print(account(task, program, trial)?)?;
        }
        Ok(status)
    }
}

fn label(verdict: &Verdict) -> &'static str {
    match verdict {
        Verdict::Right => "ok",
        Verdict::Wrong(_) => "wrong answer",
        Verdict::TimeLimit => "time limit",
        Verdict::Crash(_) => "crash",
        Verdict::TooMuchOutput => "too much output",
    }
}

/// What follows a failure's heading.
fn account(task: &Task, program: Program, mut trial: Trial) -> Result<String> {
    let is_smallest = match trial.verdict {
        Verdict::Wrong(_) | Verdict::Crash(_) => trial.shrink(task, program, SHRINKING_TIME)?,
        Verdict::TooMuchOutput => return Ok(format!(": more than {} MiB\n", MAX_OUTPUT >> 20)),
        _ => return Ok(format!(": more than {} s\n", program.time_limit.as_secs_f64())),
    };
    let size = counted((task.items)(&trial.input).len(), "item");
    let cut_short = if is_smallest { "" } else { " when the time for that ran out" };
    let mut account = format!(", shrunk to {size}{cut_short}\n");
    show(&mut account, "input", trial.input.as_bytes());
    show(&mut account, "right output", &task.answer(&trial.input)?);
    show(&mut account, "the program's output", &trial.output);
    if !trial.errors.is_empty() {
        show(&mut account, "the end of its standard error", &trial.errors);
    }
    match trial.verdict {
        Verdict::Wrong(rejection) => writeln!(account, "--- the checker says\n{rejection}")?,
        Verdict::Crash(status) => writeln!(account, "--- how it ended\n{status}")?,
        _ => {}
    }
    Ok(account)
}

/// The text is not indented, so that an input can be copied as it is.
fn show(account: &mut String, title: &str, text: &[u8]) {
    *account += &format!("--- {title}\n");
    account
        .extend(text[..text.len().min(EXCERPT)].lines().map(|line| format!("{}\n", Escaped(line))));
    if text.len() > EXCERPT {
        *account += "... cut here\n";
    }
}
