//! A plan of renames, its journal, and undo.
