//! Compressed input and output.
