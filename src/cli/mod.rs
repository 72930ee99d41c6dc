//! The command: arguments, messages and exit statuses. It is no part of the library's API.

mod cases;
mod cases_report;
mod documents;
mod judge;
mod process;
mod progress;
mod rename;
mod rename_report;
mod solve;
mod sort;

use std::ffi::OsString;
use std::io::{self, Write};
use std::process::ExitCode;

use clap::{Parser, Subcommand};
pub use process::Allocator;
#[cfg(target_os = "linux")]
pub use process::before_the_runtime;

use crate::system::{self, Escaped};

/// A negative answer: not sorted, or problems found.
const NEGATIVE: u8 = 1;
const ERROR: u8 = 2;

/// Sort lines in natural order: file9 before file10.
///
/// Numbers compare by value, at any length, and letters without regard to case or accents. Lines
/// come out unchanged. Input larger than memory is sorted on disk.
#[derive(Parser)]
#[command(
    name = "digitsort",
    version,
    disable_version_flag = true,
    disable_help_subcommand = true,
    args_conflicts_with_subcommands = true,
    args_override_self = true,
    infer_long_args = true,
    max_term_width = 100,
    after_help = "\
Renaming, as the first argument (each has its own --help):
  --pad DIR       Pad the numbers in names with zeros, so that every program sorts them right
  --renumber DIR  Close the gaps in the numbers of names
  --undo DIR      Restore the names from before the last renaming

Examples:
  ls | digitsort                       File names, as a person would order them
  git tag | digitsort --order semver   v1.0.0-rc.1 before v1.0.0
  du -sh * | digitsort --order size    80K before 3.5M
  digitsort -k1,1V -k2,2n peaks.bed    By chromosome, then by position
  digitsort -u -o list.txt list.txt    In place, without repeats

The commands count only as the first argument: a file named solve is ./solve.
Exit status: 0 done, 1 a negative answer (not sorted, problems found), 2 an error."
)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,

    #[command(flatten)]
    sort: sort::flags::SortFlags,

    /// Print the man page, or the completions for a shell
    #[arg(long, value_name = "WHAT", exclusive = true, help_heading = None)]
    generate: Option<documents::Document>,

    /// Print the version
    #[arg(long, action = clap::ArgAction::Version, help_heading = None)]
    version: (),
}

// Deferred, so that a short sort does not pay for building these.
#[derive(Subcommand)]
#[command(defer = true)]
enum Command {
    /// Solve a task, in its exact contest format
    Solve(solve::Solve),
    /// Check answers to a task or run a program on it, and validate or generate its tests
    #[command(subcommand)]
    Judge(judge::Judge),
    /// List, renumber or export a folder of test data
    #[command(subcommand)]
    Cases(cases::Cases),
}

/// Runs the command with the process's arguments.
pub fn main() -> ExitCode {
    process::prepare();
    process::survive_the_size_limit();
    let outcome = match rename::Mode::from_arguments() {
        Some(mode) => mode.map_or_else(|error| explain_usage(&error), rename::Mode::run),
        None => Cli::try_parse().map_or_else(|error| explain_usage(&error), run),
    };
    ExitCode::from(outcome.unwrap_or_else(|error| {
        if error.downcast_ref().is_some_and(system::Error::is_closed_pipe) {
            return 0;
        }
        let advice = match error.downcast_ref() {
            Some(system::Error::TemporaryFile { .. }) => "; choose another folder with -T",
            _ => "",
        };
        tell(format_args!("digitsort: {error}{advice}"));
        ERROR
    }))
}

fn run(cli: Cli) -> anyhow::Result<u8> {
    match (cli.command, cli.generate) {
        (Some(Command::Solve(solve)), _) => solve.run(),
        (Some(Command::Judge(judge)), _) => judge.run(),
        (Some(Command::Cases(cases)), _) => cases.run(),
        (None, Some(document)) => document.print(),
        (None, None) => sort::run(&cli.sort),
    }
}

fn explain_usage(error: &clap::Error) -> anyhow::Result<u8> {
    let arguments: Vec<_> = std::env::args_os().skip(1).collect();
    let is_sorting = !matches!(
        arguments.first().and_then(|first| first.to_str()),
        Some("solve" | "judge" | "cases" | "--pad" | "--renumber" | "--undo")
    );
    if !error.use_stderr() {
        error.print().map_err(|cause| system::Error::new("write", "standard output", cause))?;
        let has_short_help = |flag: &OsString| match flag.as_encoded_bytes() {
            [b'-', b'-', ..] => false,
            [b'-', letters @ ..] => letters.contains(&b'h'),
            _ => false,
        };
        if is_sorting && arguments != ["-h"] && arguments.iter().any(has_short_help) {
            warn("-h is help, and nothing was sorted; sort's -h is --human-numeric-sort here");
        }
        return Ok(0);
    }
    // The message quotes the user's arguments.
    let lines: Vec<_> =
        error.to_string().lines().map(|line| Escaped(line.as_bytes()).to_string()).collect();
    let message = lines.join("\n");
    if is_sorting {
        rename::refuse_misplaced(error)?;
        sort::flags::refuse_unsupported(error)?;
    } else if arguments.first().is_some_and(|first| first == "judge") {
        return judge::misused(&arguments, &message);
    }
    tell(message);
    Ok(ERROR)
}

/// Writes a line to standard error. If that fails, there is nowhere left to say so.
fn tell(message: impl std::fmt::Display) {
    let _ = io::stderr().write_all(format!("{message}\n").as_bytes());
}

fn warn(message: &str) {
    tell(format_args!("digitsort: warning: {message}"));
}
