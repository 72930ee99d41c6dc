//! `digitsort judge check`: one verdict, in the words of each kind of judge.

use std::fmt::Display;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, bail};

use super::solve::TaskName;
use super::tell;
use crate::judge::{self, Rejection, Solution};
use crate::records::{Input, LineEnd};
use crate::system::{Error, Output};

pub(super) const KATTIS_RIGHT: u8 = 42;
pub(super) const KATTIS_WRONG: u8 = 43;
/// The fault is the jury's or the checker's. No protocol takes this status for a verdict.
const FAILED: u8 = 3;

/// Judge a contestant's output, and say what is wrong with it
#[derive(clap::Args)]
#[command(after_help = "Example:\n  digitsort judge check chains 01.in mine.out")]
pub(super) struct Check {
    #[command(flatten)]
    task: TaskName,

    /// INPUT OUTPUT [ANSWER [REPORT]], or as --protocol has them
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,

    /// How the judge calls its checker
    #[arg(long, value_name = "NAME", default_value = "testlib")]
    protocol: Protocol,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Protocol {
    /// INPUT OUTPUT [ANSWER [REPORT]]; status 0 right, 1 wrong, 2 wrong format, 3 failure
    Testlib,
    /// INPUT ANSWER FEEDBACK_DIR, with the output on standard input; status 42 right, 43 wrong
    Kattis,
    /// INPUT ANSWER OUTPUT; prints 1.0 or 0.0
    Cms,
}

type Verdict = Result<String, Rejection>;

pub(super) fn fail(reason: impl Display) -> u8 {
    tell(format_args!("FAIL {reason}"));
    FAILED
}

impl Check {
    pub fn run(self) -> u8 {
        let files: Vec<_> = self.files.iter().map(PathBuf::as_path).collect();
        let status = match self.protocol {
            Protocol::Testlib => self.as_testlib(&files),
            Protocol::Kattis => self.as_kattis(&files),
            Protocol::Cms => self.as_cms(&files),
        };
        status.unwrap_or_else(fail)
    }

    fn as_testlib(&self, files: &[&Path]) -> Result<u8> {
        let ([input, output, ..], ..=4) = (files, files.len()) else {
            bail!("expected INPUT OUTPUT [ANSWER [REPORT]]")
        };
        let verdict = self.judge(input, files.get(2).copied(), output);
        let (status, label, reason) = match verdict {
            Ok(Ok(praise)) => (0, "ok", praise),
            Ok(Err(Rejection::Wrong(reason))) => (1, "wrong answer", reason),
            Ok(Err(Rejection::Malformed(reason))) => (2, "wrong output format", reason),
            Err(error) => (FAILED, "FAIL", error.to_string()),
        };
        if let Some(report) = files.get(3) {
            write_line(report, &reason)?;
        }
        tell(format_args!("{label} {reason}"));
        Ok(status)
    }

    /// A package may add arguments of its own.
    fn as_kattis(&self, files: &[&Path]) -> Result<u8> {
        let [input, answer, feedback, ..] = files else {
            bail!("expected INPUT ANSWER FEEDBACK_DIR")
        };
        let (status, reason) = match self.judge(input, Some(answer), Path::new("-"))? {
            Ok(praise) => (KATTIS_RIGHT, praise),
            Err(rejection) => (KATTIS_WRONG, rejection.to_string()),
        };
        write_line(&feedback.join("judgemessage.txt"), &reason)?;
        Ok(status)
    }

    fn as_cms(&self, files: &[&Path]) -> Result<u8> {
        let [input, answer, output] = files else { bail!("expected INPUT ANSWER OUTPUT") };
        let (score, reason) = match self.judge(input, Some(answer), output)? {
            Ok(praise) => ("1.0\n", praise),
            Err(rejection) => ("0.0\n", rejection.to_string()),
        };
        Output::print(score)?;
        // CMS refuses some characters that are not ASCII, and its locale may refuse the rest.
        let escape = |character: char| {
            if character.is_ascii() {
                character.to_string()
            } else {
                character.escape_unicode().to_string()
            }
        };
        tell(reason.chars().map(escape).collect::<String>());
        Ok(0)
    }

    fn judge(&self, input: &Path, answer: Option<&Path>, output: &Path) -> Result<Verdict> {
        let solution = self.task.solve(input).map_err(|error| anyhow!("bad input: {error}"))?;
        if let Some(answer) = answer {
            verdict_on(&*solution, answer)
                .map_err(|reason| anyhow!("the jury's answer is wrong: {reason}"))?;
        }
        Ok(verdict_on(&*solution, output))
    }
}

fn verdict_on(solution: &dyn Solution, output: &Path) -> Verdict {
    judge::check(solution, Input::open(output, LineEnd::Newline)?)
}

fn write_line(path: &Path, line: &str) -> Result<(), Error> {
    fs::write(path, format!("{line}\n")).map_err(Error::on("write", path))
}
