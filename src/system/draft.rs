//! A file that gets its name only when it is whole and on the disk.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use super::files;
use super::leftovers::Leftover;

pub(crate) struct Draft {
    file: File,
    target: PathBuf,
    /// On Linux a draft has no name at all, so not even a kill can leave it behind.
    temporary: Option<Leftover>,
}

impl Draft {
    pub fn new(target: &Path) -> io::Result<Self> {
        match nameless::create(folder_of(target)) {
            Some(file) => Ok(Self { file, target: target.to_owned(), temporary: None }),
            None => Self::named(target),
        }
    }

    fn named(target: &Path) -> io::Result<Self> {
        let (file, temporary) = Leftover::create(folder_of(target), |path| File::create_new(path))?;
        Ok(Self { file, target: target.to_owned(), temporary: Some(temporary) })
    }

    pub fn file(&self) -> &File {
        &self.file
    }

    /// Takes the place of whatever has the target's name.
    pub fn replace(self) -> io::Result<()> {
        self.publish(|from, to| fs::rename(from, to))
    }

    /// Fails if the target's name is taken.
    pub fn create(self) -> io::Result<()> {
        self.publish(files::rename_new)
    }

    fn publish(self, rename: impl FnOnce(&Path, &Path) -> io::Result<()>) -> io::Result<()> {
        self.file.sync_all()?;
        let folder = folder_of(&self.target);
        let link = |path: &Path| nameless::link(&self.file, path);
        let temporary = match self.temporary {
            Some(temporary) => Some(temporary),
            None if link(&self.target).is_ok() => None,
            // A nameless file cannot take a name that is in use, so it has another for a moment.
            None => Some(Leftover::create(folder, link)?.1),
        };
        if let Some(temporary) = temporary {
            temporary.change(|path| rename(path, &self.target))?;
        }
        files::sync_folder(File::open(folder))
    }
}

pub(crate) fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

#[cfg(target_os = "linux")]
mod nameless {
    use std::os::fd::AsRawFd;

    use rustix::fs::{AtFlags, CWD, Mode, OFlags};

    use super::{File, Path, io};

    fn proc_path(file: &File) -> String {
        format!("/proc/self/fd/{}", file.as_raw_fd())
    }

    /// Fails on a file system that has no such files, or where `/proc` is not there to name one.
    pub fn create(folder: &Path) -> Option<File> {
        let flags = OFlags::TMPFILE | OFlags::RDWR | OFlags::CLOEXEC;
        let file = rustix::fs::open(folder, flags, Mode::from_raw_mode(0o666)).ok()?.into();
        Path::new(&proc_path(&file)).exists().then_some(file)
    }

    pub fn link(file: &File, path: &Path) -> io::Result<()> {
        Ok(rustix::fs::linkat(CWD, proc_path(file), CWD, path, AtFlags::SYMLINK_FOLLOW)?)
    }
}

#[cfg(not(target_os = "linux"))]
mod nameless {
    use super::{File, Path, io};

    pub fn create(_folder: &Path) -> Option<File> {
        None
    }

    pub fn link(_file: &File, _path: &Path) -> io::Result<()> {
        Err(io::ErrorKind::Unsupported.into())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::io::Write;

    #[test]
    fn both_kinds_of_draft_leave_only_the_target() {
        for new in [Draft::new, Draft::named] {
            let folder = tempfile::tempdir().unwrap();
            let target = folder.path().join("out");
            let draft = |content: &str| {
                let draft = new(&target).unwrap();
                draft.file().write_all(content.as_bytes()).unwrap();
                draft
            };
            draft("first").create().unwrap();
            assert_eq!(draft("refused").create().unwrap_err().kind(), io::ErrorKind::AlreadyExists);
            drop(draft("abandoned"));
            assert_eq!(fs::read_to_string(&target).unwrap(), "first");
            draft("second").replace().unwrap();
            assert_eq!(fs::read_to_string(&target).unwrap(), "second");
            assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
        }
    }
}
