//! Respells the arguments of a sort, so that clap reads them as GNU sort and release 1.0.0 do.

use std::ffi::{OsStr, OsString};
use std::path::Path;

use clap::{Arg, Command};
use lexopt::Arg::{Long, Short, Value};
use lexopt::Parser;

use super::values::{self, OldKey, by_prefix};

/// The long flags of release 1.0.0. An abbreviation of just one of them keeps its meaning, whatever
/// flags are added.
const RELEASED: &str = "buffer-size case-sensitive check decimal dirs-first field-separator \
    files0-from generate header help human-numeric-sort ignore-case ignore-leading-blanks key locale \
    merge numeric-sort order output parallel reverse signed sort stable temporary-directory unique \
    version version-sort zero-terminated";

/// Gives each flag an argument of its own, with its whole name and with its value after a `=`.
/// What is wrong stays wrong, for clap to explain. `gnu_names` are the long flags of GNU sort.
pub fn respell(command: &Command, gnu_names: &[&str], arguments: &[OsString]) -> Vec<OsString> {
    let mut parser = Parser::from_args(arguments);
    parser.set_short_equals(false);
    let mut words = Vec::new();
    loop {
        if let Some(rest) = parser.try_raw_args().filter(|rest| rest.peek() == Some("--".as_ref()))
        {
            words.extend(rest);
        }
        let word = match parser.next() {
            Ok(Some(Value(file))) => old_key(&mut parser, &file).unwrap_or(file),
            Ok(Some(Short('h'))) if arguments != ["-h"] => "--human-numeric-sort".into(),
            Ok(Some(Short('y'))) => match values::skip_value_of_y(&mut parser) {
                Ok(()) => continue,
                Err(_) => "-y".into(),
            },
            Ok(Some(Short('-'))) => "---".into(),
            Ok(Some(Short(letter))) => {
                let flag = command.get_arguments().find(|flag| flag.get_short() == Some(letter));
                let value =
                    flag.filter(|flag| needs_value(flag)).and_then(|_| short_value(&mut parser));
                joined(format!("-{letter}"), value)
            }
            Ok(Some(Long(typed))) => {
                let name = whole_name(command, gnu_names, typed).to_owned();
                let flag = command.get_arguments().find(|flag| flag.get_long() == Some(&name));
                let value = long_value(&mut parser, flag);
                joined(format!("--{name}"), value)
            }
            Ok(None) | Err(_) => return words,
        };
        words.push(word);
    }
}

fn whole_name<'a>(command: &'a Command, gnu_names: &[&'a str], typed: &'a str) -> &'a str {
    let among =
        |names: &mut dyn Iterator<Item = &'a str>| by_prefix(typed, names.map(|it| (it, it)));
    let mut all = command.get_arguments().filter_map(Arg::get_long);
    among(&mut RELEASED.split(' '))
        .or_else(|| among(&mut all))
        .or_else(|| among(&mut gnu_names.iter().copied()))
        .unwrap_or(typed)
}

fn needs_value(flag: &Arg) -> bool {
    flag.get_action().takes_values() && !flag.is_require_equals_set()
}

/// `-o=FILE` names `FILE`, as released, but the value of `-t=` is `=`.
fn short_value(parser: &mut Parser) -> Option<OsString> {
    let Some(attached) = parser.optional_value() else { return parser.value().ok() };
    match attached.as_encoded_bytes() {
        [b'=', value @ ..] if !value.is_empty() => crate::system::os_string(value.to_vec()),
        _ => Some(attached),
    }
}

/// The words of `--sort` and `--check` may be cut short.
fn long_value(parser: &mut Parser, flag: Option<&Arg>) -> Option<OsString> {
    let value =
        if flag.is_some_and(needs_value) { parser.value().ok() } else { parser.optional_value() }?;
    let flag = flag.filter(|flag| matches!(flag.get_long(), Some("sort" | "check")));
    let words = flag.map(Arg::get_possible_values).unwrap_or_default();
    let words = words.iter().map(|word| (word.get_name(), word.get_name().into()));
    value.to_str().and_then(|typed| by_prefix(typed, words)).or(Some(value))
}

/// `+1` is a file if there is one of that name, unless the end of a key follows.
fn old_key(parser: &mut Parser, argument: &OsStr) -> Option<OsString> {
    let (key, mut rest) = (OldKey::starting_at(argument)?, parser.try_raw_args()?);
    let is_key = rest.peek().is_some_and(OldKey::ends_at) || !Path::new(argument).exists();
    is_key.then(|| format!("--key={}", key.finish(&mut rest)).into())
}

fn joined(flag: String, value: Option<OsString>) -> OsString {
    [flag.into()].into_iter().chain(value).collect::<Vec<_>>().join("=".as_ref())
}
