//! Every `console` block in the README and the manual prints what it shows.

use std::fs;
use std::path::PathBuf;

use crate::sandbox::{PROJECT, Sandbox};

fn files_in(folder: &str) -> impl Iterator<Item = PathBuf> {
    fs::read_dir(format!("{PROJECT}/{folder}")).unwrap().map(|entry| entry.unwrap().path())
}

#[test]
fn examples_print_what_they_show() {
    let mut commands = 0;
    let pages =
        files_in("docs").filter(|page| page.extension().is_some_and(|extension| extension == "md"));
    for page in pages.chain([format!("{PROJECT}/README.md").into()]) {
        let sandbox = Sandbox::new();
        for sample in files_in("samples") {
            sandbox.write(sample.strip_prefix(PROJECT).unwrap(), fs::read(&sample).unwrap());
        }
        let text = fs::read_to_string(&page).unwrap();
        for block in
            text.split("```console").skip(1).map(|rest| rest.split_once("\n```").unwrap().0)
        {
            for example in block.split("\n$ ").skip(1) {
                let (command, shown) = example.split_once('\n').unwrap_or((example, ""));
                let printed = sandbox.shell(&format!("{{ {command}\n}} 2>&1")).stdout.to_string();
                assert_eq!(printed.trim_end(), shown.trim_end(), "{}: {command}", page.display());
                commands += 1;
            }
        }
    }
    assert!(commands > 20);
}
