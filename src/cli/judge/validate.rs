//! `digitsort judge validate`.

use std::io::{IsTerminal, stdin};
use std::path::{Path, PathBuf};

use super::protocol::{self, KATTIS_RIGHT, KATTIS_WRONG, Membership};
use crate::cli::solve::TaskName;
use crate::cli::tell;
use crate::judge::{BadInput, Bounds};
use crate::records::{Input, LineEnd};

/// Hold an input to the task's exact limits and layout
#[derive(clap::Args)]
#[command(after_help = "Example:\n  digitsort judge validate chains 01.in")]
pub(in crate::cli) struct Validate {
    #[command(flatten)]
    task: TaskName,

    /// The input; - is standard input
    #[arg(default_value = "-")]
    file: PathBuf,

    /// How the judge calls its validator
    #[arg(long, value_name = "NAME", default_value = "testlib")]
    protocol: Protocol,

    #[command(flatten)]
    membership: Membership,

    /// Write which limits the input reaches, as testlib does
    #[arg(long = "testOverviewLogFileName", value_name = "FILE")]
    overview: Option<PathBuf>,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Protocol {
    /// Status 0 valid, 3 invalid
    Testlib,
    /// Status 42 valid, 43 invalid; further arguments are ignored
    Kattis,
}

impl Validate {
    /// Whether the judge may add arguments that mean nothing here.
    pub fn takes_more(&self) -> bool {
        self.protocol == Protocol::Kattis
    }

    pub fn run(self) -> anyhow::Result<u8> {
        let outcome = self.validate();
        if let Some(path) = &self.overview {
            protocol::write_report(
                path,
                &String::from_iter(outcome.iter().flatten().map(overview)),
            )?;
        }
        Ok(match (outcome, self.protocol) {
            (Ok(_), Protocol::Testlib) => 0,
            (Ok(_), Protocol::Kattis) => KATTIS_RIGHT,
            (Err(fault), Protocol::Testlib) => protocol::fail(fault),
            (Err(BadInput::Unreadable(error)), Protocol::Kattis) => return Err(error.into()),
            (Err(fault), Protocol::Kattis) => {
                tell(fault);
                KATTIS_WRONG
            }
        })
    }

    fn validate(&self) -> Result<Vec<Bounds>, BadInput> {
        // Opened as NUL-ended lines, a file keeps its byte-order mark, which is a fault here.
        let open = |path| Input::open(path, LineEnd::Nul);
        let task = self.task.task;
        match open(&self.file) {
            // A word that names no file is a package's argument, if an input has come with it.
            Err(missing) if self.takes_more() && !self.file.exists() && !stdin().is_terminal() => {
                match task.validate(open(Path::new("-"))?) {
                    Err(BadInput::Empty { .. }) => Err(missing.into()),
                    outcome => outcome,
                }
            }
            input => task.validate(input?),
        }
    }
}

fn overview(bounds: &Bounds) -> String {
    let hit = |is_hit, text| if is_hit { text } else { "" };
    let (min, max) = (hit(bounds.has_min, " min-value-hit"), hit(bounds.has_max, " max-value-hit"));
    format!("\"{}\":{min}{max}\n", bounds.name)
}
