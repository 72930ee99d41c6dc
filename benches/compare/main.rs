//! digitsort beside its peers, as ratios from one run: `cargo bench -- [SECTION]...`.
//! `docs/performance.md` gives the method.

#[cfg(unix)]
mod chart;
#[cfg(unix)]
mod commands;
#[cfg(unix)]
mod inputs;
#[cfg(unix)]
mod library;
#[cfg(unix)]
mod measure;

#[cfg(unix)]
fn main() -> anyhow::Result<()> {
    let arguments: Vec<_> =
        std::env::args().skip(1).filter(|argument| argument != "--bench").collect();
    if let [first, command @ ..] = &arguments[..]
        && first == measure::HELPER_FLAG
    {
        return measure::run_as_helper(command);
    }

    let names = commands::SECTIONS.map(|(name, _)| name);
    if let Some(unknown) = arguments.iter().find(|argument| !names.contains(&argument.as_str())) {
        anyhow::bail!("there is no section {unknown:?}, only {}", names.join(", "));
    }
    let mut bench = commands::Bench::new()?;
    for (name, section) in commands::SECTIONS {
        if arguments.is_empty() || arguments.iter().any(|argument| argument == name) {
            println!("\n## {name}");
            section(&mut bench)?;
        }
    }
    bench.draw_chart()
}

#[cfg(not(unix))]
fn main() {
    eprintln!("the benchmark needs a Unix system");
}
