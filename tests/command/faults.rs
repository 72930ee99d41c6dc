//! Failures, limits and signals: the old output stays whole, and no temporary file is left.

use std::fs::{self, Permissions};
use std::io::Write;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::os::unix::process::ExitStatusExt;

use crate::sandbox::{BINARY, Sandbox, numbered, scattered};

const COUNT: usize = 200_000;

fn sandbox() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("in", numbered(scattered(COUNT))).write("out", "old\n");
    fs::create_dir(sandbox.path("tmp")).unwrap();
    sandbox
}

#[track_caller]
fn assert_untouched(sandbox: &Sandbox) {
    assert_eq!(sandbox.read("out"), "old\n");
    assert_eq!(sandbox.names("."), ["in", "out", "tmp"]);
    assert!(sandbox.names("tmp").is_empty());
}

#[test]
fn a_full_disk_is_named() {
    let sandbox = sandbox();
    sandbox
        .shell("digitsort in > /dev/full")
        .refuses("cannot write standard output: No space left on device");
    sandbox
        .shell("ulimit -f 100; digitsort in -o out")
        .refuses("cannot write 'out': File too large");
    sandbox
        .shell("ulimit -f 100; digitsort in -o out -S 64K -T tmp")
        .refuses("in 'tmp': File too large; -T chooses another folder");
    sandbox.run("in -o out -S 64K -T missing").refuses("'missing'");
    assert_untouched(&sandbox);
}

#[test]
fn repeats_that_are_dropped_take_no_room_on_the_disk() {
    let sandbox = Sandbox::new();
    sandbox.write("in", numbered(scattered(1000)).repeat(400));
    // The limit is on each file, and each thread writes its own.
    let limited = "ulimit -f 2000; digitsort in -S 1M -T . --parallel 1";
    let sort = |flags| sandbox.shell(&format!("{limited} {flags}"));
    assert_eq!(sort("-u").ok(), numbered(0..1000));
    sort("").refuses("File too large");
}

#[test]
fn an_unreadable_input_is_named() {
    let sandbox = sandbox();
    sandbox.run("in missing -o out").refuses("cannot read 'missing': No such file or directory");
    sandbox.run("in tmp -o out -S 64K -T tmp").refuses("cannot read 'tmp': Is a directory");
    sandbox
        .shell("digitsort -o out <&-")
        .refuses("cannot read standard input: Bad file descriptor");
    sandbox.shell("digitsort in >&-").refuses("cannot write standard output: Bad file descriptor");
    sandbox.run("in -o tmp").refuses("cannot write 'tmp'");
    sandbox.run("'a\x1B[2J'").refuses(r"'a\x1b[2J'");
    assert_untouched(&sandbox);
}

#[test]
fn a_closed_pipe_ends_the_run_quietly() {
    let sandbox = sandbox();
    for arguments in ["in", "in -S 64K -T tmp", "judge generate chains"] {
        let mut child = sandbox.spawn(BINARY, arguments);
        drop(child.stdout.take());
        let output = child.wait_with_output().unwrap();
        assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
    }
    assert_untouched(&sandbox);
}

#[test]
fn a_signal_during_a_spill_or_during_output_leaves_nothing() {
    // More than a pipe holds, so the program is well under way when this has been written.
    let input = numbered(0..3 * COUNT);
    for (name, signal) in [("INT", 2), ("KILL", 9), ("TERM", 15)] {
        for (arguments, folder) in [("-S 64K -T tmp -o out", "tmp"), ("-m -o out", "")] {
            let sandbox = sandbox();
            // A test that runs in the background would pass on an ignored SIGINT.
            let mut child =
                sandbox.spawn("env", &format!("--default-signal=INT '{BINARY}' {arguments}"));
            let mut stdin = child.stdin.take().unwrap();
            stdin.write_all(input.as_bytes()).unwrap();

            let folder = sandbox.path(folder).canonicalize().unwrap();
            let mut open_files = fs::read_dir(format!("/proc/{}/fd", child.id()))
                .unwrap()
                .map(|entry| entry.unwrap().path());
            assert!(open_files.any(|file| {
                fs::read_link(&file).is_ok_and(|target| target.parent() == Some(&folder))
                    && file.metadata().unwrap().len() > 0
            }));

            sandbox.shell(&format!("kill -{name} {}", child.id())).ok();
            assert_eq!(child.wait().unwrap().signal(), Some(signal));
            assert_untouched(&sandbox);
        }
    }
}

