//! The steps of a run, forwards and backwards.

use std::collections::{BTreeSet, HashSet};
use std::io;

use Direction::{DeepestFirst, ShallowestFirst};

use super::format;
use super::home::{State, exists, failed, parking_place, presence, tidy};
use crate::rename::disk::{Disk, Presence};
use crate::rename::error::{Error, Result, refuse};
use crate::rename::path::{self, HOME, quoted};
use crate::rename::plan::Rename;

#[derive(Clone, Copy, PartialEq)]
enum Direction {
    /// For parking: a path holds until the folders above it move.
    DeepestFirst,
    ShallowestFirst,
}

pub(super) struct Run<'a, D> {
    pub disk: &'a D,
    /// Each folder comes before what it holds.
    pub renames: &'a [Rename],
}

impl<D: Disk> Run<'_, D> {
    pub fn forward(&self) -> Result<()> {
        self.write_journal()?;
        self.by_levels(DeepestFirst, |place, Rename { from, .. }| {
            self.disk.rename(from, place).map_err(failed("rename", from))
        })?;
        self.change_state(State::Parking, State::Placing)?;
        self.by_levels(ShallowestFirst, |place, Rename { to, .. }| {
            self.disk.rename(place, to).map_err(failed("make", to))
        })?;
        // If this last step is lost, the run only counts as interrupted, so it needs no sync.
        let done = State::Done.path();
        self.disk.replace(&State::Placing.path(), &done).map_err(failed("write", &done))
    }

    /// Every step can be repeated, so this too may stop anywhere.
    pub fn backward(&self, state: State) -> Result<Vec<Vec<u8>>> {
        // The run may have stopped before it synced its state.
        self.sync(std::iter::empty())?;
        if state == State::Placing {
            self.by_levels(DeepestFirst, |place, Rename { to, .. }| {
                if !exists(self.disk, place)? && exists(self.disk, to)? {
                    self.disk.rename(to, place).map_err(failed("rename", to))?;
                }
                Ok(())
            })?;
            self.change_state(State::Placing, State::Parking)?;
        }
        let mut missing = Vec::new();
        self.by_levels(ShallowestFirst, |place, Rename { from, .. }| {
            if exists(self.disk, place)? {
                self.disk.rename(place, from).map_err(|cause| {
                    let error = failed("restore", from)(cause);
                    Error::Refused(format!("{error}; see to that, and undo again"))
                })?;
            } else if !exists(self.disk, from)? {
                missing.push(from.clone());
            }
            Ok(())
        })?;
        self.disk
            .remove(&State::Parking.path())
            .map_err(failed("remove", &State::Parking.path()))?;
        // All is restored by now, and what is left is harmless.
        let _ = tidy(self.disk);
        Ok(missing)
    }

    fn write_journal(&self) -> Result<()> {
        tidy(self.disk)?;
        match presence(self.disk, HOME.as_bytes())? {
            Presence::Nothing => {
                self.disk.create_folder(HOME.as_bytes()).map_err(failed("make", HOME.as_bytes()))?
            }
            Presence::Folder => self.check_nothing_parked()?,
            _ => refuse!("{HOME} is needed for the journal, but is not a plain folder"),
        }
        let draft = State::Draft.path();
        format::write(self.renames)
            .and_then(|content| self.disk.create(&draft, &content))
            .map_err(failed("write", &draft))?;
        self.change_state(State::Draft, State::Parking)
    }

    /// Calls `step` with each rename and its parking place. Each depth is synced before the next,
    /// while its folders can still be found, so the disk has all of it by the end.
    fn by_levels(
        &self,
        direction: Direction,
        mut step: impl FnMut(&[u8], &Rename) -> Result<()>,
    ) -> Result<()> {
        let mut renames: Vec<_> = self.renames.iter().enumerate().collect();
        if direction == DeepestFirst {
            renames.reverse();
        }
        for level in renames.chunk_by(|(_, a), (_, b)| path::depth(&a.from) == path::depth(&b.from))
        {
            level.iter().try_for_each(|&(index, rename)| step(&parking_place(index), rename))?;
            let paths = level.iter().flat_map(|(_, rename)| [&rename.from, &rename.to]);
            self.sync(paths.map(|path| path::folder(path)))?;
        }
        Ok(())
    }

    /// What the new state says of the files must be on the disk before it is.
    pub fn change_state(&self, from: State, to: State) -> Result<()> {
        self.sync([&b""[..]].into_iter())?;
        self.disk.rename(&from.path(), &to.path()).map_err(failed("write", &to.path()))?;
        self.sync(std::iter::empty())
    }

    /// Syncs these folders, and the hidden one.
    fn sync<'a>(&self, folders: impl Iterator<Item = &'a [u8]>) -> Result<()> {
        for folder in folders.chain([HOME.as_bytes()]).collect::<BTreeSet<_>>() {
            match self.disk.sync_folder(folder) {
                // The folder is itself parked, or has its other name.
                Err(error) if error.kind() == io::ErrorKind::NotFound => {}
                result => result.map_err(failed("sync", folder))?,
            }
        }
        Ok(())
    }

    pub fn check_nothing_parked(&self) -> Result<()> {
        for place in (0..self.renames.len()).map(parking_place) {
            if exists(self.disk, &place)? {
                refuse!("{} belongs to no interrupted run; move it away", quoted(&place));
            }
        }
        Ok(())
    }

    /// Every file of a finished run must still be there, and every old name free or about to be.
    pub fn check_reversible(&self) -> Result<()> {
        let vacated: HashSet<_> = self.renames.iter().map(|rename| &rename.to).collect();
        for Rename { from, to } in self.renames {
            if !exists(self.disk, to)? {
                refuse!("cannot undo: {} is gone", quoted(to));
            }
            // The old name, in the folder as that is called now.
            let wanted = [path::folder(to), path::name(from)].concat();
            if !vacated.contains(&wanted) && exists(self.disk, &wanted)? {
                refuse!("cannot undo: that would overwrite {}", quoted(&wanted));
            }
        }
        Ok(())
    }
}
