//! The command: arguments, messages and exit statuses. It is no part of the library's API.

mod cases;
mod cases_report;
mod documents;
mod gnu;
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

use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};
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
  digitsort --by size:desc files.csv   A table, by a column
  digitsort -k1,1V -k2,2n peaks.bed    By chromosome, then by position

As sort, through a link of that name or with --gnu first, it is GNU sort.
The commands count only as the first argument: a file named solve is ./solve.
Exit status: 0 done, 1 a negative answer (not sorted, problems found), 2 an error."
)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,

    #[command(flatten)]
    sort: sort::flags::SortFlags,

    /// Print the man page, or the completions for a shell
    #[arg(long, value_name = "WHAT", exclusive = true, help_heading = None, hide_short_help = true)]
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
    let command_line: Vec<_> = std::env::args_os().collect();
    if let Some(arguments) = gnu::arguments_for_sort(&command_line) {
        return gnu::main(arguments).into();
    }
    process::survive_the_size_limit();
    let outcome = match rename::Mode::from_arguments() {
        Some(mode) => mode.map_or_else(|error| explain_usage(&error), rename::Mode::run),
        None => parse(command_line).map_or_else(|error| explain_usage(&error), run),
    };
    ExitCode::from(outcome.unwrap_or_else(|error| {
        if error.downcast_ref().is_some_and(system::Error::is_closed_pipe) {
            return 0;
        }
        tell(format_args!("digitsort: {}", described(&error)));
        ERROR
    }))
}

fn parse(mut command_line: Vec<OsString>) -> Result<Cli, clap::Error> {
    let command = Cli::command();
    if command_line.get(1).is_some_and(|first| command.find_subcommand(first).is_none()) {
        let arguments = command_line.split_off(1);
        command_line.extend(sort::spelling::respell(&command, &gnu::long_names(), &arguments));
    }
    Cli::from_arg_matches_mut(&mut command.try_get_matches_from(command_line)?)
}

/// The message of an error, with advice where a flag would help.
fn described(error: &anyhow::Error) -> String {
    match error.downcast_ref() {
        Some(system::Error::TemporaryFile { .. }) => {
            format!("{error}; choose another folder with -T")
        }
        _ => error.to_string(),
    }
}

fn run(cli: Cli) -> anyhow::Result<u8> {
    match (cli.command, cli.generate) {
        (Some(Command::Solve(solve)), _) => solve.run(),
        (Some(Command::Judge(judge)), _) => judge.run(),
        (Some(Command::Cases(cases)), _) => cases.run(),
        (None, Some(document)) => document.print(),
        (None, None) => sort::main(cli.sort),
    }
}

fn explain_usage(error: &clap::Error) -> anyhow::Result<u8> {
    let arguments: Vec<_> = std::env::args_os().skip(1).collect();
    if !error.use_stderr() {
        error.print().map_err(|cause| system::Error::new("write", "standard output", cause))?;
        if arguments == ["-h"] && system::stdin_is_pipe() {
            warn("-h alone is the help; to sort sizes, use --order size, or -h -");
        }
        return Ok(0);
    }
    // The message quotes the user's arguments.
    let lines: Vec<_> =
        error.to_string().lines().map(|line| Escaped(line.as_bytes()).to_string()).collect();
    let message = lines.join("\n");
    match arguments.first().and_then(|first| first.to_str()) {
        Some("judge") => return judge::misused(&arguments, &message),
        Some("solve" | "cases" | "--pad" | "--renumber" | "--undo") => {}
        _ => rename::refuse_misplaced(error)?,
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
