//! Handing a command line to the library, with the standard streams and a progress bar.

use std::io::{self, IsTerminal};
use std::path::Path;

use super::arguments::{Arguments, Dialect, STDIN};
use super::debug::Underliner;
use super::wording;
use crate::cli::progress::Bar;
use crate::cli::{process, warn};
use crate::files::{Disorder, FileSorter, Input, Output, Stage};
use crate::system::{self, Result};

const STDOUT: &str = "standard output";

/// Returns the first record that is out of order, if it was to check and there is one.
pub(in crate::cli) fn run(arguments: &Arguments) -> Result<Option<Disorder>> {
    let bar = progress_bar(arguments);
    let mut sorter = FileSorter::new().on_warning(|warning| {
        bar.iter().for_each(Bar::hide);
        warn(&wording::with_hint(&warning, warning.hint()));
    });
    if let Some(bar) = &bar {
        sorter = sorter.on_progress(|progress| bar.show(progress));
    }
    sorter.settings = arguments.settings.clone();
    sorter.settings.colours_labels = sorter.settings.label && has_colours(arguments);

    let inputs = arguments.inputs.iter().map(|path| Input::argument(path));
    let outcome = if arguments.explain {
        let findings = sorter.explain(inputs).map_err(|error| error.0)?;
        bar.iter().for_each(Bar::hide);
        return system::Output::print(wording::explanation(&findings)).map(|()| None);
    } else if arguments.check.is_some() {
        sorter.check(Input::argument(&arguments.inputs[0]))
    } else if arguments.merge {
        sorter.merge(inputs, output(arguments)?).map(|()| None)
    } else {
        #[cfg(target_os = "linux")]
        if let [path] = &arguments.inputs[..] {
            let program = if arguments.dialect == Dialect::Gnu { "sort" } else { "digitsort" };
            sorter.settings.map_permit = process::permit_mapping(program, Input::argument(path));
        }
        sorter.sort(inputs, output(arguments)?).map(|()| None)
    };
    outcome.map_err(|error| error.0)
}

fn output(arguments: &Arguments) -> Result<Output<'static>> {
    let open_stdout = || system::unbuffered(io::stdout());
    Ok(match &arguments.output {
        Some(path) if arguments.dialect == Dialect::Gnu => Output::overwritten(path),
        Some(path) => {
            process::clean_up_on_signals();
            Output::path(path)
        }
        None if arguments.debug => {
            let stdout =
                open_stdout().map_err(|cause| system::Error::new("write", STDOUT, cause))?;
            Output::writer(STDOUT, Underliner::new(arguments.settings.comparison()?, stdout))
        }
        None => Output::deferred(STDOUT, open_stdout),
    })
}

/// Follows the conventions of `NO_COLOR` and `CLICOLOR_FORCE`.
fn has_colours(arguments: &Arguments) -> bool {
    arguments.output.is_none()
        && anstream::AutoStream::choice(&io::stdout()) != anstream::ColorChoice::Never
}

/// It keeps quiet while the terminal may be needed for the input or the output.
fn progress_bar(arguments: &Arguments) -> Option<Bar> {
    if arguments.dialect == Dialect::Gnu || !io::stderr().is_terminal() {
        return None;
    }
    let is_typed =
        arguments.inputs.iter().any(|input| input == Path::new(STDIN)) && io::stdin().is_terminal();
    // Anything but a regular file may end up on the terminal, if only through a pipe.
    let is_shown = match &arguments.output {
        Some(path) => path.metadata().is_ok_and(|file| !file.is_file()),
        None => !system::unbuffered(io::stdout())
            .and_then(|file| file.metadata())
            .is_ok_and(|it| it.is_file()),
    };
    let silent_in = [(Stage::Reading, is_typed), (Stage::Writing, is_shown), (Stage::Saving, true)];
    Some(Bar::new(
        silent_in.into_iter().filter_map(|(stage, is_silent)| is_silent.then_some(stage)),
    ))
}
