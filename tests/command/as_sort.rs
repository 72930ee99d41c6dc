//! The command under the name `sort`.
