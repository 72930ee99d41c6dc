//! Padding and renumbering any folder.
