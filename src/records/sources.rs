//! The input files, opened one after another, and their header.

use std::fs::Metadata;
use std::path::{Path, PathBuf};

use super::framing::Framing;
use super::input::Input;
use crate::system::{Error, Result};

pub(crate) struct Sources<'a> {
    unopened: std::slice::Iter<'a, PathBuf>,
    current: Option<Input>,
    framing: Framing,
    header_lines: usize,
    header: Vec<u8>,
    warn: fn(&str),
    total_bytes: Option<u64>,
}

impl<'a> Sources<'a> {
    /// A mistyped name is reported now, and not after the files before it have been sorted.
    pub fn new(
        paths: &'a [PathBuf],
        framing: Framing,
        header_lines: usize,
        warn: fn(&str),
    ) -> Result<Self> {
        let mut total_bytes = Some(0_u64);
        for path in paths {
            let metadata = (path != Path::new("-"))
                .then(|| path.metadata())
                .transpose()
                .map_err(Error::on("read", path))?;
            let size = metadata.filter(Metadata::is_file).map(|metadata| metadata.len());
            total_bytes = total_bytes.zip(size).map(|(total, size)| total.saturating_add(size));
        }
        Ok(Self {
            unopened: paths.iter(),
            current: None,
            framing,
            header_lines,
            header: Vec::new(),
            warn,
            total_bytes,
        })
    }

    pub fn framing(&self) -> Framing {
        self.framing
    }

    /// How many inputs have not been opened.
    pub fn unopened(&self) -> usize {
        self.unopened.len()
    }

    pub fn total_bytes(&self) -> Option<u64> {
        self.total_bytes
    }

    pub fn header(&self) -> &[u8] {
        &self.header
    }

    /// How many lines come before the first record.
    pub fn header_lines(&self) -> usize {
        self.header_lines
    }

    /// The first file that has lines gives the header. A later one loses only a copy of it.
    pub fn open_next(&mut self) -> Result<Option<Input>> {
        let Some(path) = self.unopened.next() else { return Ok(None) };
        let mut input = Input::open(path, self.framing.line_end())?;
        input.warn = self.warn;
        if self.header.is_empty() {
            self.header = input.take_lines(self.header_lines, |_| true)?;
        } else {
            input.take_lines(self.header_lines, |top| {
                self.contents(top).eq(self.contents(&self.header))
            })?;
        }
        Ok(Some(input))
    }

    fn contents<'t>(&self, text: &'t [u8]) -> impl Iterator<Item = &'t [u8]> {
        text.split(|&byte| byte == self.framing.line_end().byte())
            .map(|line| self.framing.line_end().content(line))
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
