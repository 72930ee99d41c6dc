//! Sorting lines. Each section checks digitsort's output before it times anything.

use std::hash::{BuildHasher, RandomState};
use std::time::Duration;
use std::{env, fs};

use anyhow::{Result, ensure};
use bstr::ByteSlice;

use crate::bench::{Bench, DIGITSORT, LINES, check_same, output_of, report, time, words};
use crate::inputs::{self, WORKLOADS};
use crate::measure;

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

impl Bench {
    /// The natural order against `sort -V`.
    fn natural(&mut self, label: &str, file: &str) -> Result<()> {
        check_natural(file)?;
        let [ours, gnu] = time([Self::ours("", file), self.gnu("-V", file)])?;
        self.bars.push((label.to_owned(), report(label, ours, "sort -V", gnu)));
        Ok(())
    }

    pub fn lines(&mut self) -> Result<()> {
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

    pub fn pipes(&mut self) -> Result<()> {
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

    pub fn listing(&mut self) -> Result<()> {
        let found = std::process::Command::new("find").arg("/usr").output()?.stdout;
        let lines = inputs::shuffled(found.to_str_lossy().lines().map(str::to_owned).collect());
        println!("{} lines", lines.len());
        self.natural("find /usr, shuffled", &self.save(lines.join("\n"))?)
    }

    pub fn fields(&mut self) -> Result<()> {
        let file = self.input("bed", LINES)?;
        let commands = [Self::ours("-k1,1V -k2,2n", &file), self.gnu("-k1,1V -k2,2n", &file)];
        check_same(&commands[0], &commands[1])?;
        let [ours, gnu] = time(commands)?;
        self.bars.push(("BED table".to_owned(), report("BED table", ours, "sort", gnu)));
        Ok(())
    }

    pub fn unicode(&mut self) -> Result<()> {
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

    pub fn sizes(&mut self) -> Result<()> {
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
    pub fn spill(&mut self) -> Result<()> {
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

    /// These are slow or differ in small ways, so each runs once, and its output is not compared.
    pub fn others(&mut self) -> Result<()> {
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
