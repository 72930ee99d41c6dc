//! Sorting, merging and checking files of any size.
//!
//! What does not fit the budget is sorted in batches, which go to disk as runs of plain lines.

mod batch;
mod budget;
mod merge;
mod reader;
mod spill;
#[cfg(test)]
mod tests;

use std::path::PathBuf;

use batch::Batch;
pub(crate) use budget::Budget;
use reader::Reader;
use spill::{Run, Spill};

use crate::engine::{Encode, Engine};
use crate::records::{Framing, Sources};
use crate::system::{self, Progress, Result, Stage};

/// Takes a result a piece at a time.
pub(crate) trait Sink: FnMut(&[u8]) -> Result<()> + Send {}

impl<F: FnMut(&[u8]) -> Result<()> + Send> Sink for F {}

pub(crate) struct Job<'a, F> {
    pub encode: F,
    pub engine: Engine,
    pub budget: Budget,
    /// Where runs go, in turn. With none, they go to the system's folder.
    pub temporary_folders: &'a [PathBuf],
    pub progress: &'a dyn Progress,
}

/// The first line that is out of order.
#[derive(Debug, PartialEq)]
pub(crate) struct Disorder {
    /// Counted from 1.
    pub number: u64,
    pub line: Vec<u8>,
}

impl<F: Encode> Job<'_, F> {
    pub fn sort(&self, mut sources: Sources, output: impl Sink) -> Result<()> {
        self.progress.start(Stage::Reading, sources.total_bytes());
        let mut spill = Spill::new(self.temporary_folders);
        let mut runs = Vec::new();
        let mut batch = Batch::new(sources.framing())?;
        loop {
            let is_last =
                batch.fill(&mut sources, &self.budget, self.engine.threads, self.progress)?;
            let lines = batch.lines();
            if is_last && runs.is_empty() {
                let output = self.start_writing(&sources, Some(batch.len() as u64), output)?;
                return self.engine.sort(&lines, &self.encode, output);
            }
            runs.push(spill.write(|run| self.engine.sort(&lines, &self.encode, run))?);
            batch = batch.into_next()?;
            if is_last {
                drop(spill);
                return self.merge_runs(runs, &sources, output);
            }
        }
    }

    /// Merges inputs that are each sorted.
    pub fn merge(&self, mut sources: Sources, output: impl Sink) -> Result<()> {
        let wanted = self.fan_in().min(sources.unopened());
        let spill_files = self.temporary_folders.len().max(1);
        let free = system::free_descriptors(wanted + spill_files);
        self.progress.start(Stage::Reading, sources.total_bytes());
        if sources.unopened() <= wanted.min(free) {
            let readers = self.open_readers(&mut sources, wanted)?;
            let output = self.start_writing(&sources, sources.total_bytes(), output)?;
            return self.merge_readers(readers, output);
        }

        let group = free.saturating_sub(spill_files).clamp(1, wanted);
        let mut spill = Spill::new(self.temporary_folders);
        let mut runs = Vec::new();
        while sources.unopened() > 0 {
            let readers = self.open_readers(&mut sources, group)?;
            runs.push(spill.write(|run| self.merge_readers(readers, self.reporting(run)))?);
        }
        drop(spill);
        self.merge_runs(runs, &sources, output)
    }

    /// Finds the first line of the first input that is below the one before it.
    pub fn check(&self, mut sources: Sources) -> Result<Option<Disorder>> {
        self.progress.start(Stage::Reading, sources.total_bytes());
        let Some(mut reader) = self.open_readers(&mut sources, 1)?.pop() else { return Ok(None) };
        let mut number = sources.header_lines() as u64;
        let mut previous: Option<Vec<u8>> = None;
        let mut encode = self.encode.clone();
        while reader.advance(&mut encode)? {
            number += 1;
            reader.report(self.progress);
            if let Some(previous) = &previous
                && (reader.key < *previous || self.engine.unique && reader.key == *previous)
            {
                return Ok(Some(Disorder { number, line: reader.content().to_vec() }));
            }
            std::mem::swap(previous.get_or_insert_default(), &mut reader.key);
        }
        Ok(None)
    }

    fn merge_runs(&self, mut runs: Vec<Run>, sources: &Sources, output: impl Sink) -> Result<()> {
        let total = |runs: &[Run]| Some(runs.iter().map(Run::len).sum());
        let readers = |runs: &[Run]| {
            runs.iter().map(|run| self.reader(run.clone().into(), sources.framing())).collect()
        };
        while runs.len() > self.fan_in() {
            self.progress.start(Stage::Merging, total(&runs));
            let mut spill = Spill::new(self.temporary_folders);
            let merge =
                |group| spill.write(|run| self.merge_readers(readers(group), self.reporting(run)));
            runs = runs.chunks(self.fan_in()).map(merge).collect::<Result<_>>()?;
        }
        self.merge_readers(readers(&runs), self.start_writing(sources, total(&runs), output)?)
    }

    fn merge_readers(&self, readers: Vec<Reader>, output: impl Sink) -> Result<()> {
        merge::merge(readers, &mut self.encode.clone(), self.engine.unique, output)
    }

    /// How many runs are merged at once.
    fn fan_in(&self) -> usize {
        self.budget.grant(256 * Reader::BUFFER).div_ceil(Reader::BUFFER).max(8)
    }

    fn reader(&self, source: reader::Source, framing: Framing) -> Reader {
        Reader::new(source, framing, self.budget.grant(8 * Reader::BUFFER) / 8)
    }

    fn open_readers(&self, sources: &mut Sources, count: usize) -> Result<Vec<Reader>> {
        let framing = sources.framing();
        let inputs = std::iter::from_fn(|| sources.open_next().transpose()).take(count);
        inputs.map(|input| Ok(self.reader(input?.into(), framing))).collect()
    }

    fn start_writing(
        &self,
        sources: &Sources,
        total: Option<u64>,
        mut output: impl Sink,
    ) -> Result<impl Sink> {
        self.progress.start(Stage::Writing, total);
        output(sources.header())?;
        Ok(self.reporting(output))
    }

    fn reporting(&self, mut sink: impl Sink) -> impl Sink {
        move |piece: &[u8]| {
            self.progress.advance(piece.len());
            sink(piece)
        }
    }
}
