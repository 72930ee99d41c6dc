//! A process and all that it starts, which end together.

use std::io;
use std::process::{Child, Command};
use std::sync::Mutex;

use crate::engine::parallel::lock;

/// The family that is running. There is one at a time.
static RUNNING: Mutex<Option<platform::Members>> = Mutex::new(None);

/// Ends its processes when it is dropped.
pub(super) struct Family {
    pub head: Child,
}

impl Family {
    pub fn start(command: &mut Command) -> io::Result<Self> {
        let mut running = lock(&RUNNING);
        let (head, members) = platform::start(command)?;
        *running = Some(members);
        Ok(Self { head })
    }
}

impl Drop for Family {
    fn drop(&mut self) {
        let mut running = lock(&RUNNING);
        running.take().into_iter().for_each(platform::Members::end);
        let _ = self.head.kill().and_then(|()| self.head.wait());
    }
}

/// For a process that is about to end, since the terminal's signals do not reach a family. The lock
/// is kept, so that no other starts and this one's end is not taken for a crash.
pub(crate) fn end_for_good() {
    let mut running = lock(&RUNNING);
    running.take().into_iter().for_each(platform::Members::end);
    std::mem::forget(running);
}

#[cfg(unix)]
mod platform {
    use std::os::unix::process::CommandExt;

    use rustix::process::{
        Pid, Signal, WaitId, WaitIdOptions, kill_process, kill_process_group, waitid,
    };

    use super::{Child, Command, io};

    pub struct Members {
        /// Its id is also that of the process group.
        head: Pid,
        /// Children that this process had before, such as a shell's process substitution.
        strangers: Vec<Pid>,
    }

    pub fn start(command: &mut Command) -> io::Result<(Child, Members)> {
        // A process that leaves the group then becomes our child when its parent ends.
        #[cfg(target_os = "linux")]
        let _ = rustix::process::set_child_subreaper(Some(rustix::process::getpid()));
        let strangers = children();
        let head = command.process_group(0).spawn()?;
        let members = Members { head: Pid::from_child(&head), strangers };
        Ok((head, members))
    }

    impl Members {
        /// The head is left for its `Child` to collect.
        pub fn end(self) {
            let _ = kill_process_group(self.head, Signal::KILL);
            let _ = waitid(WaitId::Pid(self.head), WaitIdOptions::EXITED | WaitIdOptions::NOWAIT);
            let is_ended = |&child: &Pid| {
                child != self.head
                    && !self.strangers.contains(&child)
                    && kill_process(child, Signal::KILL).is_ok()
                    && waitid(WaitId::Pid(child), WaitIdOptions::EXITED).is_ok()
            };
            // Each that ends hands its own children to us.
            while children().into_iter().filter(is_ended).count() > 0 {}
        }
    }

    /// Those of the main thread, which also adopts the orphans. Only Linux lists them.
    fn children() -> Vec<Pid> {
        let list =
            std::fs::read_to_string(format!("/proc/self/task/{}/children", std::process::id()));
        let pid = |word: &str| Pid::from_raw(word.parse().ok()?);
        list.unwrap_or_default().split_whitespace().filter_map(pid).collect()
    }
}

#[cfg(windows)]
mod platform {
    use super::{Child, Command, io};

    /// The head's id, which no other process can get while we hold its handle.
    pub struct Members(u32);

    pub fn start(command: &mut Command) -> io::Result<(Child, Members)> {
        let head = command.spawn()?;
        let members = Members(head.id());
        Ok((head, members))
    }

    impl Members {
        pub fn end(self) {
            let _ =
                Command::new("taskkill").args(["/F", "/T", "/PID", &self.0.to_string()]).output();
        }
    }
}
