//! New numbers for the names in any folder: padded, or counted afresh.
//!
//! Extensions play no part in a family, and equal values get equal new ones, so files with one stem
//! move together.

mod column;
mod hashes;
mod name;
#[cfg(test)]
mod tests;

use std::collections::HashSet;

use column::Column;
use name::{Name, stem};

use super::count::{Style, kept_width, padded, partition, values_from};
use super::error::{Error, Result};
use super::path;
use super::plan::{Edits, Rename};
use super::walk::{Kind, Node};

/// Lists of other files' names.
const PLAYLISTS: [&str; 6] = [".cue", ".m3u", ".m3u8", ".pls", ".wpl", ".xspf"];

#[derive(Clone, Copy, Debug)]
pub(crate) enum Change {
    /// Pads each count to this width, or else to its widest. No width cuts a count's order short.
    Pad { width: Option<usize> },
    /// Closes the gaps in the count that has `position` numbers before it, or else in the only one.
    Renumber { style: Style, position: Option<usize> },
}

#[derive(Default)]
pub(crate) struct Plan {
    pub renames: Vec<Rename>,
    /// Files that were not chosen, and so part from one with their stem.
    pub left_behind: Vec<Vec<u8>>,
    /// Files that may hold the old names.
    pub playlists: Vec<Vec<u8>>,
    /// After padding, two names of a family in natural order, which bytes still put the other way.
    pub still_unordered: Option<[Vec<u8>; 2]>,
}

impl Plan {
    /// Plans for the `chosen` among `nodes`, which are in natural order.
    pub fn new(nodes: &[Node], chosen: impl Fn(&Node) -> bool, change: Change) -> Result<Self> {
        let visible = nodes.iter().filter(|node| node.kind != Kind::Hidden);
        let folders = partition(visible.clone(), |node| path::folder(&node.path));
        let names: Vec<_> = folders.iter().map(|folder| Name::read(folder, &chosen)).collect();

        let mut plan = Self::default();
        let mut edits = Edits::default();
        for family in names.iter().flat_map(|names| column::families(names)) {
            let counts = column::counts(family.clone());
            match change {
                Change::Pad { width } => {
                    counts.iter().for_each(|count| pad(count, width, &mut edits));
                    plan.still_unordered =
                        plan.still_unordered.or_else(|| unordered(&family, &edits));
                }
                Change::Renumber { style, position } => {
                    let position = position.map_or_else(|| only_position(&counts), Ok)?;
                    let counts = counts.iter().filter(|count| count.position == position);
                    counts.for_each(|count| renumber(count, style, &mut edits));
                }
            }
        }
        plan.renames = edits.renames(nodes)?;

        if !plan.renames.is_empty() {
            let paths = |node: &Node| node.path.clone();
            let moved: HashSet<_> =
                visible.clone().filter(|node| edits.changes(&node.path)).map(stem).collect();
            let is_left_behind = |node: &&Node| !chosen(node) && moved.contains(stem(node));
            plan.left_behind = visible.clone().filter(is_left_behind).map(paths).collect();
            plan.playlists = visible.filter(|node| is_playlist(&node.path)).map(paths).collect();
        }
        Ok(plan)
    }
}

fn respell<'a>(name: &Name<'a>, position: usize, spelling: Vec<u8>, edits: &mut Edits<'a>) {
    if spelling != name.spelling(position) {
        edits.set(name.path, name.numbers[position].clone(), spelling);
    }
}

fn pad<'a>(count: &Column<'a>, width: Option<usize>, edits: &mut Edits<'a>) {
    let Column { position, ref names } = *count;
    let needed = |name: &&Name| match width {
        Some(width) => name.value(position).len().max(width),
        None => name.spelling(position).len(),
    };
    let width = names.iter().map(needed).max().unwrap_or(0);
    for name in names {
        respell(name, position, padded(name.value(position), width), edits);
    }
}

/// The count starts again wherever an earlier number changes.
fn renumber<'a>(count: &Column<'a>, style: Style, edits: &mut Edits<'a>) {
    let position = count.position;
    let first = style.start.unwrap_or(1).to_string().into_bytes();
    let steps = count.runs().flat_map(|run| {
        let steps = run.chunk_by(|a, b| a.value(position) == b.value(position));
        steps.zip(values_from(first.clone()))
    });
    let steps: Vec<_> = steps.collect();
    let longest = steps.iter().map(|(_, value)| value.len()).max().unwrap_or(0);
    let width = style.width.unwrap_or_else(|| kept_width(count.spellings(), longest));
    for (names, value) in steps {
        names.iter().for_each(|name| respell(name, position, padded(&value, width), edits));
    }
}

/// Where the counts of a family stand, if that is one place.
fn only_position(counts: &[Column]) -> Result<usize> {
    let mut positions: Vec<_> = counts.iter().map(|count| count.position).collect();
    positions.sort_unstable();
    positions.dedup();
    match counts.iter().max_by_key(|count| count.position) {
        Some(last) if positions.len() > 1 => {
            let example = last.names[last.names.len() - 1];
            let choice = |position| (position, example.spelling(position).to_vec());
            Err(Error::SeveralCounts {
                example: example.path.to_vec(),
                choices: positions.into_iter().map(choice).collect(),
            })
        }
        last => Ok(last.map_or(0, |last| last.position)),
    }
}

/// The first whole number and half whose new names go against their order: `10.cbz`, `10.5.cbz`.
fn unordered(family: &[&Name], edits: &Edits) -> Option<[Vec<u8>; 2]> {
    let new_path = |name: &Name| edits.new_path(name.path);
    family.array_windows().find_map(|&[a, b]| {
        let has_half = b.lead(a.numbers.len()) == Some(b".");
        let pair = has_half.then(|| [a, b].map(new_path))?;
        (pair[0] > pair[1]).then_some(pair)
    })
}

fn is_playlist(path: &[u8]) -> bool {
    PLAYLISTS.iter().any(|end| {
        path[path.len().saturating_sub(end.len())..].eq_ignore_ascii_case(end.as_bytes())
    })
}
