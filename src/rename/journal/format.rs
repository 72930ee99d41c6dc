//! What a journal holds.

use std::collections::HashSet;

use serde::{Deserialize, Serialize};

use crate::rename::path::{depth, quoted};
use crate::rename::plan::Rename;
use crate::system::Escaped;

const VERSION: u64 = 1;
pub(super) const MAX_BYTES: u64 = 1 << 30;

#[derive(Serialize, Deserialize)]
struct Journal<Renames> {
    version: u64,
    renames: Renames,
}

pub(super) fn write(renames: &[Rename]) -> std::io::Result<Vec<u8>> {
    Ok(serde_json::to_vec_pretty(&Journal { version: VERSION, renames })?)
}

/// Reads a journal, which may have come from anywhere.
pub(crate) fn parse(content: &[u8]) -> Result<Vec<Rename>, String> {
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
    if !renames.is_sorted_by_key(|rename| depth(&rename.from)) {
        return Err("its renames are out of order".to_owned());
    }
    Ok(renames)
}
