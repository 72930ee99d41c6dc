//! The real binary on real files.

mod cases;
#[cfg(target_os = "linux")]
mod faults;
mod flags;
mod gnu;
mod judge;
mod lines;
#[cfg(unix)]
mod manual;
mod sandbox;
mod solve;
