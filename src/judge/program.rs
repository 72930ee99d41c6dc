//! Someone's program, run on one input within limits. They guard against mistakes, not malice.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Seek, Write};
use std::process::{Command, ExitStatus};
use std::time::{Duration, Instant};

use wait_timeout::ChildExt;

use super::family::Family;
use crate::system::{Error, Quoted, Result};

/// For standard output and standard error together. The longest right answer has 4 MB.
pub(crate) const MAX_OUTPUT: u64 = 64 << 20;

#[derive(Clone, Copy)]
pub(crate) struct Program<'a> {
    pub name: &'a OsString,
    pub arguments: &'a [OsString],
    /// By the clock on the wall.
    pub time_limit: Duration,
}

pub(super) enum End {
    Exit(ExitStatus),
    TimeLimit,
    TooMuchOutput,
}

pub(super) struct Run {
    pub end: End,
    pub time: Duration,
    pub output: File,
    pub errors: File,
}

impl Program<'_> {
    /// The streams are nameless files, as on most judges: unlike a pipe, a file never makes the
    /// program wait for us, nor us for the program.
    pub(super) fn run(&self, input: &str) -> Result<Run> {
        let mut command = Command::new(self.name);
        command.args(self.arguments);
        let [output, errors] = redirect(&mut command, input)
            .map_err(Error::on("make a file in", &std::env::temp_dir()))?;
        let (end, time) = self.watch(&mut command, [&output, &errors]).map_err(|cause| {
            Error::new("run", Quoted::whole(self.name.as_encoded_bytes()), cause)
        })?;
        Ok(Run { end, time, output, errors })
    }

    fn watch(&self, command: &mut Command, streams: [&File; 2]) -> io::Result<(End, Duration)> {
        /// In this time, not even the fastest writer gets far past the limit.
        const GLANCE: Duration = Duration::from_millis(10);
        let start = Instant::now();
        let mut family = Family::start(command)?;
        loop {
            let status = family.head.wait_timeout(GLANCE)?;
            let time = start.elapsed();
            let end = match status {
                _ if streams[0].metadata()?.len() + streams[1].metadata()?.len() > MAX_OUTPUT => {
                    End::TooMuchOutput
                }
                _ if time > self.time_limit => End::TimeLimit,
                Some(status) => End::Exit(status),
                None => continue,
            };
            return Ok((end, time));
        }
    }
}

fn redirect(command: &mut Command, input: &str) -> io::Result<[File; 2]> {
    let mut source = tempfile::tempfile()?;
    source.write_all(input.as_bytes())?;
    source.rewind()?;
    let (output, errors) = (tempfile::tempfile()?, tempfile::tempfile()?);
    command.stdin(source).stdout(output.try_clone()?).stderr(errors.try_clone()?);
    Ok([output, errors])
}
