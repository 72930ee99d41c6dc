//! A table, against the tools that analysts use.

use anyhow::Result;

use crate::bench::Bench;

pub fn run(_: &mut Bench) -> Result<()> {
    Ok(())
}
