//! Renaming so that it can be undone, wherever it stops.
//!
//! Every file is first parked in the hidden folder, and only then put in its new place, so shifts
//! and cycles need no care. The journal's content never changes. Its *name* says where a file that
//! is not parked must be: at its old name, or at its new one.

use std::collections::{BTreeSet, HashSet};
use std::io;

use serde::{Deserialize, Serialize};

use super::disk::{Disk, Presence};
use super::path::{self, quoted};
use super::{Error, Result, json_path, refuse};
use crate::system::{self, Escaped};

pub(super) const HOME: &str = ".digitsort";
const VERSION: u64 = 1;
const MAX_BYTES: u64 = 1 << 30;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Rename {
    #[serde(with = "json_path")]
    pub from: Vec<u8>,
    #[serde(with = "json_path")]
    pub to: Vec<u8>,
}

impl Rename {
    pub(super) fn depth(&self) -> usize {
        depth(&self.from)
    }
}

fn depth(path: &[u8]) -> usize {
    memchr::memchr_iter(b'/', path).count()
}

#[derive(Serialize, Deserialize)]
struct Journal<Renames> {
    version: u64,
    renames: Renames,
}

#[derive(Clone, Copy, PartialEq)]
enum State {
    /// Being written. It counts for nothing.
    Draft,
    /// Each file is parked or has its old name.
    Parking,
    /// Each file is parked or has its new name.
    Placing,
    Done,
}

impl State {
    fn path(self) -> Vec<u8> {
        let name = match self {
            Self::Draft => "draft",
            Self::Parking => "parking",
            Self::Placing => "placing",
            Self::Done => "done",
        };
        format!("{HOME}/{name}.json").into()
    }
}

/// Refuses to go on in a folder whose files may be parked.
pub(crate) fn ensure_not_interrupted(disk: &impl Disk) -> Result<()> {
    if let Some(State::Parking | State::Placing) = latest_state(disk)? {
        refuse!(
            "a renumbering of this folder was interrupted, and some files may be in {HOME}; \
             `digitsort cases undo` restores the old names"
        );
    }
    Ok(())
}

/// Makes all the renames, or after a failure takes back those that it made.
pub(crate) fn apply(disk: &impl Disk, renames: &[Rename]) -> Result<()> {
    ensure_not_interrupted(disk)?;
    let run = Run { disk, renames };
    let Err(error) = run.forward() else { return Ok(()) };
    let outcome = match latest_state(disk) {
        Ok(Some(state @ (State::Parking | State::Placing))) => run.backward(state).map(drop),
        Ok(_) => tidy(disk),
        Err(error) => Err(error),
    };
    match outcome {
        Ok(()) => refuse!("{error}; nothing was renamed"),
        Err(_) => refuse!(
            "{error}; the run was interrupted, and `digitsort cases undo` restores the old names"
        ),
    }
}

/// What [`undo`] did.
pub(crate) struct Undone {
    pub restored: usize,
    /// The old paths of files that someone removed while the run was interrupted.
    pub missing: Vec<Vec<u8>>,
}

/// Takes back an interrupted run, or else the last finished one, if there is either.
pub(crate) fn undo(disk: &impl Disk) -> Result<Option<Undone>> {
    let Some(mut state) = latest_state(disk)? else { return tidy(disk).map(|()| None) };
    let content = disk.read(&state.path(), MAX_BYTES).map_err(failed("read", &state.path()))?;
    let renames = parse(&content).map_err(|reason| {
        Error::Refused(format!("cannot use the journal {}: {reason}", quoted(&state.path())))
    })?;
    let run = Run { disk, renames: &renames };
    if state == State::Done {
        run.check_nothing_parked()?;
        run.check_reversible()?;
        run.change_state(state, State::Placing)?;
        state = State::Placing;
    }
    let missing = run.backward(state)?;
    Ok(Some(Undone { restored: renames.len() - missing.len(), missing }))
}

/// Reads a journal, which may have come from anywhere.
pub(crate) fn parse(content: &[u8]) -> std::result::Result<Vec<Rename>, String> {
    let damaged = |error: serde_json::Error| {
        format!("it is damaged: {}", Escaped(error.to_string().as_bytes()))
    };
    let Journal::<Option<serde::de::IgnoredAny>> { version, .. } =
        serde_json::from_slice(content).map_err(damaged)?;
    if version != VERSION {
        return Err(format!(
            "it has format version {version}, and this digitsort knows version {VERSION}"
        ));
    }
    let Journal::<Vec<Rename>> { renames, .. } =
        serde_json::from_slice(content).map_err(damaged)?;

    let is_plain = |part: &[u8]| !matches!(part, [] | [b'.', ..]) && !part.contains(&0);
    let (mut sources, mut targets) = (HashSet::new(), HashSet::new());
    for Rename { from, to } in &renames {
        if let Some(path) =
            [from, to].into_iter().find(|path| !path.split(|&byte| byte == b'/').all(is_plain))
        {
            return Err(format!("{} is not a plain path inside the folder", quoted(path)));
        }
        if depth(from) != depth(to) || !sources.insert(from) || !targets.insert(to) {
            return Err(format!("no renumbering turns {} into {}", quoted(from), quoted(to)));
        }
    }
    if !renames.is_sorted_by_key(Rename::depth) {
        return Err("its renames are out of order".to_owned());
    }
    Ok(renames)
}

