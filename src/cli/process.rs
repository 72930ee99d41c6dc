//! Settings of the whole process: signals, and what happens when memory runs out.

#![allow(unsafe_code)]

use std::alloc::{GlobalAlloc, Layout, System};
use std::io::Write;

/// The system's allocator, except that running out of memory is an error and not a crash.
pub struct Allocator;

fn checked(memory: *mut u8) -> *mut u8 {
    if memory.is_null() {
        let _ = std::io::stderr().write_all(b"digitsort: out of memory\n");
        std::process::exit(super::ERROR.into());
    }
    memory
}

// SAFETY: every call goes to the system's allocator unchanged, and `checked` never unwinds.
unsafe impl GlobalAlloc for Allocator {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller's promises are the ones that `System` needs.
        checked(unsafe { System.alloc(layout) })
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: as in `alloc`.
        checked(unsafe { System.alloc_zeroed(layout) })
    }

    unsafe fn realloc(&self, memory: *mut u8, layout: Layout, new_size: usize) -> *mut u8 {
        // SAFETY: as in `alloc`.
        checked(unsafe { System.realloc(memory, layout, new_size) })
    }

    unsafe fn dealloc(&self, memory: *mut u8, layout: Layout) {
        // SAFETY: as in `alloc`.
        unsafe { System.dealloc(memory, layout) }
    }
}

/// Rust's runtime puts `/dev/null` in the place of a closed standard stream, so `-o FILE <&-` would
/// empty FILE. Run before it, this opens one the wrong way round, and using it is then an error.
#[cfg(target_os = "linux")]
pub extern "C" fn keep_closed_streams_unusable() {
    for (descriptor, mode) in [(0, libc::O_WRONLY), (1, libc::O_RDONLY)] {
        // SAFETY: asking for flags changes nothing, and `open` takes the lowest free descriptor.
        unsafe {
            if libc::fcntl(descriptor, libc::F_GETFD) == -1 {
                libc::open(c"/dev/null".as_ptr(), mode);
            }
        }
    }
}

/// Must be called before any thread starts.
pub(super) fn prepare() {
    // Then a file that reaches the limit of `ulimit -f` gives an error, as a full disk does.
    #[cfg(unix)]
    // SAFETY: ignoring a signal runs no code of ours.
    unsafe {
        libc::signal(libc::SIGXFSZ, libc::SIG_IGN)
    };

    // Each arena would reserve 64 MiB of the address space that `ulimit -v` leaves.
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    if rustix::process::getrlimit(rustix::process::Resource::As).current.is_some() {
        // SAFETY: no other thread is using the allocator yet.
        unsafe { libc::mallopt(libc::M_ARENA_MAX, 1) };
    }
}

/// From now on a signal first removes the temporary files that have names. It is then raised again,
/// so that the shell sees it.
#[cfg(unix)]
pub(super) fn clean_up_on_signals() {
    use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};

    // A signal that is ignored, as under `nohup`, stays so.
    let is_heeded = |&signal: &i32| {
        // SAFETY: all zeros are a valid `sigaction`, and with no new action the call only reads.
        unsafe {
            let mut action = std::mem::zeroed();
            libc::sigaction(signal, std::ptr::null(), &mut action) == 0
                && action.sa_sigaction != libc::SIG_IGN
        }
    };
    let (ready, is_ready) = std::sync::mpsc::channel::<()>();
    // The thread catches the signals itself, so if it cannot start, they still end the process.
    let _ = std::thread::Builder::new().spawn(move || {
        let signals = signal_hook::iterator::Signals::new(
            [SIGHUP, SIGINT, SIGTERM].into_iter().filter(is_heeded),
        );
        drop(ready);
        if let Some(signal) = signals.ok().and_then(|mut signals| signals.forever().next()) {
            crate::system::leftovers::remove_all(|| {
                drop(signal_hook::low_level::emulate_default_handler(signal))
            });
        }
    });
    let _ = is_ready.recv();
}

#[cfg(not(unix))]
pub(super) fn clean_up_on_signals() {}
