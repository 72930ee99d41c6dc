//! What is likely a mistake, though it is valid input.

/// `file` is ready to print.
pub(crate) enum Warning<'a> {
    /// The file has CRs and no LF, so it is one line.
    OnlyCrs { file: &'a str },
    /// Two separators fit the table equally well.
    TwoSeparators { file: &'a str, chosen: u8, other: u8 },
    /// A row has more cells than the header, so they may not be under their names.
    LongRow { file: &'a str, line: usize, cells: usize, columns: usize },
    /// A number could be read only with the other decimal mark.
    OtherMark { cell: &'a [u8], read_with_comma: bool },
    /// A cell is one number, but its order reads only a part of it, as `numeric` does of `1e-8`.
    PartlyRead { cell: &'a [u8], order: &'static str },
    /// A cell that is compared as text may be a negative number, as in `(2.5)` or `2.5-`.
    MayBeNegative { cell: &'a [u8] },
    /// A cell that is compared is not UTF-8.
    NotUtf8 { cell: &'a [u8] },
    /// A line was split at a separator that stands in quotes.
    QuotedSeparator { line: &'a [u8] },
}
