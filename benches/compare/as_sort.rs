//! The command as `sort`, against GNU sort on the same command line.

use anyhow::Result;

use crate::bench::Bench;

pub fn run(_: &mut Bench) -> Result<()> {
    Ok(())
}
