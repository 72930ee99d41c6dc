//! Real folders for tests.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use super::disk::{Access, Folder};
use super::path;
use super::walk::{Reach, walk};

/// Every file and folder below `root`, with its content.
pub(crate) fn snapshot(root: &Path) -> BTreeMap<Vec<u8>, Option<Vec<u8>>> {
    let nodes = walk(root, Reach::Names).unwrap().into_iter();
    nodes
        .map(|node| (node.path.clone(), fs::read(root.join(path::native(&node.path))).ok()))
        .collect()
}

/// A folder whose files each hold their own first path.
pub(crate) fn folder_with<T: AsRef<str>>(
    names: impl IntoIterator<Item = T>,
) -> (tempfile::TempDir, Folder) {
    let root = tempfile::tempdir().unwrap();
    for name in names {
        let path = root.path().join(name.as_ref());
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, name.as_ref()).unwrap();
    }
    let folder = Folder::open(root.path(), Access::Write).unwrap();
    (root, folder)
}
