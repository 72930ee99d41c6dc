//! `digitsort judge run`.

use std::process::Command;
use std::sync::LazyLock;

use crate::sandbox::{Outcome, PROJECT, Sandbox, feed};

/// The program that `tests/data/student.rs` compiles to.
static STUDENT: LazyLock<String> = LazyLock::new(|| {
    let program =
        format!("{}/student{}", env!("CARGO_TARGET_TMPDIR"), std::env::consts::EXE_SUFFIX);
    let source = format!("{PROJECT}/tests/data/student.rs");
    let arguments = ["--edition=2024", "-Copt-level=1", "-o", &program, &source];
    assert!(Command::new("rustc").args(arguments).status().unwrap().success());
    program
});

/// The report of a run that ends with `status`.
#[track_caller]
fn report(outcome: Outcome, status: i32) -> String {
    assert_eq!((outcome.status, &*outcome.stderr), (status, ""), "{}", outcome.stdout);
    outcome.stdout.to_string()
}

fn run_student(task: &str, mistake: &str) -> Outcome {
    feed(&format!("judge run {task} --time-limit 100 -- '{}' {task} {mistake}", *STUDENT), "")
}

fn section<'a>(report: &'a str, title: &str) -> &'a str {
    let (_, rest) = report.split_once(&format!("--- {title}\n")).expect(report);
    rest.split_once("--- ").map_or(rest, |(section, _)| section)
}

/// Checks what the report says of the shrunk input against the other commands, and returns that.
fn assert_shrinks(task: &str, mistake: &str, items: usize) -> String {
    let report = report(run_student(task, mistake), 1);
    let (input, right) = (section(&report, "input"), section(&report, "right output"));
    assert!(right.split_whitespace().count() <= items, "{report}");
    feed(&format!("judge validate {task}"), input).ok();
    assert_eq!(feed(&format!("solve {task}"), input).ok(), right);

    let sandbox = Sandbox::new();
    let program = sandbox.spawn(&STUDENT, &format!("{task} {mistake}"));
    sandbox
        .write("in", input)
        .write("out", crate::sandbox::finish(program, input.as_bytes()).stdout);
    let checked = sandbox.run(&format!("judge check {task} in out"));
    let explanation = section(&report, "the checker says");
    assert!(matches!(checked.status, 1 | 2) && checked.stderr.ends_with(explanation), "{report}");
    input.to_owned()
}

#[test]
fn a_right_program_passes_every_test_of_the_suite() {
    for task in ["chains", "digits", "files"] {
        let sandbox = Sandbox::new();
        sandbox.run(&format!("judge generate {task} --suite suite")).ok();
        let tests = sandbox.names("suite").len() / 2;
        let report = report(run_student(task, "none"), 0);
        let mut rows = report.lines();
        assert_eq!(rows.next_back().unwrap(), format!("{tests} of {tests} tests passed"));
        for (number, row) in (1..).zip(rows) {
            let row: Vec<_> = row.split_whitespace().collect();
            assert_eq!([row[0], row[1], row[3]], [&format!("{number:02}"), "ok", "s"]);
            assert!(row[2].parse::<f64>().is_ok());
        }
    }
}

#[test]
fn the_usual_mistakes_in_chains_shrink_to_a_few_numbers() {
    assert_shrinks("chains", "sums-may-tie", 4);
    assert_eq!(assert_shrinks("chains", "32-bits", 1).len(), "1\n4294967296\n".len());
    assert_shrinks("chains", "drops-repeats", 2);
}

#[test]
fn the_usual_mistakes_in_digits_shrink_to_a_few_digits() {
    assert_eq!(assert_shrinks("digits", "ascending", 2), "1 1 0 0 0 0 0 0 0 0\n");
    assert_eq!(assert_shrinks("digits", "drops-zeros", 1), "1 0 0 0 0 0 0 0 0 0\n");
}

#[test]
fn the_usual_mistakes_in_files_shrink_to_two_names() {
    assert_eq!(assert_shrinks("files", "text-order", 2).len(), "2\n10.in\n2.in\n".len());
    for mistake in ["64-bits", "128-bits", "saturates", "floats"] {
        assert_shrinks("files", mistake, 2);
    }
}

#[test]
fn a_crash_shrinks_and_shows_what_the_program_said() {
    let report = report(run_student("chains", "small-table"), 1);
    assert!(report.contains("\ncrash on test ") && section(&report, "input").starts_with("1\n"));
    assert!(section(&report, "the end of its standard error").contains("no room for the sum 10"));
    assert!(report.ends_with(": 101\n"), "{report}");
}