fn failed(action: &'static str, path: &[u8]) -> impl FnOnce(io::Error) -> Error {
    move |cause| system::Error::new(action, quoted(path), cause).into()
}

fn presence(disk: &impl Disk, path: &[u8]) -> Result<Presence> {
    disk.presence(path).map_err(failed("look for", path))
}

fn exists(disk: &impl Disk, path: &[u8]) -> Result<bool> {
    Ok(presence(disk, path)? != Presence::Nothing)
}

fn latest_state(disk: &impl Disk) -> Result<Option<State>> {
    if presence(disk, HOME.as_bytes())? != Presence::Folder {
        return Ok(None);
    }
    for state in [State::Parking, State::Placing, State::Done] {
        match presence(disk, &state.path())? {
            Presence::Nothing => {}
            Presence::File => return Ok(Some(state)),
            _ => refuse!("the journal {} is not a plain file", quoted(&state.path())),
        }
    }
    Ok(None)
}

/// Removes a draft, and the hidden folder if that leaves it empty.
fn tidy(disk: &impl Disk) -> Result<()> {
    if presence(disk, HOME.as_bytes())? == Presence::Folder {
        let draft = State::Draft.path();
        if exists(disk, &draft)? {
            disk.remove(&draft).map_err(failed("remove", &draft))?;
        }
        // An earlier journal may keep it.
        let _ = disk.remove_empty_folder(HOME.as_bytes());
    }
    Ok(())
}

struct Run<'a, D> {
    disk: &'a D,
    renames: &'a [Rename],
}

fn parking_place(index: usize) -> Vec<u8> {
    format!("{HOME}/{index}").into()
}

impl<D: Disk> Run<'_, D> {
    fn forward(&self) -> Result<()> {
        self.write_journal()?;
        for (index, rename) in self.renames.iter().enumerate().rev() {
            self.disk
                .rename(&rename.from, &parking_place(index))
                .map_err(failed("rename", &rename.from))?;
        }
        self.change_state(State::Parking, State::Placing)?;
        for (index, rename) in self.renames.iter().enumerate() {
            self.disk
                .rename(&parking_place(index), &rename.to)
                .map_err(failed("make", &rename.to))?;
        }
        self.sync_folders()?;
        // If this last step is lost, the run only counts as interrupted, so it needs no sync.
        let done = State::Done.path();
        self.disk.replace(&State::Placing.path(), &done).map_err(failed("write", &done))
    }

    /// Every step can be repeated, so this too may stop anywhere.
    fn backward(&self, state: State) -> Result<Vec<Vec<u8>>> {
        if state == State::Placing {
            for (index, rename) in self.renames.iter().enumerate().rev() {
                if !exists(self.disk, &parking_place(index))? && exists(self.disk, &rename.to)? {
                    self.disk
                        .rename(&rename.to, &parking_place(index))
                        .map_err(failed("rename", &rename.to))?;
                }
            }
            self.change_state(State::Placing, State::Parking)?;
        }
        let mut missing = Vec::new();
        for (index, rename) in self.renames.iter().enumerate() {
            if exists(self.disk, &parking_place(index))? {
                let advise = |cause| {
                    let error = system::Error::new("restore", quoted(&rename.from), cause);
                    super::Error::Refused(format!("{error}; see to that, and undo again"))
                };
                self.disk.rename(&parking_place(index), &rename.from).map_err(advise)?;
            } else if !exists(self.disk, &rename.from)? {
                missing.push(rename.from.clone());
            }
        }
        self.sync_folders()?;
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
        let content =
            serde_json::to_vec_pretty(&Journal { version: VERSION, renames: self.renames })
                .map_err(io::Error::from);
        content
            .and_then(|content| self.disk.create(&draft, &content))
            .map_err(failed("write", &draft))?;
        self.change_state(State::Draft, State::Parking)
    }

    /// What the new state says of the files must be on the disk before it is.
    fn change_state(&self, from: State, to: State) -> Result<()> {
        self.sync_folders()?;
        self.disk.rename(&from.path(), &to.path()).map_err(failed("write", &to.path()))?;
        self.disk.sync_folder(HOME.as_bytes()).map_err(failed("sync", HOME.as_bytes()))
    }

    fn sync_folders(&self) -> Result<()> {
        let changed = self
            .renames
            .iter()
            .flat_map(|rename| [path::folder(&rename.from), path::folder(&rename.to)]);
        for folder in changed.chain([b"", HOME.as_bytes()]).collect::<BTreeSet<_>>() {
            match self.disk.sync_folder(folder) {
                // The folder is itself parked, or has its other name.
                Err(error) if error.kind() == io::ErrorKind::NotFound => {}
                result => result.map_err(failed("sync", folder))?,
            }
        }
        Ok(())
    }

    fn check_nothing_parked(&self) -> Result<()> {
        for place in (0..self.renames.len()).map(parking_place) {
            if exists(self.disk, &place)? {
                refuse!("{} belongs to no interrupted run; move it away", quoted(&place));
            }
        }
        Ok(())
    }

    /// Every file of a finished run must still be there, and every old name free or about to be.
    fn check_reversible(&self) -> Result<()> {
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
