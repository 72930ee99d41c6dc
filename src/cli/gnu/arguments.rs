//! GNU sort's command line. Each argument takes effect, or is refused, as soon as it is read.

use std::env;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, bail, ensure};
use lexopt::Arg::{Long, Short, Value};
use lexopt::Parser;

use crate::cli::sort::config::{self, Check, Config, STDIN};
use crate::cli::sort::values::{self, OldKey, by_prefix};
use crate::order::ORDERS;
use crate::records::LineEnd;
use crate::system::{Quoted, limits};

/// The long flags that are not those of orders, each with the short flag that it stands for.
const LONG_FLAGS: [(&str, Option<char>); 24] = [
    ("batch-size", None),
    ("buffer-size", Some('S')),
    ("check", None),
    ("compress-program", None),
    ("debug", None),
    ("dictionary-order", Some('d')),
    ("field-separator", Some('t')),
    ("files0-from", None),
    ("help", None),
    ("ignore-case", Some('f')),
    ("ignore-leading-blanks", Some('b')),
    ("ignore-nonprinting", Some('i')),
    ("key", Some('k')),
    ("merge", Some('m')),
    ("output", Some('o')),
    ("parallel", None),
    ("random-source", None),
    ("reverse", Some('r')),
    ("sort", None),
    ("stable", Some('s')),
    ("temporary-directory", Some('T')),
    ("unique", Some('u')),
    ("version", None),
    ("zero-terminated", Some('z')),
];

pub(super) enum Request {
    Sort(Box<Config>),
    Help,
    Version,
}

/// The one mistake for which GNU sort's status is 1.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub(super) struct BadWord(String);

struct Reader {
    parser: Parser,
    config: Config,
    list_of_inputs: Option<PathBuf>,
    /// Whether the first file ends the flags.
    is_posix: bool,
    /// Whether `+1` is a key.
    is_traditional: bool,
}

fn long_flags() -> impl Iterator<Item = (&'static str, Option<char>)> {
    let orders = ORDERS.iter().filter_map(|row| row.sort.as_ref());
    LONG_FLAGS.into_iter().chain(orders.map(|flag| (flag.long, Some(flag.letter))))
}

pub(in crate::cli) fn long_names() -> Vec<&'static str> {
    long_flags().map(|(name, _)| name).collect()
}

/// Adds what `arguments` say to `config`.
pub(super) fn read(arguments: &[OsString], config: Config) -> Result<Request> {
    let edition = env::var("_POSIX2_VERSION").ok().and_then(|edition| edition.parse().ok());
    let mut reader = Reader {
        parser: Parser::from_args(arguments),
        config,
        list_of_inputs: None,
        is_posix: env::var_os("POSIXLY_CORRECT").is_some(),
        is_traditional: !matches!(edition, Some(200_112..200_809)),
    };
    reader.parser.set_short_equals(false);
    loop {
        reader.take_plain_files();
        match reader.parser.next()? {
            Some(Value(operand)) => reader.operand(operand)?,
            Some(Short(letter)) => reader.short(letter)?,
            Some(Long(typed)) => {
                let flags = long_flags().map(|flag| (flag.0, flag));
                let shown = Quoted::excerpt(typed.as_bytes());
                let unknown =
                    || anyhow!("no flag, or more than one, starts with {shown}; see --help");
                match by_prefix(typed, flags).ok_or_else(unknown)? {
                    (_, Some(letter)) => reader.short(letter)?,
                    ("help", _) => return reader.at_once(Request::Help),
                    ("version", _) => return reader.at_once(Request::Version),
                    (name, None) => reader.long(name)?,
                }
            }
            None => return reader.finish(),
        }
    }
}

impl Reader {
    /// Takes the next arguments that are files whatever they look like.
    fn take_plain_files(&mut self) {
        let Some(mut rest) = self.parser.try_raw_args() else { return };
        let takes_output = self.is_traditional && self.config.check.is_none();
        while self.is_posix && !self.config.inputs.is_empty() {
            match rest.as_slice() {
                [] => break,
                [next, later @ ..]
                    if takes_output
                        && next.as_encoded_bytes().starts_with(b"-o")
                        && (next.len() > 2 || !later.is_empty()) =>
                {
                    break;
                }
                _ => self.config.inputs.extend(rest.next().map(PathBuf::from)),
            }
        }
        if rest.next_if(|next| next == "--").is_some() {
            self.config.inputs.extend(rest.map(PathBuf::from));
        }
    }

    fn operand(&mut self, operand: OsString) -> Result<()> {
        let mut rest = self.parser.raw_args()?;
        let has_end = operand.as_encoded_bytes().starts_with(b"+")
            && rest.peek().is_some_and(OldKey::ends_at);
        self.is_traditional |= has_end && !self.is_posix;
        match OldKey::starting_at(&operand).filter(|_| self.is_traditional) {
            Some(key) => {
                let key = parsed("-k", key.finish(&mut rest).as_ref(), str::parse)?;
                self.config.comparison.keys.push(key);
            }
            None => self.config.inputs.push(operand.into()),
        }
        Ok(())
    }

