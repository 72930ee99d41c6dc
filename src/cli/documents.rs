//! `--generate`: the man page and shell completions.

use std::io;

use bstr::ByteSlice;
use clap::{Command, CommandFactory, ValueEnum};
use clap_complete::Shell;
use clap_mangen::Man;

use crate::system::Output;

#[derive(Clone, Copy, ValueEnum)]
pub(super) enum Document {
    Man,
    Bash,
    Zsh,
    Fish,
    Powershell,
}

impl Document {
    pub fn print(self) -> anyhow::Result<u8> {
        let command = super::Cli::command();
        let mut text = Vec::new();
        let mut complete = |shell| {
            let mut command = super::rename::with_flags(command.clone());
            clap_complete::generate(shell, &mut command, "digitsort", &mut text)
        };
        match self {
            Self::Bash => complete(Shell::Bash),
            Self::Zsh => complete(Shell::Zsh),
            Self::Fish => {
                complete(Shell::Fish);
                // As generated, it gives up after a flag that still needs its value.
                text = text.replace("    or return\n", "    or return 0\n");
            }
            Self::Powershell => complete(Shell::PowerShell),
            Self::Man => write_man_page(command, &mut text)?,
        }
        Output::print(text)?;
        Ok(0)
    }
}

/// One page for everything, with a section for each command.
fn write_man_page(mut command: Command, page: &mut Vec<u8>) -> io::Result<()> {
    command.build();
    Man::new(command.clone().mut_subcommands(|subcommand| subcommand.hide(true))).render(page)?;
    let leaves = command.get_subcommands().flat_map(|parent| {
        parent.get_subcommands().chain((!parent.has_subcommands()).then_some(parent))
    });
    for leaf in leaves.chain(&super::rename::commands()) {
        let man = Man::new(leaf.clone());
        let mut sections = Vec::new();
        man.render_synopsis_section(&mut sections)?;
        man.render_description_section(&mut sections)?;
        man.render_options_section(&mut sections)?;
        let title = leaf.get_bin_name().unwrap_or_default().to_uppercase();
        page.extend(
            format!(".SH {title}\n{}", String::from_utf8_lossy(&sections).replace(".SH ", ".SS "))
                .bytes(),
        );
    }
    Ok(())
}
