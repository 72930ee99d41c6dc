//! Bytes to records, and records to keys: encodings, line ends, headers and fields.

mod collation;
mod ends;
pub(crate) mod fields;
mod framing;
mod input;
pub(crate) mod key_spec;
mod line_end;
mod sources;
pub(crate) mod text_order;
mod utf16;

pub(crate) use framing::{Block, Framing};
pub(crate) use input::Input;
pub(crate) use line_end::LineEnd;
pub(crate) use sources::Sources;
