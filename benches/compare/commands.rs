//! The sections of the benchmark. Each checks digitsort's output before it times anything.

use std::hash::{BuildHasher, RandomState};
use std::path::Path;
use std::time::Duration;
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use bstr::ByteSlice;

use crate::inputs::{self, WORKLOADS};
use crate::measure::{self, Cost};
use crate::{chart, library};

const DIGITSORT: &str = env!("CARGO_BIN_EXE_digitsort");
const SCRATCH: &str = env!("CARGO_TARGET_TMPDIR");
const LINES: usize = 2_000_000;

type Section = fn(&mut Bench) -> Result<()>;

pub const SECTIONS: [(&str, Section); 11] = [
    ("lines", Bench::lines),
    ("pipes", Bench::pipes),
    ("listing", Bench::listing),
    ("fields", Bench::fields),
    ("unicode", Bench::unicode),
    ("sizes", Bench::sizes),
    ("spill", Bench::spill),
    ("chains", Bench::chains),
    ("folder", Bench::folder),
    ("library", |_| library::run()),
    ("others", Bench::others),
];

pub struct Bench {
    gnu_sort: String,
    folder: tempfile::TempDir,
    bars: Vec<(String, f64)>,
}

/// Splits a command line as a shell would.
fn words(line: &str) -> Vec<String> {
    shlex::split(line).expect("the quotes are closed")
}

fn output_of(line: &str) -> Result<Vec<u8>> {
    let output =
        measure::command(&words(line)).output().with_context(|| format!("cannot run {line}"))?;
    ensure!(output.status.success(), "{line}: {}", output.stderr.as_bstr());
    Ok(output.stdout)
}

fn time<const N: usize>(lines: [String; N]) -> Result<[Cost; N]> {
    let costs = measure::side_by_side(&lines.map(|line| words(&line)))?;
    Ok(std::array::from_fn(|index| costs[index]))
}

/// Prints one comparison, and returns how many times as fast digitsort is.
fn report(label: &str, ours: Cost, peer_name: &str, peer: Cost) -> f64 {
    let ratio = peer.seconds / ours.seconds;
    let cost = |cost: Cost| format!("{:>9.1} ms {:>5.0} MB", 1e3 * cost.seconds, cost.megabytes);
    println!("{label:<26}{}   {peer_name:<16}{}  {ratio:>6.2}x", cost(ours), cost(peer));
    ratio
}

/// Checks that the output has the lines of `file`, in the order that `compare` gives.
fn check_natural(file: &str) -> Result<()> {
    let (input, output) = (fs::read(file)?, output_of(&format!("'{DIGITSORT}' '{file}'"))?);
    let hasher = RandomState::new();
    let digest =
        |text: &[u8]| text.lines().fold(0_u64, |sum, line| sum.wrapping_add(hasher.hash_one(line)));
    ensure!(digest(&input) == digest(&output), "lines of {file} were lost or changed");
    ensure!(
        output.lines().is_sorted_by(|a, b| digitsort::compare(a, b).is_le()),
        "{file} came out unsorted"
    );
    Ok(())
}

fn check_same(ours: &str, peer: &str) -> Result<()> {
    ensure!(output_of(ours)? == output_of(peer)?, "the output of {ours} is not that of {peer}");
    Ok(())
}

impl Bench {
    pub fn new() -> Result<Self> {
        let gnu_sort = env::var("DIGITSORT_GNU_SORT").unwrap_or_else(|_| "sort".to_owned());
        let version = output_of(&format!("'{gnu_sort}' --version"))?;
        let cores = std::thread::available_parallelism()?;
        println!(
            "{}, {cores} cores, seed {}",
            version.lines().next().unwrap_or_default().as_bstr(),
            inputs::SEED
        );
        println!(
            "Each row: digitsort's time and peak memory, a peer's, and the ratio of the times."
        );
        Ok(Self { gnu_sort, folder: tempfile::tempdir_in(SCRATCH)?, bars: Vec::new() })
    }

    pub fn draw_chart(&self) -> Result<()> {
        if !self.bars.is_empty() {
            let path = Path::new(SCRATCH).join("performance.svg");
            fs::write(&path, chart::draw("Times as fast as GNU sort", &self.bars))?;
            println!("\nThe chart is {}", path.display());
        }
        Ok(())
    }

    fn path(&self, name: &str) -> String {
        self.folder.path().join(name).to_string_lossy().into_owned()
    }

