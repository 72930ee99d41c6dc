//! All that a folder holds.

use std::fs::{self, DirEntry};
use std::io;
use std::path::Path;

use super::{Result, journal, path};
use crate::system::Error;

#[derive(Clone, Debug)]
pub(crate) struct Entry {
    pub path: Vec<u8>,
    pub size: u64,
    pub(super) kind: Kind,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Kind {
    File,
    /// A symbolic link to a file in the folder, with the path that it names.
    Link(Vec<u8>),
    Folder,
    /// The same for a folder. It is not entered.
    FolderLink(Vec<u8>),
    /// Hidden things, devices, and links that lead elsewhere. None of them is opened.
    Other,
}

impl Entry {
    pub(super) fn is_file(&self) -> bool {
        matches!(self.kind, Kind::File | Kind::Link(_))
    }
}

/// Everything below `root`, in natural order.
pub(crate) fn walk(root: &Path) -> Result<Vec<Entry>> {
    let real_root = root.canonicalize().map_err(Error::on("read", root))?;
    let mut entries = Vec::new();
    let mut folders = vec![(root.to_owned(), Vec::new())];
    while let Some((folder, prefix)) = folders.pop() {
        for item in fs::read_dir(&folder).map_err(Error::on("read", &folder))? {
            let item = item.map_err(Error::on("read", &folder))?;
            let path = [&prefix, item.file_name().as_encoded_bytes()].concat();
            if path == journal::HOME.as_bytes() {
                continue;
            }
            let (kind, size) = inspect(&item, &path, &real_root)
                .map_err(|cause| Error::on("read", &item.path())(cause))?;
            if kind == Kind::Folder {
                folders.push((item.path(), [&path[..], b"/"].concat()));
            }
            entries.push(Entry { path, size, kind });
        }
    }
    crate::sort_by_name(&mut entries, |entry| &entry.path);
    Ok(entries)
}

fn inspect(item: &DirEntry, path: &[u8], real_root: &Path) -> io::Result<(Kind, u64)> {
    let name = path::name(path);
    let kind = item.file_type()?;
    Ok(if name.starts_with(b".") || name == b"__MACOSX" {
        (Kind::Other, 0)
    } else if kind.is_file() {
        (Kind::File, item.metadata()?.len())
    } else if kind.is_dir() {
        (Kind::Folder, 0)
    } else {
        follow_link(&item.path(), real_root).unwrap_or((Kind::Other, 0))
    })
}

fn follow_link(link: &Path, real_root: &Path) -> Option<(Kind, u64)> {
    let inside = |real: &Path| {
        let parts = real.strip_prefix(real_root).ok()?.iter().map(|part| part.as_encoded_bytes());
        Some(bstr::join("/", parts))
    };
    let held = link.parent()?.join(fs::read_link(link).ok()?);
    let named = inside(&held.parent()?.canonicalize().ok()?.join(held.file_name()?))?;
    inside(&link.canonicalize().ok()?)?;
    let target = link.metadata().ok()?;
    if target.is_dir() {
        Some((Kind::FolderLink(named), 0))
    } else {
        target.is_file().then_some((Kind::Link(named), target.len()))
    }
}

/// What a walk would find in a folder that holds empty files at these paths.
#[cfg(any(test, fuzzing))]
pub(crate) fn entries_named<'a>(paths: impl IntoIterator<Item = &'a [u8]>) -> Vec<Entry> {
    let mut kinds = std::collections::HashMap::new();
    let is_plain = |path: &&[u8]| {
        path.split(|&byte| byte == b'/').all(|name| !matches!(name, [] | [b'.', ..]))
    };
    for path in paths.into_iter().filter(is_plain) {
        kinds.entry(path).or_insert(Kind::File);
        kinds.extend(memchr::memchr_iter(b'/', path).map(|end| (&path[..end], Kind::Folder)));
    }
    let mut entries: Vec<_> = kinds
        .into_iter()
        .map(|(path, kind)| Entry { path: path.to_vec(), size: 0, kind })
        .collect();
    crate::sort_by_name(&mut entries, |entry| &entry.path);
    entries
}
