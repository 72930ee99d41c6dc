//! Renaming so that it can be undone, wherever it stops.
//!
//! Every file is first parked in the hidden folder, and only then put in its new place, so shifts
//! and cycles need no care. The journal's renames never change. Its *name* says where a file that
//! is not parked must be: at its old name, or at its new one.

mod checks;
mod format;
mod home;
mod run;
#[cfg(test)]
mod tests;

pub(crate) use checks::Strictness;
use format::MAX_BYTES;
pub(crate) use format::parse;
use home::{State, failed, holds_interrupted_run, latest_state, tidy};
use run::Run;

use super::disk::Disk;
use super::error::{Error, Result, refuse};
use super::path::{self, HOME, quoted};
use super::plan::Rename;
use super::walk::Node;

/// Refuses to go on in a folder whose files may be parked, by a run in it or in one of its `nodes`.
pub(crate) fn ensure_not_interrupted(disk: &impl Disk, nodes: &[Node]) -> Result<()> {
    if let Some(State::Parking | State::Placing) = latest_state(disk)? {
        return Err(Error::Interrupted);
    }
    for home in nodes.iter().filter(|node| path::name(&node.path) == HOME.as_bytes()) {
        if holds_interrupted_run(disk, &home.path)? {
            let folder = quoted(path::folder(&home.path));
            refuse!("a renaming in {folder} was interrupted; undo it there first");
        }
    }
    Ok(())
}

/// Makes all the renames, or after a failure takes back those that it made.
pub(crate) fn apply(disk: &impl Disk, renames: &[Rename]) -> Result<()> {
    ensure_not_interrupted(disk, &[])?;
    let run = Run { disk, renames };
    let Err(error) = run.forward() else { return Ok(()) };
    let outcome = match latest_state(disk) {
        Ok(Some(state @ (State::Parking | State::Placing))) => run.backward(state).map(drop),
        Ok(_) => tidy(disk),
        Err(error) => Err(error),
    };
    Err(match outcome {
        Ok(()) => Error::TakenBack(error.into()),
        Err(_) => Error::Stuck(error.into()),
    })
}

/// What [`undo`] did.
pub(crate) struct Undone {
    pub restored: usize,
    /// The old paths of files that someone has removed.
    pub missing: Vec<Vec<u8>>,
}

/// Takes back an interrupted run, or else the last finished one, if there is either.
pub(crate) fn undo(disk: &impl Disk, strictness: Strictness) -> Result<Option<Undone>> {
    let Some(mut state) = latest_state(disk)? else { return tidy(disk).map(|()| None) };
    let content = disk.read(&state.path(), MAX_BYTES).map_err(failed("read", &state.path()))?;
    let journal = parse(&content).map_err(|reason| {
        Error::Refused(format!("cannot use the journal {}: {reason}", quoted(&state.path())))
    })?;
    let renames = &*journal.renames;
    let run = Run { disk, renames };
    if state == State::Done {
        checks::check_nothing_parked(disk, renames.len())?;
        checks::check_reversible(disk, renames, strictness)?;
    }
    if state != State::Parking {
        checks::check_placed(disk, &journal, strictness)?;
    }
    if state == State::Done {
        run.change_state(state, State::Placing)?;
        state = State::Placing;
    }
    let missing = run.backward(state)?;
    Ok(Some(Undone { restored: renames.len() - missing.len(), missing }))
}
