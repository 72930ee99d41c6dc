//! What the first rows of a table tell: its separator, and which row is its header.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use bstr::ByteSlice;

use super::csv::{Cell, Csv};
use super::framing::Framing;
use super::names::Names;

/// The separators that are recognised. Text is likelier to hold a later one than an earlier one.
const SEPARATORS: [u8; 4] = *b"\t;|,";

/// The start of a table.
#[derive(Clone, Copy)]
pub(super) struct Sample<'a> {
    pub text: &'a [u8],
    /// Bytes in the leading comments. Each is one line, whatever quotes it has.
    pub comments_len: usize,
}

/// A row that is not empty.
pub(super) struct Row<'a> {
    text: &'a [u8],
    /// Where the next record starts.
    pub end: usize,
    cells: Vec<Cell<'a>>,
    is_comment: bool,
}

/// A sample as it reads with one separator.
pub(super) struct Survey<'a> {
    pub csv: Csv,
    rows: Vec<Row<'a>>,
    header: usize,
    /// Whether the header has all the names that were asked for.
    pub has_names: bool,
}

impl Sample<'_> {
    /// Whether it looks like lines of the classic Mac OS, which may have LFs in their cells.
    pub fn has_only_crs(self) -> bool {
        let first = self.text.lines().next().unwrap_or_default();
        let has_cr = |text: &[u8]| text.trim_ascii_end().contains(&b'\r');
        first.split(|&byte| byte == b'"').step_by(2).any(has_cr)
            && self.text.find(b"\r\n").is_none()
    }
}

impl Row<'_> {
    pub fn start(&self) -> usize {
        self.end - self.text.len()
    }

    pub fn names(&self) -> Names {
        Names::new(&self.cells)
    }

    /// How many cells there are, up to the last that is not blank.
    fn reach(&self) -> usize {
        self.cells.iter().rposition(|cell| !cell.is_blank()).map_or(0, |last| last + 1)
    }

    fn filled(&self) -> usize {
        self.cells.iter().filter(|cell| !cell.is_blank()).count()
    }

    fn has_number(&self) -> bool {
        self.cells.iter().any(|cell| cell.value().to_str_lossy().trim().parse::<f64>().is_ok())
    }

    fn has(&self, columns: &[Vec<Vec<u8>>]) -> bool {
        let names = self.names();
        columns.iter().all(|spellings| spellings.iter().any(|name| !names.find(name).is_empty()))
    }
}

impl<'a> Survey<'a> {
    /// Finds the separator that fits best, and any other that fits as well.
    pub fn detect(sample: Sample<'a>, columns: &[Vec<Vec<u8>>]) -> (Self, Option<u8>) {
        // The first stands for all that the text does not have.
        let is_worth_trying = |&one: &u8| one == SEPARATORS[0] || sample.text.contains(&one);
        let separators = SEPARATORS.into_iter().filter(is_worth_trying);
        let mut surveys: Vec<_> = separators.map(|one| Self::new(sample, one, columns)).collect();
        surveys.sort_by_cached_key(|survey| Reverse(survey.fit()));
        let best = surveys.remove(0);
        let rival = surveys.first().filter(|next| best.has_columns() && best.fit() == next.fit());
        let rival = rival.map(|next| next.csv.separator);
        (best, rival)
    }

    /// Each of `columns` is the spellings of one name that the header should have.
    pub fn new(sample: Sample<'a>, separator: u8, columns: &[Vec<Vec<u8>>]) -> Self {
        let csv = Csv { separator };
        let rows = rows(sample, csv);
        let width = usual_width(&rows);
        let first = first_full_row(&rows, width);
        // A title or a comment may mention the names too, so the search goes up from the table.
        let mut nearest_first = (0..rows.len().min(first + 1)).rev().chain(first + 1..rows.len());
        let named = nearest_first.find(|&row| !columns.is_empty() && rows[row].has(columns));
        let commented_out = first.checked_sub(1).filter(|&row| {
            let Row { text, cells, is_comment, .. } = &rows[row];
            let is_prose = text.get(1) == Some(&b' ') && !rows[first].has_number();
            *is_comment && width > 1 && cells.len() == width && !is_prose
        });
        let header = named.or(commented_out).unwrap_or(first);
        Self { csv, rows, header, has_names: named.is_some() }
    }