#[test]
fn output_may_be_an_input_a_link_or_a_pipe() {
    let sandbox = Sandbox::new();
    sandbox.write("list", "b10\nb9\n");
    fs::set_permissions(sandbox.path("list"), Permissions::from_mode(0o604)).unwrap();
    symlink("list", sandbox.path("link")).unwrap();
    symlink("new", sandbox.path("dangling")).unwrap();

    sandbox.run("list -o link").ok();
    assert_eq!(sandbox.read("list"), "b9\nb10\n");
    assert_eq!(sandbox.path("list").metadata().unwrap().permissions().mode() & 0o777, 0o604);
    sandbox.run("-m list list -u -o dangling").ok();
    assert_eq!(sandbox.read("new"), "b9\nb10\n");
    assert!(sandbox.path("link").is_symlink() && sandbox.path("dangling").is_symlink());

    assert_eq!(sandbox.shell("mkfifo pipe; digitsort list -o pipe & cat pipe").ok(), "b9\nb10\n");
    assert_eq!(
        sandbox.shell("echo top > log; digitsort list -o /dev/stdout >> log; cat log").ok(),
        "top\nb9\nb10\n"
    );
}

#[test]
fn few_descriptors_and_little_address_space_are_enough() {
    let sandbox = sandbox();
    let sorted = numbered(0..COUNT);
    assert!(sandbox.shell("ulimit -n 10; digitsort in -S 8K").ok() == sorted);
    assert!(
        sandbox.shell("ulimit -v 80000; digitsort -u in in in in in in in in in in in in").ok()
            == sorted
    );
    for part in 0..100 {
        sandbox.write(format!("part{part}"), numbered((part..1000).step_by(100)));
    }
    assert_eq!(sandbox.shell("ulimit -n 10; digitsort -m part*").ok(), numbered(0..1000));
}

#[test]
fn an_endless_line_is_refused() {
    Sandbox::new()
        .run("/dev/zero")
        .refuses("the line at byte 0 is longer than the limit of 256 MiB");
}

#[test]
fn every_signal_that_can_be_caught_removes_a_named_draft() {
    let sandbox = Sandbox::new();
    for test in 1..=300 {
        sandbox.write(format!("tests/{test}.in"), "1\n").write(format!("tests/{test}.ans"), "1\n");
    }
    let export = format!(
        "-c 'ulimit -c 0; exec env --default-signal \"{BINARY}\" cases export tests --layout plain --to to'"
    );
    for signal in [libc::SIGQUIT, libc::SIGXCPU, libc::SIGALRM, libc::SIGUSR1, libc::SIGHUP] {
        // An export that is over before the signal comes shows nothing, and is tried again.
        let was_interrupted = || {
            let mut child = sandbox.spawn("sh", &export);
            while sandbox.names(".").len() == 1 {
                assert!(child.try_wait().unwrap().is_none() || sandbox.path("to").exists());
            }
            #[allow(unsafe_code)]
            // SAFETY: the call touches no memory.
            unsafe {
                libc::kill(child.id() as i32, signal)
            };
            let status = child.wait().unwrap();
            fs::remove_dir_all(sandbox.path("to")).is_err() && status.signal() == Some(signal)
        };
        assert!(std::iter::repeat_with(was_interrupted).take(20).any(|was| was), "{signal}");
        assert_eq!(sandbox.names("."), ["tests"], "{signal}");
    }
}

#[test]
fn seven_descriptors_are_enough_to_merge_into_a_file() {
    let sandbox = Sandbox::new();
    for part in 0..10 {
        sandbox.write(format!("part{part}"), numbered((part..100).step_by(10)));
    }
    sandbox.write("out", "old\n").shell("ulimit -n 7; digitsort -m -o out part*").ok();
    assert_eq!(sandbox.read("out"), numbered(0..100));
}