    /// Syncs the file, so that writing it back does not disturb a timing.
    fn save(&self, text: String) -> Result<String> {
        let path = self.path("input");
        fs::write(&path, text + "\n")?;
        fs::File::open(&path)?.sync_all()?;
        Ok(path)
    }

    fn input(&self, name: &str, count: usize) -> Result<String> {
        self.save(inputs::lines(name, count).join("\n"))
    }

    fn ours(flags: &str, file: &str) -> String {
        format!("'{DIGITSORT}' {flags} '{file}'")
    }

    fn gnu(&self, flags: &str, file: &str) -> String {
        format!("'{}' {flags} '{file}'", self.gnu_sort)
    }

    /// The natural order against `sort -V`.
    fn natural(&mut self, label: &str, file: &str) -> Result<()> {
        check_natural(file)?;
        let [ours, gnu] = time([Self::ours("", file), self.gnu("-V", file)])?;
        self.bars.push((label.to_owned(), report(label, ours, "sort -V", gnu)));
        Ok(())
    }

    fn lines(&mut self) -> Result<()> {
        let mut products = [1.0, 1.0];
        for name in WORKLOADS {
            let file = self.input(name, LINES)?;
            check_natural(&file)?;
            check_same(&Self::ours("-V", &file), &self.gnu("-V", &file))?;
            let [natural, gnu, version, bytes] = time([
                Self::ours("", &file),
                self.gnu("-V", &file),
                Self::ours("-V", &file),
                self.gnu("", &file),
            ])?;
            for (product, (label, ours)) in products
                .iter_mut()
                .zip([(name.to_owned(), natural), (format!("{name}, -V"), version)])
            {
                let ratio = report(&label, ours, "sort -V", gnu);
                *product *= ratio;
                self.bars.push((label, ratio));
            }
            report(name, natural, "sort", bytes);
            // A virtual machine takes back memory that lies idle, and is slow to hand it out again.
            std::thread::sleep(Duration::from_secs(5));
            report(
                &format!("{name}, cold"),
                measure::once(&words(&Self::ours("", &file)))?,
                "sort -V",
                gnu,
            );
        }
        let [natural, version] =
            products.map(|product: f64| product.powf(1.0 / WORKLOADS.len() as f64));
        println!("geometric mean: natural {natural:.1}x, -V {version:.1}x");
        Ok(())
    }

    fn pipes(&mut self) -> Result<()> {
        for name in WORKLOADS {
            let file = self.input(name, LINES)?;
            let piped = |middle: &str| format!("sh -c \"cat '{file}' | {middle} cat\"");
            let [ours, gnu, floor] = time([
                piped(&format!("'{DIGITSORT}' |")),
                piped(&format!("'{}' -V |", self.gnu_sort)),
                piped(""),
            ])?;
            report(name, ours, "sort -V", gnu);
            report(name, ours, "cat into a pipe", floor);
        }
        Ok(())
    }

    fn listing(&mut self) -> Result<()> {
        let found = std::process::Command::new("find").arg("/usr").output()?.stdout;
        let lines = inputs::shuffled(found.to_str_lossy().lines().map(str::to_owned).collect());
        println!("{} lines", lines.len());
        self.natural("find /usr, shuffled", &self.save(lines.join("\n"))?)
    }

    fn fields(&mut self) -> Result<()> {
        let file = self.input("bed", LINES)?;
        let commands = [Self::ours("-k1,1V -k2,2n", &file), self.gnu("-k1,1V -k2,2n", &file)];
        check_same(&commands[0], &commands[1])?;
        let [ours, gnu] = time(commands)?;
        self.bars.push(("BED table".to_owned(), report("BED table", ours, "sort", gnu)));
        Ok(())
    }

    fn unicode(&mut self) -> Result<()> {
        for name in ["latvian", "hungarian", "chinese"] {
            self.natural(name, &self.input(name, LINES)?)?;
        }
        let (plain, accented) = (self.input("paths", LINES)?, self.path("accented"));
        fs::write(&accented, ["/srv/archive/árvíz 1.txt\n".into(), fs::read(&plain)?].concat())?;
        check_natural(&accented)?;
        let [accented, plain] = time([Self::ours("", &accented), Self::ours("", &plain)])?;
        report("paths, one accented line", accented, "with none", plain);
        Ok(())
    }