#[test]
fn what_cannot_be_run_is_an_error() {
    feed("judge run digits -- ./no-such-program", "").refuses("cannot run './no-such-program'");
    feed("judge run digits", "").refuses("<COMMAND>");
    for limit in ["0", "=-1", "nan", "1e99", "2s"] {
        let gap = if limit.starts_with('=') { "" } else { " " };
        feed(&format!("judge run digits --time-limit{gap}{limit} -- x"), "").refuses("above zero");
    }
}

#[cfg(unix)]
mod scripts {
    use super::*;

    /// Runs `script` for the first sample of `digits`, and is right otherwise.
    pub fn command(sandbox: &Sandbox, flags: &str, script: &str) -> String {
        let solve = "echo \"$counts\" | digitsort solve digits";
        let script = format!("read -r counts; [ -e begun ] || {{ : > begun; {script}\n}}; {solve}");
        sandbox.write("script", script);
        format!("digitsort judge run digits {flags} -- sh script")
    }

    fn first_fails(script: &str) -> String {
        let sandbox = Sandbox::new();
        report(sandbox.shell(&command(&sandbox, "--time-limit 100", script)), 1)
    }

    #[test]
    fn endless_output_is_stopped() {
        for script in ["yes", "yes >&2"] {
            let report = first_fails(script);
            assert!(report.starts_with("01  too much output "), "{report}");
            assert!(report.ends_with("passed\n\ntoo much output on test 01: more than 64 MiB\n"));
        }
    }

    #[test]
    fn a_signal_is_a_crash_and_the_programs_text_stays_text() {
        let report = first_fails(r"printf '\033[2J\377'; printf 'a\007' >&2; kill -KILL $$");
        assert_eq!(section(&report, "the program's output"), "\\x1b[2J\\xff\n");
        assert!(report.ends_with("a\\x07\n--- how it ended\nsignal: 9 (SIGKILL)\n"), "{report}");
    }

    #[test]
    fn a_wrong_answer_does_not_shrink_into_a_crash() {
        let sandbox = Sandbox::new();
        sandbox.write("script", "answer=$(digitsort solve digits); [ ${#answer} -gt 6 ] && echo");
        let report =
            report(sandbox.shell("digitsort judge run digits --time-limit 100 sh script"), 1);
        assert!(report.contains("shrunk to 1 item\n") && report.contains("shrunk to 4 items\n"));
    }
}

#[cfg(target_os = "linux")]
mod children {
    use super::*;

    /// A child, and a grandchild that leaves the process group. Each notes its id.
    const START_TWO: &str = "mkfifo ready; sleep 1000 & echo $! $$ > ids
        timeout 1000 sh -c 'echo $$ >> ids; echo > ready; exec sleep 1000' & read -r _ < ready";

    fn assert_all_ended(sandbox: &Sandbox) {
        let ids = sandbox.read("ids").to_string();
        assert_eq!(ids.split_whitespace().count(), 3);
        for id in ids.split_whitespace() {
            let status = std::fs::read_to_string(format!("/proc/{id}/status"));
            assert!(status.ok().is_none_or(|status| status.contains("zombie")), "{id} lives on");
        }
    }

    #[test]
    fn a_program_over_its_limit_is_ended_with_its_children() {
        let sandbox = Sandbox::new();
        let command = scripts::command(&sandbox, "--time-limit 2.5", &format!("{START_TWO}; wait"));
        let report = report(sandbox.shell(&command), 1);
        assert!(report.starts_with("01  time limit "), "{report}");
        assert!(report.ends_with("\ntime limit on test 01: more than 2.5 s\n"), "{report}");
        assert_all_ended(&sandbox);
    }

    #[test]
    fn what_a_program_leaves_behind_is_ended_and_nothing_else() {
        let sandbox = Sandbox::new();
        let command = scripts::command(&sandbox, "--time-limit 100", START_TWO);
        let script = format!("sleep 100 >&- 2>&- & echo $! > stranger; exec {command}");
        report(sandbox.shell(&script), 0);
        assert_all_ended(&sandbox);
        sandbox.shell("kill $(cat stranger)").ok();
    }

    #[test]
    fn a_signal_to_the_command_ends_the_program_too() {
        let sandbox = Sandbox::new();
        let script = format!("{START_TWO}; kill -TERM $PPID; wait");
        let command = scripts::command(&sandbox, "--time-limit 100", &script);
        assert_eq!(sandbox.shell(&format!("{command}; echo $?")).stdout, "143\n");
        assert_all_ended(&sandbox);
    }
}
