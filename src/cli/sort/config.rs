//! What to sort and how. The flags of `digitsort` and those of `sort` each fill one of these.

use std::ffi::OsString;
use std::fs::File;
use std::hash::{BuildHasher, RandomState};
use std::io::{self, Read};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};

use super::table::TableSort;
use crate::records::fields::Comparison;
use crate::records::{Input, LineEnd};
use crate::system::{self, Error, Quoted};

pub const STDIN: &str = "-";

#[derive(Default)]
pub struct Config {
    pub comparison: Comparison,
    pub random_source: Option<PathBuf>,
    pub unique: bool,
    /// With none, it is standard input.
    pub inputs: Vec<PathBuf>,
    /// How many lines stay on top.
    pub header: usize,
    /// What the leading lines that stay on top start with.
    pub comments: Option<String>,
    pub table: Option<TableSort>,
    /// Every byte of the input is data, and a line may have any length.
    pub raw: bool,
    pub merge: bool,
    pub check: Option<Check>,
    pub output: Option<PathBuf>,
    /// The output file is written where it is, and not replaced.
    pub in_place: bool,
    /// Each line comes out with its keys underlined.
    pub debug: bool,
    pub shows_progress: bool,
    pub resources: Resources,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Check {
    Telling,
    Quiet,
}

#[derive(Default)]
pub struct Resources {
    pub buffer_size: Option<usize>,
    pub temporary_folders: Vec<PathBuf>,
    pub threads: Option<NonZeroUsize>,
    /// The most inputs that are merged at once.
    pub batch_size: Option<usize>,
    pub compressor: Option<OsString>,
}

/// A configuration whose parts go together. Only such a one can run.
pub struct Validated(Config);

impl std::ops::Deref for Validated {
    type Target = Config;

    fn deref(&self) -> &Config {
        &self.0
    }
}

impl Check {
    /// The words of `--check`.
    pub const WORDS: [(&str, Self); 3] =
        [("diagnose-first", Self::Telling), ("quiet", Self::Quiet), ("silent", Self::Quiet)];
}

impl Config {
    pub fn add_check(&mut self, check: Check) -> Result<()> {
        ensure!(*self.check.get_or_insert(check) == check, "-c cannot be used with -C");
        Ok(())
    }

    /// Refuses what does not go together, and fills in what was left open.
    pub fn validate(mut self) -> Result<Validated> {
        self.comparison.check()?;
        if self.inputs.is_empty() {
            self.inputs.push(STDIN.into());
        }
        let (checks, writes) = (self.check.is_some(), self.output.is_some());
        ensure!(!checks || self.inputs.len() == 1, "only one file can be checked at a time");
        ensure!(!(checks && writes), "-c cannot be used with -o");
        ensure!(!(self.debug && (checks || writes)), "--debug cannot be used with -c or -o");

        self.comparison.keep_ties |= self.unique;
        self.comparison.seed = match &self.random_source {
            Some(source) if self.comparison.is_random() || self.table.is_some() => {
                read_seed(source)?
            }
            _ => RandomState::new().hash_one(()),
        };
        if self.resources.compressor.is_some() {
            // Each run that is being read is a process then.
            self.resources.batch_size.get_or_insert(16);
        }
        Ok(Validated(self))
    }
}

fn read_seed(source: &Path) -> system::Result<u64> {
    let mut bytes = [0; 16];
    let read = File::open(source).and_then(|mut file| file.read_exact(&mut bytes));
    read.map_err(|cause| match cause.kind() {
        io::ErrorKind::UnexpectedEof => io::Error::other("a random source needs 16 bytes"),
        _ => cause,
    })
    .map_err(Error::on("read", source))?;
    Ok(xxhash_rust::xxh3::xxh3_64(&bytes))
}

/// The names in the file `list`, each ended by NUL.
pub fn listed_inputs(list: &Path) -> Result<Vec<PathBuf>> {
    let mut input = Input::open(list, LineEnd::Nul)?;
    let mut paths = Vec::new();
    while let [name @ .., 0] = &input.take_record()?[..] {
        let is_usable = !name.is_empty() && (name != STDIN.as_bytes() || list != Path::new(STDIN));
        match system::os_string(name.to_vec()).filter(|_| is_usable) {
            Some(path) => paths.push(path.into()),
            None => bail!(
                "{}, name {}: {} cannot be read",
                input.name(),
                paths.len() + 1,
                Quoted::excerpt(name)
            ),
        }
    }
    ensure!(!paths.is_empty(), "{} names no files", input.name());
    Ok(paths)
}
