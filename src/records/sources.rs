//! The input files, opened one after another, and what stays on top of them.

use std::path::{Path, PathBuf};

use super::framing::Framing;
use super::input::Input;
use super::table::{Layout, Opened, Table};
use super::top::{Records, Top};
use super::unpack::Compression;
use super::warning::Warning;
use crate::system::{Error, Result};

pub(crate) struct Sources<'a> {
    unopened: std::slice::Iter<'a, PathBuf>,
    /// The first file of a table, which was opened to learn its columns.
    surveyed: Option<Input>,
    current: Option<Input>,
    framing: Framing,
    is_raw: bool,
    comments: Option<&'a [u8]>,
    header_lines: usize,
    /// The first file's header, where records are lines.
    header: Records,
    table: Option<(Layout, Table)>,
    top: Top,
    warn: fn(Warning),
    total_bytes: Option<u64>,
}

impl<'a> Sources<'a> {
    /// A mistyped name is reported now, and not after the files before it have been sorted.
    pub fn new(
        paths: &'a [PathBuf],
        framing: Framing,
        header_lines: usize,
        warn: fn(Warning),
    ) -> Result<Self> {
        let mut sizes = Vec::new();
        for path in paths.iter().filter(|&path| path != Path::new("-")) {
            let metadata = path.metadata().map_err(Error::on("read", path))?;
            // The size of a compressed file tells little about its text.
            if metadata.is_file() && Compression::named(path).is_none() {
                sizes.push(metadata.len());
            }
        }
        let total = sizes.iter().copied().fold(0, u64::saturating_add);
        let total_bytes = (sizes.len() == paths.len()).then_some(total);
        Ok(Self {
            unopened: paths.iter(),
            surveyed: None,
            current: None,
            framing,
            is_raw: false,
            comments: None,
            header_lines,
            header: Vec::new(),
            table: None,
            top: Top::default(),
            warn,
            total_bytes,
        })
    }

    /// Raw input is never unpacked, and its lines may have any length.
    pub fn raw(self, is_raw: bool) -> Self {
        Self { is_raw, ..self }
    }

    /// Keeps the leading lines that start with `prefix` on top.
    pub fn with_comments(self, prefix: Option<&'a [u8]>) -> Self {
        Self { comments: prefix, ..self }
    }

    /// Reads the inputs as one table, whose top is read now. `None` if all are empty.
    pub fn open_table(&mut self, layout: Layout) -> Result<Option<Table>> {
        while let Some(mut input) = self.open_file()? {
            if input.peek(1)?.is_empty() {
                continue;
            }
            let Opened { table, notes, header } =
                layout.open(&mut input, self.header_lines, self.comments, None)?;
            let mark = if table.mark.is_some() { "\u{FEFF}" } else { "" };
            self.top = Top::new(self.framing.line_end(), mark, &notes, &header);
            self.framing = Framing::Csv(table.csv);
            (self.surveyed, self.table) = (Some(input), Some((layout, table.clone())));
            return Ok(Some(table));
        }
        Ok(None)
    }

    pub fn framing(&self) -> Framing {
        self.framing
    }

    /// How many inputs have not been handed out.
    pub fn unopened(&self) -> usize {
        self.unopened.len() + usize::from(self.surveyed.is_some())
    }

    pub fn total_bytes(&self) -> Option<u64> {
        self.total_bytes
    }

    /// All that stays on top. It is whole once every input has been opened.
    pub fn header(&self) -> &[u8] {
        &self.top.text
    }

    /// How many lines that is.
    pub fn header_lines(&self) -> usize {
        memchr::memchr_iter(self.framing.line_end().byte(), self.header()).count()
    }

    /// The next input, without its top.
    pub fn open_next(&mut self) -> Result<Option<Input>> {
        if self.surveyed.is_some() {
            return Ok(self.surveyed.take());
        }
        let Some(mut input) = self.open_file()? else { return Ok(None) };
        if let Some((layout, first)) = &self.table {
            let Opened { table, notes, header } =
                layout.open(&mut input, self.header_lines, self.comments, Some(first))?;
            table.check_like(first)?;
            let below_names = header
                .into_iter()
                .skip(usize::from(first.names.is_some() && table.names.is_some()));
            self.top.add_notes(&notes.into_iter().chain(below_names).collect::<Records>());
        } else {
            self.take_top_lines(&mut input)?;
        }
        Ok(Some(input))
    }

    fn open_file(&mut self) -> Result<Option<Input>> {
        let open = if self.is_raw { Input::open_unlimited } else { Input::open_unpacking };
        let Some(path) = self.unopened.next() else { return Ok(None) };
        let mut input = open(path, self.framing.line_end())?;
        input.warn = self.warn;
        Ok(Some(input))
    }

    /// The first file that has lines gives the header. A later one loses only a copy of it.
    fn take_top_lines(&mut self, input: &mut Input) -> Result<()> {
        let line_end = self.framing.line_end();
        let comments_len =
            self.comments.map_or(Ok(0), |prefix| input.peek_comments(prefix, usize::MAX))?;
        let comments = input.take_records(|_, len| len < comments_len)?;
        if self.header().is_empty() {
            self.header = input.take_records(|count, _| count < self.header_lines)?;
            self.top = Top::new(line_end, "", &comments, &self.header);
            return Ok(());
        }
        self.top.add_notes(&comments);
        let mut copy_len = 0;
        for line in &self.header {
            match input.peek_record(copy_len)? {
                own @ [_, ..] if line_end.strip(own) == line_end.strip(line) => {
                    copy_len += own.len()
                }
                _ => return Ok(()),
            }
        }
        if self.header.len() == self.header_lines || input.peek_record(copy_len)?.is_empty() {
            input.take_records(|_, len| len < copy_len)?;
        }
        Ok(())
    }

    /// The file that is being read, or else the next.
    pub fn current(&mut self) -> Result<Option<&mut Input>> {
        if self.current.is_none() {
            self.current = self.open_next()?;
        }
        Ok(self.current.as_mut())
    }

    pub fn close_current(&mut self) {
        self.current = None;
    }
}
