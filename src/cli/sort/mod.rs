//! The main command: flags to a checked configuration, and that to a run.

pub(super) mod flags;
mod order_flags;

use std::ffi::OsStr;
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};

use self::flags::{CheckWord, IoFlags, SortFlags};
use super::progress::Bar;
use super::{NEGATIVE, process, tell, warn};
use crate::engine::Engine;
use crate::engine::parallel::Threads;
use crate::order::Order;
use crate::records::fields::{Flags, LineOrder};
use crate::records::key_spec::Modifiers;
use crate::records::{Framing, Input, LineEnd, Sources};
use crate::stream::{Budget, Job};
use crate::system::{self, Escaped, Output, Quoted, Stage};

const STDIN: &str = "-";

pub(super) fn run(flags: &SortFlags) -> Result<u8> {
    let line_end = if flags.io.zero_terminated { LineEnd::Nul } else { LineEnd::Newline };
    let order = line_order(flags, line_end)?;
    let inputs = inputs(flags)?;
    let check = check_mode(&flags.io);
    ensure!(check.is_none() || inputs.len() == 1, "only one file can be checked at a time");

    let mut output = match &flags.io.output {
        Some(path) => {
            process::clean_up_on_signals();
            Output::create(path)?
        }
        None => Output::stdout()?,
    };
    let is_typed =
        inputs.iter().any(|input| input == Path::new(STDIN)) && io::stdin().is_terminal();
    let silent_in = [(Stage::Reading, is_typed), (Stage::Writing, !output.is_regular_file())];
    let bar =
        Bar::new(silent_in.into_iter().filter_map(|(stage, is_silent)| is_silent.then_some(stage)));
    let header = flags.io.header.unwrap_or(0);
    let sources = Sources::new(&inputs, Framing::Lines(line_end), header, warn)?;
    let job = Job {
        encode: |line: &[u8], key: &mut Vec<u8>| order.encode(line, key),
        engine: Engine {
            threads: Threads(flags.resources.parallel),
            unique: flags.keys.unique,
            ..Engine::default()
        },
        budget: Budget(flags.resources.buffer_size),
        temporary_folders: &flags.resources.temporary_directory,
        progress: &bar,
    };

    let Some(check) = check else {
        let write = |piece: &[u8]| output.write(piece);
        if flags.io.merge { job.merge(sources, write) } else { job.sort(sources, write) }?;
        output.finish()?;
        return Ok(0);
    };
    let Some(disorder) = job.check(sources)? else { return Ok(0) };
    drop(bar);
    if check == CheckWord::DiagnoseFirst {
        let name = Escaped(inputs[0].as_os_str().as_encoded_bytes());
        let (shown, cut) = disorder.line.split_at(disorder.line.len().min(1000));
        let more = if cut.is_empty() { "" } else { "..." };
        tell(format_args!(
            "digitsort: {name}:{}: disorder: {}{more}",
            disorder.number,
            Escaped(shown)
        ));
    }
    Ok(NEGATIVE)
}

fn check_mode(flags: &IoFlags) -> Option<CheckWord> {
    let short =
        [(flags.check_and_tell, CheckWord::DiagnoseFirst), (flags.check_quietly, CheckWord::Quiet)];
    first_set(short).or(flags.check)
}

fn first_set<T, const N: usize>(flags: [(bool, T); N]) -> Option<T> {
    flags.into_iter().find_map(|(is_set, meaning)| is_set.then_some(meaning))
}

fn line_order(
    SortFlags { order, natural, keys, .. }: &SortFlags,
    line_end: LineEnd,
) -> Result<LineOrder> {
    let flags = Flags {
        text_order: match order.named.order.map(|row| row.order()) {
            None | Some(Order::Natural(_)) => natural.order()?,
            Some(order) => order,
        },
        modifiers: Modifiers {
            kind: order.named.kind,
            blanks_at_start: keys.ignore_leading_blanks,
            blanks_at_end: keys.ignore_leading_blanks,
            ignore_case: keys.ignore_case,
            reverse: order.reverse,
        },
        keys: keys.key.clone(),
        separator: keys.field_separator.as_deref().map(separator).transpose()?,
        keep_ties: keys.stable || keys.unique,
        line_end,
    };

    // A flag that would change nothing is more likely a mistake than a wish.
    let has_text_key = flags.effective_keys().iter().any(|key| key.modifiers.kind.is_none());
    if let Some((switch, _)) = natural.0.first() {
        let is_natural = has_text_key && matches!(flags.text_order, Order::Natural(_));
        ensure!(
            is_natural,
            "--{switch} is a switch of the natural order, and nothing is compared in that order"
        );
    }
    let agrees = order.named.order.zip(order.named.kind).is_none_or(|(one, other)| one == other);
    ensure!(agrees || has_text_key, "--order and another flag name two different orders");
    Ok(LineOrder::new(&flags))
}

fn separator(text: &OsStr) -> Result<u8> {
    // The parser takes the `=` of `-t=` for its own.
    let is_attached_equals = |argument: std::ffi::OsString| {
        matches!(argument.as_encoded_bytes(), [b'-', .., b't', b'='])
    };
    Ok(match text.as_encoded_bytes() {
        [byte] => *byte,
        br"\0" => 0,
        br"\t" => b'\t',
        [] if std::env::args_os().any(is_attached_equals) => b'=',
        other => bail!("-t takes one byte, or \\t or \\0, but not {}", Quoted::excerpt(other)),
    })
}

fn inputs(flags: &SortFlags) -> Result<Vec<PathBuf>> {
    let Some(list) = &flags.io.files0_from else {
        return Ok(if flags.files.is_empty() { vec![STDIN.into()] } else { flags.files.clone() });
    };
    let mut input = Input::open(list, LineEnd::Nul)?;
    let mut paths = Vec::new();
    while let [name @ .., 0] = &input.take_lines(1, |_| true)?[..] {
        let is_usable = !name.is_empty() && (name != STDIN.as_bytes() || list != Path::new(STDIN));
        match system::os_string(name.to_vec()).filter(|_| is_usable) {
            Some(path) => paths.push(path.into()),
            None => bail!(
                "{}, name {}: {} cannot be read",
                input.name(),
                paths.len() + 1,
                Quoted::excerpt(name)
            ),
        }
    }
    ensure!(!paths.is_empty(), "{} names no files", input.name());
    Ok(paths)
}
