//! Standard output, or a file that is replaced only when its new content is whole.

use std::fs::{self, File, Metadata};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::draft::{Draft, folder_of};
use super::error::{Error, Result, reason};
use super::escape::Quoted;
use super::files;

pub(crate) struct Output {
    name: String,
    sink: Sink,
    written: usize,
}

enum Sink {
    Direct(File),
    Draft(Draft),
}

impl Output {
    pub fn stdout() -> Result<Self> {
        Self::new("standard output".to_owned(), files::unbuffered(io::stdout()).map(Sink::Direct))
    }

    pub fn create(path: &Path) -> Result<Self> {
        Self::new(Quoted::path(path).to_string(), Sink::open(path))
    }

    /// Writes all of a result to standard output.
    pub fn print(text: impl AsRef<[u8]>) -> Result<()> {
        Self::stdout()?.write(text.as_ref())
    }

    fn new(name: String, sink: io::Result<Sink>) -> Result<Self> {
        let sink = sink.map_err(|cause| Error::new("write", &name, cause))?;
        Ok(Self { name, sink, written: 0 })
    }

    fn file(&self) -> &File {
        match &self.sink {
            Sink::Direct(file) => file,
            Sink::Draft(draft) => draft.file(),
        }
    }

    /// Anything else may end up on the terminal, if only through a pipe.
    pub fn is_regular_file(&self) -> bool {
        self.file().metadata().is_ok_and(|metadata| metadata.is_file())
    }

    pub fn write(&mut self, bytes: &[u8]) -> Result<()> {
        const SMALL: usize = 1 << 16;
        if self.written <= SMALL && self.written + bytes.len() > SMALL {
            files::widen_if_pipe(self.file());
        }
        self.written = self.written.saturating_add(bytes.len());
        self.file().write_all(bytes).map_err(|cause| Error::new("write", &self.name, cause))
    }

    /// Without this, a file keeps its old content.
    pub fn finish(self) -> Result<()> {
        match self.sink {
            Sink::Direct(_) => Ok(()),
            Sink::Draft(draft) => {
                draft.replace().map_err(|cause| Error::new("write", self.name, cause))
            }
        }
    }
}

impl Sink {
    fn open(path: &Path) -> io::Result<Self> {
        // Opening the old file proves that it may be written, which a rename would not check.
        let old = match File::options().append(true).open(path) {
            Ok(file) => Some((file.metadata()?, file)),
            Err(error) if error.kind() == io::ErrorKind::NotFound && path.file_name().is_some() => {
                None
            }
            Err(error) => return Err(error),
        };
        match (old, follow_links(path)) {
            (Some((metadata, _)), Some(target)) if metadata.is_file() => {
                let draft = Draft::new(&target).map_err(|error| {
                    let reason = reason(&error);
                    io::Error::other(format!(
                        "its replacement cannot be made in its folder: {reason}"
                    ))
                })?;
                copy_access(&metadata, draft.file())?;
                Ok(Self::Draft(draft))
            }
            (Some((_, file)), _) => Ok(Self::Direct(file)),
            (None, Some(target)) => Draft::new(&target).map(Self::Draft),
            (None, None) => Err(io::ErrorKind::NotFound.into()),
        }
    }
}

/// Where symbolic links lead, even if nothing is there yet. `None` for a name such as
/// `/dev/stdout`, which stands for a file that someone has open, and that must not be replaced.
fn follow_links(path: &Path) -> Option<PathBuf> {
    const MAX_LINKS: usize = 64;
    let mut path = path.to_owned();
    for _ in 0..MAX_LINKS {
        let folder = folder_of(&path);
        if folder
            .canonicalize()
            .is_ok_and(|real| real.starts_with("/proc") || real == Path::new("/dev/fd"))
        {
            return None;
        }
        match fs::read_link(&path) {
            Ok(target) => path = folder.join(target),
            Err(_) => return Some(path),
        }
    }
    None
}

fn copy_access(old: &Metadata, new: &File) -> io::Result<()> {
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, fchown};
        // Only root can give a file away, but a member of its group can keep that.
        let _ = fchown(new, Some(old.uid()), Some(old.gid()))
            .or_else(|_| fchown(new, None, Some(old.gid())));
    }
    if new.metadata()?.permissions() == old.permissions() {
        return Ok(());
    }
    new.set_permissions(old.permissions())
}
