//! The flags of the main command, as they are typed.

use std::ffi::OsString;
use std::num::NonZeroUsize;
use std::path::PathBuf;

use anyhow::bail;
use clap::error::{ContextKind, ContextValue, ErrorKind};
use clap::{Args, ValueEnum, ValueHint};

use super::order_flags::{NamedOrders, NaturalFlags};
use crate::order::number::split_digits;
use crate::records::key_spec::KeySpec;
use crate::system::limits::total_memory;

#[derive(Args)]
#[group(skip)]
pub(crate) struct SortFlags {
    /// Files to sort together; none, or -, is standard input
    #[arg(value_name = "FILE")]
    pub files: Vec<PathBuf>,

    #[command(flatten, next_help_heading = "Order")]
    pub order: OrderFlags,

    #[command(flatten, next_help_heading = "Switches of the natural order")]
    pub natural: NaturalFlags,

    #[command(flatten, next_help_heading = "Keys")]
    pub keys: KeyFlags,

    #[command(flatten, next_help_heading = "Input and output")]
    pub io: IoFlags,

    #[command(flatten, next_help_heading = "Resources")]
    pub resources: ResourceFlags,
}

#[derive(Args)]
#[group(skip)]
pub(crate) struct OrderFlags {
    #[command(flatten)]
    pub named: NamedOrders,

    /// Reverse the order
    #[arg(short, long)]
    pub reverse: bool,
}

#[derive(Args)]
#[group(skip)]
pub(crate) struct KeyFlags {
    /// Compare by a key: FIELD[.CHAR][LETTERS][,FIELD[.CHAR][LETTERS]]
    ///
    /// Fields and characters count from 1, and a key with no end runs to the end of the line. The
    /// letters are b, f, r, V, n, and h for sizes. A key with no letters takes the flags of those
    /// names. A key without V, n or h is compared in the order of --order.
    #[arg(short, long, value_name = "KEY", help = "Compare by a key, such as 2,2n or 1.3")]
    pub key: Vec<KeySpec>,

    /// Split fields at this byte, in place of blanks; CSV quotes are not read
    #[arg(short = 't', long, value_name = "BYTE", allow_hyphen_values = true)]
    pub field_separator: Option<OsString>,

    /// Skip the blanks at the start of each key
    #[arg(short = 'b', long)]
    pub ignore_leading_blanks: bool,

    /// Treat keys that differ only in case as equal
    #[arg(short = 'f', long)]
    pub ignore_case: bool,

    /// Keep lines with equal keys in input order
    #[arg(short, long)]
    pub stable: bool,

    /// Keep only the first of lines with equal keys
    #[arg(short, long)]
    pub unique: bool,
}

#[derive(Args)]
#[group(skip)]
pub(crate) struct IoFlags {
    /// Write to FILE, which may be an input; it is replaced only when the result is whole
    #[arg(
        short,
        long,
        value_name = "FILE",
        conflicts_with = "checking",
        allow_hyphen_values = true
    )]
    pub output: Option<PathBuf>,

    /// Keep the first N lines on top [default: 1]
    #[arg(long, value_name = "N")]
    #[arg(num_args = 0..=1, require_equals = true, default_missing_value = "1")]
    pub header: Option<usize>,

    /// Lines end in NUL, and every other byte is data
    #[arg(short, long)]
    pub zero_terminated: bool,

    /// Merge files that are sorted already
    #[arg(short, long)]
    pub merge: bool,

    /// Only check the order, and name the first line that breaks it
    #[arg(short = 'c', group = "checking")]
    pub check_and_tell: bool,

    /// Only check the order, and say nothing
    #[arg(short = 'C', group = "checking")]
    pub check_quietly: bool,

    /// The same as -c, or with quiet or silent, as -C
    #[arg(long, value_name = "HOW", group = "checking", num_args = 0..=1, require_equals = true)]
    #[arg(default_missing_value = "diagnose-first")]
    pub check: Option<CheckWord>,

    /// Read the names of the files from FILE, each ended by NUL
    #[arg(long, value_name = "FILE", conflicts_with = "files")]
    pub files0_from: Option<PathBuf>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub(crate) enum CheckWord {
    DiagnoseFirst,
    #[value(alias = "q")]
    Quiet,
    #[value(alias = "s")]
    Silent,
}

#[derive(Args)]
#[group(skip)]
pub(crate) struct ResourceFlags {
    /// Memory to use, such as 100M or 25% [default: half of what is free]
    #[arg(short = 'S', long, value_name = "SIZE", value_parser = parse_size)]
    pub buffer_size: Option<usize>,

    /// Folder for what does not fit in memory; several take turns [default: $TMPDIR]
    #[arg(short = 'T', long, value_name = "DIR", value_hint = ValueHint::DirPath)]
    pub temporary_directory: Vec<PathBuf>,

    /// Threads to use [default: one for each core]
    #[arg(long, value_name = "N")]
    pub parallel: Option<NonZeroUsize>,
}

/// As in GNU sort, a bare number counts KiB.
fn parse_size(text: &str) -> Result<usize, &'static str> {
    const EXPECTED: &str = "expected a whole number with one of b, K, M, G, T, P, E or % after it";
    let (digits, unit) = text.split_at(split_digits(text.as_bytes()).0.len());
    let count: usize = digits.parse().map_err(|_| EXPECTED)?;
    let unit = match unit.to_ascii_uppercase().as_bytes() {
        b"" => 1024,
        b"%" => total_memory() / 100,
        [letter] | [letter, b'B'] | [letter, b'I', b'B'] => {
            let power = b"BKMGTPE".iter().position(|known| known == letter).ok_or(EXPECTED)?;
            1024_usize.saturating_pow(power as u32)
        }
        _ => return Err(EXPECTED),
    };
    Ok(count.saturating_mul(unit))
}

/// Gives a reason, where an unknown flag is one that GNU sort has.
pub(crate) fn refuse_unsupported(error: &clap::Error) -> anyhow::Result<()> {
    if error.kind() == ErrorKind::UnknownArgument
        && let Some(ContextValue::String(flag)) = error.get(ContextKind::InvalidArg)
    {
        let advice = match flag.as_str() {
            "-g" | "--general-numeric-sort" => {
                "-n and --signed --decimal read numbers that have no exponent"
            }
            "-R" | "--random-sort" | "--random-source" => "shuf shuffles lines",
            "-M" | "--month-sort" => "there is no order of month names",
            "-d" | "--dictionary-order" | "-i" | "--ignore-nonprinting" => {
                "every character of a key counts"
            }
            "--batch-size" | "--compress-program" | "--debug" => "leave it out",
            _ => return Ok(()),
        };
        bail!("sort's {flag} is not supported: {advice}");
    }
    Ok(())
}
