//! Reading the top of a table, and holding later files to the first one's columns.

use std::io;
use std::mem::replace;

use bstr::ByteSlice;
use encoding_rs::Encoding;

use super::csv::Csv;
use super::input::Input;
use super::line_end::LineEnd;
use super::names::Names;
use super::survey::{Sample, Survey};
use super::top::Records;
use super::tracker::Tracker;
use super::warning::Warning;
use crate::system::{Error, Quoted, Result};

/// What is known of a table before it is read.
#[derive(Clone, Default)]
pub(crate) struct Layout {
    pub separator: Option<u8>,
    /// Columns that the header has. Each is known by any one of its spellings.
    pub columns: Vec<Vec<Vec<u8>>>,
}

/// What its top tells.
#[derive(Clone)]
pub(crate) struct Table {
    /// Ready to print.
    pub file: String,
    pub csv: Csv,
    /// `None` if it has no header.
    pub names: Option<Names>,
    /// The encoding that its byte-order mark gave.
    pub mark: Option<&'static Encoding>,
    /// The count of cells, if the first rows all have the same.
    width: Option<usize>,
    has_columns: bool,
}

/// A table that has been read up to its first row.
pub(super) struct Opened {
    pub table: Table,
    /// All above the row of names.
    pub notes: Records,
    /// That row, and any others that stay on top.
    pub header: Records,
}

impl Layout {
    /// Takes the top off `input`, which goes on as CSV. Titles may stand above a header of one row.
    /// A greater count is that of all rows on top, after any `comments`.
    pub(super) fn open(
        &self,
        input: &mut Input,
        header_rows: usize,
        comments: Option<&[u8]>,
        first: Option<&Table>,
    ) -> Result<Opened> {
        let (file, mark, warn) = (input.name().to_owned(), input.mark, input.warn);
        let declared = declared_separator(input.peek_record(0)?);
        let mut notes = input.take_records(|count, _| count == 0 && declared.is_some())?;
        let comments_len = match comments {
            Some(prefix) => input.peek_comments(prefix, usize::MAX)?,
            // They are looked past only to find the header, and may well be all rows.
            None if header_rows <= 1 => input.peek_comments(b"#", 16 << 20)?,
            None => 0,
        };
        let sample = Sample { text: peek_sample(input, comments_len)?, comments_len };
        if sample.has_only_crs() {
            return Err(refusal(
                &file,
                "its lines end in CR alone; save it with LF or CRLF".into(),
            ));
        }
        let (survey, rival) = self.survey(sample, declared, first);
        let (csv, width, has_columns) = (survey.csv, survey.even_width(), survey.has_columns());
        if let Some(other) = rival {
            warn(Warning::TwoSeparators { file: &file, chosen: csv.separator, other });
        }
        let header = survey.header().filter(|_| header_rows > 0);
        if header.is_some()
            && let Some((start, cells, columns)) = survey.long_row()
        {
            let line = notes.len() + sample.text[..start].lines().count() + 1;
            warn(Warning::LongRow { file: &file, line, cells, columns });
        }

        let header_end = header.filter(|_| header_rows == 1 || survey.has_names).map(|row| row.end);
        let end = header_end.unwrap_or(0).max(comments.map_or(0, |_| comments_len));
        let (names, names_start) = header.map(|row| (row.names(), row.start())).unzip();
        let mut top = input.take_records(|_, len| len < comments_len.min(end))?;
        input.start_csv(csv, notes.len() + top.len());
        let least = if header_rows > 1 { header_rows } else { 0 };
        top.extend(input.take_records(|count, len| comments_len + len < end || count < least)?);

        let mut starts = top.iter().scan(0, |next, row| Some(replace(next, *next + row.len())));
        let names_row = starts.position(|start| Some(start) == names_start);
        let header = top.split_off(names_row.unwrap_or(top.len()));
        notes.append(&mut top);
        let table = Table { file, csv, names: names_row.and(names), mark, width, has_columns };
        Ok(Opened { table, notes, header })
    }

    /// A later file is read as the first was, unless that gives it no columns.
    fn survey<'a>(
        &self,
        sample: Sample<'a>,
        declared: Option<u8>,
        first: Option<&Table>,
    ) -> (Survey<'a>, Option<u8>) {
        let given = self.separator.or(declared);
        let usual = given.or(first.map(|first| first.csv.separator)).unwrap_or(b',');
        let usual = Survey::new(sample, usual, &self.columns);
        if given.is_some() || first.is_some_and(|first| usual.has_columns() || !first.has_columns) {
            return (usual, None);
        }
        match Survey::detect(sample, &self.columns) {
            (best, rival) if best.has_columns() || best.has_names && first.is_none() => {
                (best, rival)
            }
            _ => (usual, None),
        }
    }
}

impl Table {
    pub(super) fn check_like(&self, first: &Self) -> Result<()> {
        let other = &first.file;
        let differ = |how| Err(refusal(&self.file, how));
        if self.csv != first.csv {
            let [own, theirs] = [self, first].map(|table| [table.csv.separator]);
            let (own, theirs) = (Quoted::whole(&own), Quoted::whole(&theirs));
            return differ(format!("its separator is {own}, but that of {other} is {theirs}"));
        }
        if let (Some(own), Some(theirs)) = (&self.names, &first.names) {
            let Some((column, names)) = own.difference(theirs) else { return Ok(()) };
            let [name, their_name] = names.map(|name| match name {
                [] => "missing".to_owned(),
                name => Quoted::excerpt(name).to_string(),
            });
            let column = column + 1;
            return differ(format!(
                "its column {column} is {name}, but that of {other} is {their_name}; its columns are {own}, not {theirs}"
            ));
        }
        match self.width.zip(first.width) {
            Some((own, theirs)) if own != theirs => {
                differ(format!("its rows have {own} cells, but those of {other} have {theirs}"))
            }
            _ => Ok(()),
        }
    }
}

fn refusal(file: &str, reason: String) -> Error {
    Error::new("read", file, io::Error::other(reason))
}

/// Excel reads a first line of `sep=;`, and saves it with quotes or with more separators.
fn declared_separator(line: &[u8]) -> Option<u8> {
    let line = LineEnd::Newline.strip(line);
    let (word, rest) = line.strip_prefix(b"\"").unwrap_or(line).split_at_checked(4)?;
    let (&separator, padding) = rest.split_first()?;
    let is_padding = |&byte| byte == separator || byte == b'"';
    let is_declared = word.eq_ignore_ascii_case(b"sep=") && padding.iter().all(is_padding);
    Csv::new(separator).filter(|_| is_declared).map(|csv| csv.separator)
}

/// The comments and 64 KiB more, or for wide rows, enough for a few.
fn peek_sample(input: &mut Input, comments_len: usize) -> Result<&[u8]> {
    const LEAST_LINES: usize = 8;
    let mut len = 1 << 16;
    while let Some(rows) = input.peek(comments_len + len)?.get(comments_len..comments_len + len)
        && rows.lines().count() <= LEAST_LINES
        && len < Tracker::LIMIT
    {
        len *= 2;
    }
    let text = input.peek(0)?;
    Ok(&text[..text.len().min(comments_len + len)])
}
