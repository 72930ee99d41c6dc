//! Copying tests into a new folder or archive, which appears whole or not at all.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, BufWriter, Read, Write};
use std::path::Path;

use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::error::{Result, refuse};
use super::layout::Arrangement;
use super::listing::Listing;
use super::path::quoted;
use super::roles;
use crate::rename::Folder;
use crate::system::leftovers::Leftover;
use crate::system::{self, Draft, Error, Progress, Quoted, Stage};

/// Writes a `.zip` if `target` is named so, and otherwise a folder. `root` is the path of `source`.
pub(crate) fn export(
    source: &Folder,
    root: &Path,
    listing: &Listing,
    arrangement: &Arrangement,
    target: &Path,
    progress: &dyn Progress,
) -> Result<()> {
    if target.symlink_metadata().is_ok() {
        refuse!("{} exists already; choose a new name", Quoted::path(target));
    }
    progress.start(
        Stage::Writing,
        Some(arrangement.copies.iter().map(|&(file, _)| listing.nodes[file].size).sum()),
    );
    let export = Export { source, listing, arrangement, target, progress };
    if target.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("zip")) {
        return Ok(export.write_archive()?);
    }
    if roles::is_archive(target.as_os_str().as_encoded_bytes()) {
        refuse!("cannot make {}: the only kind of archive is .zip", Quoted::path(target));
    }
    if let (Ok(root), Ok(parent)) = (root.canonicalize(), system::folder_of(target).canonicalize())
        && parent.starts_with(root)
    {
        refuse!(
            "{} is inside the folder of tests, where its files would count as tests too",
            Quoted::path(target)
        );
    }
    Ok(export.write_folder()?)
}

struct Export<'a> {
    source: &'a Folder,
    listing: &'a Listing,
    arrangement: &'a Arrangement,
    target: &'a Path,
    progress: &'a dyn Progress,
}

impl Export<'_> {
    fn failed(&self, cause: impl Into<io::Error>) -> Error {
        Error::on("write", self.target)(cause.into())
    }

    fn write_folder(&self) -> system::Result<()> {
        let parent = system::folder_of(self.target);
        let ((), draft) = Leftover::create(parent, |path| fs::create_dir(path))
            .map_err(|cause| self.failed(cause))?;
        let folders = self.folders();
        for folder in &folders {
            draft
                .change(|root| fs::create_dir(root.join(folder)))
                .map_err(|cause| self.failed(cause))?;
        }
        for (file, name) in &self.arrangement.copies {
            let mut copy = draft
                .change(|root| File::create_new(root.join(name)))
                .map_err(|cause| self.failed(cause))?;
            self.copy(*file, &mut copy)?;
            copy.sync_all().map_err(|cause| self.failed(cause))?;
        }
        let publish = |root: &Path| {
            folders
                .iter()
                .chain(&[""])
                .try_for_each(|folder| system::sync_folder(File::open(root.join(folder))))?;
            system::rename_new(root, self.target)?;
            system::sync_folder(File::open(parent))
        };
        draft.change(publish).map_err(|cause| self.failed(cause))
    }

    fn write_archive(&self) -> system::Result<()> {
        // Compression can add a little, so the wider format starts well below its 4 GiB.
        const LARGE: u64 = 3 << 30;
        let draft = Draft::new(self.target).map_err(|cause| self.failed(cause))?;
        let mut archive = ZipWriter::new(BufWriter::new(draft.file()));
        let options = SimpleFileOptions::default();
        for folder in self.folders() {
            archive.add_directory(folder, options).map_err(|cause| self.failed(cause))?;
        }
        for (file, name) in &self.arrangement.copies {
            let options = options.large_file(self.listing.nodes[*file].size > LARGE);
            archive.start_file(name, options).map_err(|cause| self.failed(cause))?;
            self.copy(*file, &mut archive)?;
        }
        archive
            .finish()
            .map_err(|cause| self.failed(cause))?
            .flush()
            .map_err(|cause| self.failed(cause))?;
        draft.create().map_err(|cause| self.failed(cause))
    }

    /// Every folder, each after those that hold it.
    fn folders(&self) -> BTreeSet<&str> {
        let holders =
            self.arrangement.copies.iter().filter_map(|(_, name)| Some(name.rsplit_once('/')?.0));
        let innermost = holders.chain(self.arrangement.folders.iter().copied());
        innermost
            .flat_map(|folder| {
                folder.match_indices('/').map(|(end, _)| &folder[..end]).chain([folder])
            })
            .collect()
    }

    fn copy(&self, file: usize, copy: &mut impl Write) -> system::Result<()> {
        let node = &self.listing.nodes[file];
        let unreadable = |cause| Error::new("read", quoted(&node.path), cause);
        let path = node.link.as_ref().unwrap_or(&node.path);
        let mut original = self.source.open_file(path).map_err(unreadable)?;
        let mut buffer = [0; 1 << 16];
        while let read @ 1.. = original.read(&mut buffer).map_err(unreadable)? {
            copy.write_all(&buffer[..read]).map_err(|cause| self.failed(cause))?;
            self.progress.advance(read);
        }
        Ok(())
    }
}