#[test]
#[ignore = "needs setfacl, and root to be another user"]
fn a_replaced_file_keeps_its_access_control_list() {
    let sandbox = Sandbox::new();
    let script = format!(
        "set -e; chmod 777 .; cp '{BINARY}' ds
        for file in listed plain shared; do printf 'b\\na\\n' > $file; chmod 600 $file; done
        setfacl -m u:7:rw listed shared; setfacl -d -m u:8:rw .
        before=$(getfacl -n listed plain shared)
        ./ds listed -o listed; ./ds plain -o plain
        setpriv --reuid 7 --regid 7 --clear-groups ./ds shared -o shared
        test \"$before\" = \"$(getfacl -n listed plain shared)\"; cat listed plain shared"
    );
    assert_eq!(sandbox.shell(&script).ok(), "a\nb\n".repeat(3));
}

#[test]
#[ignore = "needs root, to be another user"]
fn a_file_whose_folder_refuses_a_rename_is_written_in_place() {
    for mode in ["1777", "755"] {
        let sandbox = Sandbox::new();
        let script = format!(
            "chmod {mode} .; cp '{BINARY}' ds; chmod 666 list
            setpriv --reuid 7 --regid 7 --clear-groups ./ds -u list -o list && stat -c %u list"
        );
        assert_eq!(sandbox.write("list", "b\na\nb\n").shell(&script).ok(), "0\n");
        assert_eq!(sandbox.read("list"), "a\nb\n");
        assert_eq!(sandbox.names("."), ["ds", "list"]);
    }
}

#[test]
#[ignore = "needs root, to mount"]
fn a_mounted_file_is_written_in_place_and_nothing_is_lost_if_that_fails() {
    let sandbox = sandbox();
    let mounted = |command: &str| {
        sandbox.shell(&format!(
            "unshare -m sh -ec 'mount -t tmpfs -o size=64k none tmp; seq 9 10 > tmp/file
            mount --bind tmp/file out; {command}; cat tmp/file'"
        ))
    };
    assert_eq!(mounted("digitsort -r out -o out").ok(), "10\n9\n");
    assert_untouched(&sandbox);

    let outcome = mounted("digitsort out in -o out");
    let kept = &sandbox.names(".")[0];
    outcome.says(2, "No space left on device; its new content is in").refuses(kept);
    assert!(sandbox.read(kept) == "9\n10\n".to_owned() + &numbered(0..COUNT));
}

#[test]
fn one_fifo_may_be_both_input_and_output() {
    for command in ["digitsort", "digitsort -m", "digitsort --gnu"] {
        let script =
            format!("mkfifo p; timeout 60 {command} p -o p & echo a > p; timeout 60 cat p");
        assert_eq!(Sandbox::new().shell(&script).ok(), "a\n");
    }
}

#[test]
fn running_out_of_memory_is_said_once() {
    let sandbox = sandbox();
    let run =
        |limit| sandbox.shell(&format!("ulimit -v {limit}; digitsort --parallel 64 in -o out"));
    let mut statuses = Vec::new();
    for outcome in (8000..80_000).step_by(3000).map(run) {
        let (result, message) = (sandbox.read("out"), outcome.stderr.as_str());
        match outcome.status {
            0 => assert!(result == numbered(0..COUNT) && message.is_empty(), "{message}"),
            2 => assert_eq!((message, &result[..]), ("digitsort: out of memory\n", &b"old\n"[..])),
            // There is no room even to load the program.
            _ => assert!(!statuses.contains(&2) && result == "old\n", "{outcome:?}"),
        }
        statuses.push(outcome.status);
        sandbox.write("out", "old\n");
    }
    assert!(statuses.contains(&0) && statuses.contains(&2), "{statuses:?}");
}

#[test]
fn a_compressor_works_though_the_parent_ignores_its_children() {
    let script = "env --ignore-signal=CHLD digitsort in -S 1M --compress-program gzip";
    assert!(sandbox().shell(script).ok() == numbered(0..COUNT));
}