    /// The header, or where there is none, the first row. `None` if all rows are empty.
    pub fn header(&self) -> Option<&Row<'a>> {
        self.rows.get(self.header)
    }

    /// Where the first row with more cells than the header starts, and the two counts.
    pub fn long_row(&self) -> Option<(usize, usize, usize)> {
        let columns = self.header()?.cells.len();
        let row = self.rows[self.header..].iter().find(|row| row.reach() > columns)?;
        Some((row.start(), row.reach(), columns))
    }

    pub fn has_columns(&self) -> bool {
        self.header().is_some_and(|header| header.cells.len() > 1)
    }

    /// The count of cells, if all rows have the same.
    pub fn even_width(&self) -> Option<usize> {
        // The last may be cut short.
        let rows = &self.rows[self.header..self.rows.len() - usize::from(self.rows.len() > 100)];
        let width = rows.first()?.cells.len();
        rows.iter().all(|row| row.cells.len() == width).then_some(width)
    }

    /// The better the separator fits, the greater this is.
    fn fit(&self) -> impl Ord + use<> {
        let width = self.header().map(|header| header.cells.len());
        let agreeing = self.rows[self.header..].iter().filter(|row| Some(row.cells.len()) == width);
        let score = |row: &Row| 1 + usize::from(row.cells.iter().all(|cell| cell.is_well_formed()));
        (self.has_names, self.has_columns(), agreeing.map(score).sum::<usize>())
    }
}

fn rows(sample: Sample<'_>, csv: Csv) -> Vec<Row<'_>> {
    /// Only a comment near either end of the comments can be the header.
    const COMMENTS: usize = 50;
    let Sample { text, comments_len } = sample;
    let mut start = 0;
    let mut spans_to = |end: usize| std::mem::replace(&mut start, end)..end;
    let comments = text[..comments_len].lines_with_terminator().scan(0, |end, line| {
        *end += line.len();
        Some(*end)
    });
    let mut spans: Vec<_> = comments.map(&mut spans_to).collect();
    if spans.len() > 2 * COMMENTS {
        spans.drain(COMMENTS..spans.len() - COMMENTS);
    }
    let ends = Framing::Csv(csv).ends(&text[comments_len..]).map(|end| comments_len + end + 1);
    spans.extend(ends.chain([text.len()]).map(spans_to));

    let row = |span: std::ops::Range<usize>| {
        let (end, text) = (span.end, &text[span]);
        let cells = csv.cells(text.strip_suffix(b"\n").unwrap_or(text)).collect();
        Row { text, end, cells, is_comment: end <= comments_len }
    };
    spans.into_iter().map(row).filter(|row| row.reach() > 0).collect()
}

/// The commonest count of cells.
fn usual_width(rows: &[Row]) -> usize {
    let mut counts = BTreeMap::new();
    for row in rows.iter().filter(|row| !row.is_comment) {
        *counts.entry(row.cells.len()).or_insert(0) += 1;
    }
    counts.into_iter().max_by_key(|&(_, count)| count).map_or(0, |(width, _)| width)
}

/// The first row that is no title or comment. A title has too few cells, or mostly blank ones.
fn first_full_row(rows: &[Row], width: usize) -> usize {
    let usual = rows.iter().filter(|row| !row.is_comment && row.cells.len() == width);
    let reach = usual.map(Row::reach).max().unwrap_or(0);
    let is_full =
        |row: &Row| row.reach() >= reach || row.cells.len() >= width && 2 * row.filled() > width;
    rows.iter().position(|row| !row.is_comment && is_full(row)).unwrap_or(0)
}
