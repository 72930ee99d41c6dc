//! `digitsort judge`, and its validator.

use std::path::PathBuf;

use super::check::{self, Check};
use super::generate::Generate;
use super::solve::TaskName;
use super::tell;
use crate::judge::BadInput;
use crate::records::{Input, LineEnd};

#[derive(clap::Subcommand)]
pub(super) enum Judge {
    Check(Check),
    Validate(Validate),
    Generate(Generate),
}

impl Judge {
    pub fn run(self) -> anyhow::Result<u8> {
        match self {
            Self::Check(check) => Ok(check.run()),
            Self::Validate(validate) => validate.run(),
            Self::Generate(generate) => generate.run(),
        }
    }
}

/// Hold an input to the task's exact limits and layout
#[derive(clap::Args)]
#[command(after_help = "Example:\n  digitsort judge validate chains 01.in")]
pub(super) struct Validate {
    #[command(flatten)]
    task: TaskName,

    /// The input; - is standard input
    #[arg(default_value = "-")]
    file: PathBuf,

    /// The exit statuses to use
    #[arg(long, value_name = "NAME", default_value = "testlib")]
    protocol: Protocol,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Protocol {
    /// 0 valid, 3 invalid
    Testlib,
    /// 42 valid, 43 invalid
    Kattis,
}

impl Validate {
    fn run(self) -> anyhow::Result<u8> {
        // Opened as NUL-ended lines, a file keeps its byte-order mark, which is a fault here.
        let input = Input::open(&self.file, LineEnd::Nul).map_err(BadInput::from);
        Ok(match (input.and_then(|input| self.task.task.validate(input)), self.protocol) {
            (Ok(()), Protocol::Testlib) => 0,
            (Ok(()), Protocol::Kattis) => check::KATTIS_RIGHT,
            (Err(fault), Protocol::Testlib) => check::fail(fault),
            (Err(BadInput::Unreadable(error)), Protocol::Kattis) => return Err(error.into()),
            (Err(fault), Protocol::Kattis) => {
                tell(fault);
                check::KATTIS_WRONG
            }
        })
    }
}