    fn short(&mut self, letter: char) -> Result<()> {
        let Self { parser, config, .. } = self;
        let (comparison, resources) = (&mut config.comparison, &mut config.resources);
        match letter {
            'c' => config.add_check(Check::Telling)?,
            'C' => config.add_check(Check::Quiet)?,
            'k' => comparison.keys.push(parsed("-k", &parser.value()?, str::parse)?),
            'm' => config.merge = true,
            'o' => set_once("-o", &mut config.output, parser.value()?.into())?,
            's' => comparison.keep_ties = true,
            'S' => {
                let size = parsed("-S", &parser.value()?, size)?;
                resources.buffer_size = resources.buffer_size.max(Some(size));
            }
            't' => set_once("-t", &mut comparison.separator, separator(&parser.value()?)?)?,
            'T' => resources.temporary_folders.push(parser.value()?.into()),
            'u' => config.unique = true,
            'y' => values::skip_value_of_y(parser)?,
            'z' => comparison.line_end = LineEnd::Nul,
            _ => {
                let unknown =
                    |_| anyhow!("there is no flag -{}; see --help", letter.escape_debug());
                comparison.modifiers.add(letter).map_err(unknown)?;
            }
        }
        Ok(())
    }

    fn long(&mut self, name: &str) -> Result<()> {
        let Self { parser, config, .. } = self;
        let (flag, resources) = (&format!("--{name}"), &mut config.resources);
        match name {
            "batch-size" => {
                resources.batch_size = Some(parsed(flag, &parser.value()?, batch_size)?)
            }
            "check" => match parser.optional_value() {
                Some(typed) => config.add_check(word(flag, &typed, &Check::WORDS)?)?,
                None => config.add_check(Check::Telling)?,
            },
            "compress-program" => set_once(flag, &mut resources.compressor, parser.value()?)?,
            "debug" => config.debug = true,
            "files0-from" => self.list_of_inputs = Some(parser.value()?.into()),
            "parallel" => {
                resources.threads = Some(parsed(flag, &parser.value()?, values::threads)?)
            }
            "random-source" => set_once(flag, &mut config.random_source, parser.value()?.into())?,
            _sort => {
                let orders = ORDERS.iter().filter_map(|row| row.sort.as_ref());
                let words: Vec<_> = orders.map(|order| (order.word(), order.letter)).collect();
                config.comparison.modifiers.add(word(flag, &parser.value()?, &words)?)?;
            }
        }
        Ok(())
    }

    /// Leaves the later arguments unread.
    fn at_once(mut self, request: Request) -> Result<Request> {
        self.parser.raw_args()?;
        Ok(request)
    }

    fn finish(mut self) -> Result<Request> {
        if let Some(list) = self.list_of_inputs {
            ensure!(self.config.inputs.is_empty(), "--files0-from cannot be used with other files");
            self.config.inputs = config::listed_inputs(&list)?;
            let names_stdin = self.config.inputs.iter().any(|input| input == Path::new(STDIN));
            ensure!(!names_stdin, "the list of --files0-from cannot name standard input");
        }
        Ok(Request::Sort(self.config.into()))
    }
}

fn parsed<T, E: std::fmt::Display>(
    flag: &str,
    value: &OsStr,
    parse: impl FnOnce(&str) -> Result<T, E>,
) -> Result<T> {
    let shown = Quoted::excerpt(value.as_encoded_bytes());
    parse(&value.to_string_lossy())
        .map_err(|error| anyhow!("invalid value {shown} for {flag}: {error}"))
}

fn word<T: Copy>(flag: &str, typed: &OsStr, words: &[(&str, T)]) -> Result<T, BadWord> {
    by_prefix(&typed.to_string_lossy(), words.iter().copied()).ok_or_else(|| {
        let words: Vec<_> = words.iter().map(|(word, _)| *word).collect();
        let shown = Quoted::excerpt(typed.as_encoded_bytes());
        BadWord(format!("{flag} takes one of {}, but not {shown}", words.join(", ")))
    })
}

/// A flag may be repeated, but only with the same value.
fn set_once<T: PartialEq>(flag: &str, slot: &mut Option<T>, value: T) -> Result<()> {
    ensure!(slot.as_ref().is_none_or(|old| *old == value), "{flag} has two different values");
    *slot = Some(value);
    Ok(())
}

fn separator(text: &OsStr) -> Result<u8> {
    match text.as_encoded_bytes() {
        [byte] => Ok(*byte),
        br"\0" => Ok(0),
        other => bail!("-t takes one byte or \\0, but not {}", Quoted::excerpt(other)),
    }
}

fn size(text: &str) -> Result<usize, &'static str> {
    let is_known = |unit: &str| unit.len() <= 1 && "b%kKmMgGtTPEZYRQ".contains(unit);
    let size = values::split_size(text).filter(|(_, unit)| is_known(unit));
    let bytes = size.and_then(|(count, unit)| values::bytes(count, unit)).ok_or(values::SIZE)?;
    bytes.try_into().map_err(|_| "it is too large")
}

fn batch_size(text: &str) -> Result<usize, &'static str> {
    // The standard streams take three descriptors.
    let most = limits::open_files().saturating_sub(3);
    Some(values::batch_size(text)?)
        .filter(|&size| size <= most)
        .ok_or("so many files cannot be open")
}