    fn sizes(&mut self) -> Result<()> {
        let file = self.input("paths", 10)?;
        check_natural(&file)?;
        let [ours, gnu] = time([Self::ours("", &file), self.gnu("-V", &file)])?;
        report("10 lines", ours, "sort -V", gnu);
        for name in WORKLOADS {
            let small = self.path("small");
            fs::rename(self.input(name, LINES)?, &small)?;
            let large = self.input(name, 10 * LINES)?;
            check_natural(&large)?;
            let [small, large] = time([Self::ours("", &small), Self::ours("", &large)])?;
            report(name, small, "10 times as many", large);
        }
        Ok(())
    }

    /// GNU sort takes minutes here, so it runs once.
    fn spill(&mut self) -> Result<()> {
        let file = self.input("paths", 10 * LINES)?;
        let piped = format!("sh -c \"cat '{file}' | '{DIGITSORT}' -S 100M\"");
        let commands = [Self::ours("-S 100M", &file), piped];
        commands.iter().try_for_each(|command| check_same(command, &Self::ours("", &file)))?;
        let [from_file, from_pipe] = time(commands)?;
        let gnu = measure::once(&words(&self.gnu("-V -S 100M", &file)))?;
        self.bars.push((
            "1 GB in 100 MB".to_owned(),
            report("1 GB, -S 100M, a file", from_file, "sort -V -S 100M", gnu),
        ));
        report("1 GB, -S 100M, a pipe", from_pipe, "sort -V -S 100M", gnu);
        Ok(())
    }

    fn chains(&mut self) -> Result<()> {
        let usual_source = concat!(env!("CARGO_MANIFEST_DIR"), "/benches/compare/chains.cpp");
        let source = env::var("DIGITSORT_CHAINS_CPP").unwrap_or_else(|_| usual_source.to_owned());
        let baseline = self.path("baseline");
        if let Err(error) = output_of(&format!("c++ -O2 -o '{baseline}' '{source}'")) {
            println!("skipped: {error}");
            return Ok(());
        }
        for count in [200_000, 10_000_000] {
            for name in ["integers", "short-chains"] {
                let file =
                    self.save(format!("{count}\n{}", inputs::lines(name, count).join(" ")))?;
                let commands = [format!("'{DIGITSORT}' solve chains"), format!("'{baseline}'")]
                    .map(|program| format!("sh -c \"exec {program} < '{file}'\""));
                check_same(&commands[0], &commands[1])?;
                let [ours, usual] = time(commands)?;
                report(&format!("{name}, {count}"), ours, "segment tree", usual);
            }
        }
        Ok(())
    }

    fn folder(&mut self) -> Result<()> {
        let mut plans = Vec::new();
        for files in [10_000, 100_000] {
            let folder = self.path(&format!("tests{files}"));
            fs::create_dir(&folder)?;
            for file in 0..files {
                fs::write(
                    format!("{folder}/case{}.{}", file / 2 + 1, ["in", "out"][file % 2]),
                    "",
                )?;
            }
            let list = Self::ours("cases list", &folder);
            ensure!(
                output_of(&list)?.contains_str(format!("{} tests, 0 problems", files / 2)),
                "tests were missed"
            );
            let [ours, find] = time([list, format!("find '{folder}' -printf '%s %p\\n'")])?;
            report(&format!("list, {files} files"), ours, "find", find);
            plans.push(Self::ours("cases renumber --start 2", &folder));
        }
        let [small, large] = time([plans[0].clone(), plans[1].clone()])?;
        report("plan, 10000 files", small, "10 times as many", large);
        Ok(())
    }

    /// These are slow or differ in small ways, so each runs once, and its output is not compared.
    fn others(&mut self) -> Result<()> {
        let program =
            |variable, usual: &str| env::var(variable).unwrap_or_else(|_| usual.to_owned());
        let peers = [
            ("uutils sort -V", program("DIGITSORT_UUTILS_SORT", "uu-sort"), "-V"),
            ("natsort", program("DIGITSORT_NATSORT", "natsort"), ""),
        ];
        for (peer, program, flags) in peers {
            let Ok(version) = output_of(&format!("'{program}' --version")) else {
                println!("{peer} is not installed");
                continue;
            };
            println!("{}", version.trim_ascii().as_bstr());
            for name in WORKLOADS {
                let file = self.input(name, LINES)?;
                let [ours] = time([Self::ours("", &file)])?;
                report(
                    name,
                    ours,
                    peer,
                    measure::once(&words(&format!(
                        "sh -c \"exec '{program}' {flags} < '{file}'\""
                    )))?,
                );
            }
        }
        Ok(())
    }
}
