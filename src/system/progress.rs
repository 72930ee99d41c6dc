//! How far long work has come.

/// Is told how long work goes on.
pub(crate) trait Progress: Sync {
    fn start(&self, stage: Stage, total_bytes: Option<u64>);
    fn advance(&self, bytes: usize);
}

/// A part of a sort. The bytes of each are counted afresh.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Stage {
    /// The input is read, and if it is larger than the budget, written to temporary files.
    Reading,
    /// Runs on disk are merged into fewer. Only a very large input needs this.
    Merging,
    /// The result is written.
    Writing,
    /// The result is whole, and is about to replace any old file. This is the last moment to cancel.
    Saving,
}

impl Progress for () {
    fn start(&self, _: Stage, _: Option<u64>) {}
    fn advance(&self, _: usize) {}
}
