//! Where sorted records go.

use crate::system::Result;

/// Takes a result a piece at a time.
pub(crate) trait Sink: FnMut(&[u8]) -> Result<()> + Send {}

impl<F: FnMut(&[u8]) -> Result<()> + Send> Sink for F {}
