//! What release 1.0.0 does, which every later release must do too.
//!
//! A failure here is a broken promise: mend the code, and leave these tests as they are.

#[cfg(feature = "cli")]
mod commands;
#[cfg(feature = "cli")]
mod inputs;
mod library;
