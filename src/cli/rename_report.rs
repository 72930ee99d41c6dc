//! What is printed of a renaming.

use serde::Serialize;
use unicode_width::UnicodeWidthStr;

use crate::rename::Rename;
use crate::rename::numbered::Plan;
use crate::system::{Escaped, Quoted, counted};

/// The old and new names, and what comes next. `undo` is the command that undoes.
pub(super) fn renames(renames: &[Rename], applied: bool, undo: &str) -> String {
    let row = |Rename { from, to }: &Rename| {
        [Escaped(from).to_string(), "->".to_owned(), Escaped(to).to_string()]
    };
    let table = aligned(&renames.iter().map(row).collect::<Vec<_>>(), [false; 3]);
    let names = counted(renames.len(), "name");
    match (renames, applied) {
        ([], _) => "nothing to rename\n".to_owned(),
        (_, true) => format!("{table}changed {names}; `{undo}` takes that back\n"),
        (_, false) => format!("{table}would change {names}; add --apply to do it\n"),
    }
}

pub(super) fn json(renames: &[Rename], applied: bool) -> serde_json::Result<String> {
    #[derive(Serialize)]
    struct Report<'a> {
        renames: &'a [Rename],
        applied: bool,
    }

    Ok(serde_json::to_string(&Report { renames, applied })? + "\n")
}

pub(super) fn warnings(plan: &Plan) -> impl Iterator<Item = String> {
    let some = |paths: &[Vec<u8>]| (!paths.is_empty()).then(|| a_few(paths));
    [
        some(&plan.left_behind).map(|paths| {
            format!("--match leaves {paths} behind, while other files with the same stem move")
        }),
        some(&plan.playlists).map(|paths| format!("{paths} may refer to the old names")),
        plan.still_unordered.as_ref().map(|[whole, half]| {
            let [whole, half] = [whole, half].map(|path| Quoted::whole(path));
            format!("in byte order {half} comes before {whole}, and no padding can change that")
        }),
    ]
    .into_iter()
    .flatten()
}

/// How to choose among the numbers of a name, each given by its position and its spelling.
pub(super) fn choices(numbers: &[(usize, Vec<u8>)]) -> String {
    let choice = |(position, spelling): &(usize, Vec<u8>)| {
        format!("--number {} for the {}", position + 1, Escaped(spelling))
    };
    let choices = numbers.iter().map(choice).collect::<Vec<_>>().join(", ");
    format!("choose one ({choices}), or leave them out with --match")
}

/// The first few of some paths.
pub(super) fn a_few(paths: &[Vec<u8>]) -> String {
    const FEW: usize = 5;
    let shown: Vec<_> =
        paths.iter().take(FEW).map(|path| Quoted::whole(path).to_string()).collect();
    let more = (paths.len() > FEW).then(|| format!(" and {} more", paths.len() - FEW));
    shown.join(", ") + &more.unwrap_or_default()
}

/// Rows as columns, of which the empty ones take no room.
pub(super) fn aligned<const N: usize>(rows: &[[String; N]], is_right_aligned: [bool; N]) -> String {
    let width = |cell: &String| if cell.is_ascii() { cell.len() } else { cell.width() };
    let widths: [_; N] =
        std::array::from_fn(|column| rows.iter().map(|row| width(&row[column])).max().unwrap_or(0));
    let mut text = String::new();
    for row in rows {
        // Spaces are written only before a cell, so that no line ends in them.
        let mut owed = 0;
        for column in (0..N).filter(|&column| widths[column] > 0) {
            let slack = widths[column] - width(&row[column]);
            let (before, after) = if is_right_aligned[column] { (slack, 0) } else { (0, slack) };
            owed += before;
            if !row[column].is_empty() {
                text.extend(std::iter::repeat_n(' ', std::mem::take(&mut owed)));
                text += &row[column];
            }
            owed += after + 2;
        }
        text.push('\n');
    }
    text
}
