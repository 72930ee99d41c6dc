//! How far long work has come.

/// Is told how long work goes on.
pub(crate) trait Progress: Sync {
    fn start(&self, stage: Stage, total_bytes: Option<u64>);
    fn advance(&self, bytes: usize);
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Stage {
    Reading,
    Merging,
    Writing,
}

impl Progress for () {
    fn start(&self, _: Stage, _: Option<u64>) {}
    fn advance(&self, _: usize) {}
}
