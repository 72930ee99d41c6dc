//! Sorting, merging or checking, as a configuration says.

use std::io::{self, IsTerminal};
use std::path::Path;

use super::config::{Config, STDIN, Validated};
use super::debug::Underliner;
use super::table::warn;
use crate::cli::process;
use crate::cli::progress::Bar;
use crate::engine::parallel::Threads;
use crate::engine::{Encode, Engine};
use crate::records::fields::LineOrder;
use crate::records::{Framing, MarkWatch, QuoteWatch, RecordOrder, Saver, Sources};
use crate::stream::{Budget, Disorder, Job};
use crate::system::{self, Output, Result, Shared, Stage};

/// Returns the first line that is out of order, if it was to check and there is one.
pub fn run(config: &Validated) -> anyhow::Result<Option<Disorder>> {
    let framing = Framing::Lines(config.comparison.line_end);
    let mut sources = Sources::new(&config.inputs, framing, config.header, warn)?
        .raw(config.raw)
        .with_comments(config.comments.as_deref().map(str::as_bytes));
    let opened = config.table.as_ref().map(|table| table.open(&mut sources, &config.comparison));
    let (table, rows) = opened.transpose()?.flatten().unzip();
    let named = config.output.as_deref().filter(|_| !config.raw);
    let saver = Saver::new(named, table.as_ref(), Threads(config.resources.threads));

    let quotes = QuoteWatch::new(&config.comparison, warn).filter(|_| !config.raw);
    let marks = MarkWatch::new(&config.comparison, warn);
    let lines = LineOrder::new(&config.comparison);
    let order = RecordOrder { rows, lines, quotes: quotes.as_ref(), marks: marks.as_ref() };
    Ok(execute(config, sources, saver, order)?)
}

fn execute(
    config: &Config,
    sources: Sources,
    mut saver: Saver,
    encode: impl Encode,
) -> Result<Option<Disorder>> {
    let mut output = open_output(config)?;
    let bar = progress_bar(config, &output);
    let job = Job {
        encode,
        engine: Engine {
            threads: Threads(config.resources.threads),
            unique: config.unique,
            ..Engine::default()
        },
        budget: Budget(config.resources.buffer_size),
        temporary_folders: &config.resources.temporary_folders,
        compressor: config.resources.compressor.as_deref(),
        fan_in: config.resources.batch_size,
        progress: &bar,
    };
    if config.check.is_some() {
        return job.check(sources);
    }
    let mut underliner = config.debug.then(|| Underliner::new(&config.comparison));
    let write = |piece: &[u8]| match &mut underliner {
        Some(underliner) => output.write(&underliner.underline(piece)),
        None => saver.push(piece, |bytes| output.write(bytes)),
    };
    if config.merge { job.merge(sources, write) } else { job.sort(sources, write) }?;
    saver.finish(|bytes| output.write(bytes))?;
    output.finish().map(|()| None)
}

fn open_output(config: &Config) -> Result<Output> {
    let path = config.output.as_deref();
    // A merge writes while it reads, and a FIFO's reader sees no end while we hold it for writing.
    let must_wait = (config.merge || path.is_some())
        && match system::shared(path, &config.inputs) {
            Some(Shared::File) => config.merge && (config.in_place || path.is_none()),
            shared => shared == Some(Shared::Fifo),
        };
    match path {
        _ if must_wait && config.check.is_none() => {
            let folder = config.resources.temporary_folders.first().cloned();
            Output::spool(path, &folder.unwrap_or_else(system::temporary_folder))
        }
        Some(path) if config.in_place => Output::overwrite(path),
        Some(path) => {
            process::clean_up_on_signals();
            Output::create(path)
        }
        None => Output::stdout(),
    }
}

/// It keeps quiet while the terminal may be needed for the input or the output.
fn progress_bar(config: &Config, output: &Output) -> Bar {
    if !config.shows_progress {
        return Bar::new([Stage::Reading, Stage::Merging, Stage::Writing]);
    }
    let is_typed =
        config.inputs.iter().any(|input| input == Path::new(STDIN)) && io::stdin().is_terminal();
    let silent_in = [(Stage::Reading, is_typed), (Stage::Writing, !output.is_regular_file())];
    Bar::new(silent_in.into_iter().filter_map(|(stage, is_silent)| is_silent.then_some(stage)))
}
