//! Whether the processor has a set of instructions, remembered in one byte.

use std::sync::atomic::AtomicU8;
use std::sync::atomic::Ordering::Relaxed;

const UNKNOWN: u8 = 0;
const ABSENT: u8 = 1;
const PRESENT: u8 = 2;

/// It takes no lock, which a child process could inherit held. Threads that race store one answer.
pub(crate) struct Features {
    answer: AtomicU8,
    detect: fn() -> bool,
}

impl Features {
    pub const fn new(detect: fn() -> bool) -> Self {
        Self { answer: AtomicU8::new(UNKNOWN), detect }
    }

    #[inline(always)]
    pub fn are_present(&self) -> bool {
        match self.answer.load(Relaxed) {
            UNKNOWN => self.ask(),
            answer => answer == PRESENT,
        }
    }

    #[cold]
    fn ask(&self) -> bool {
        let present = (self.detect)();
        self.answer.store(if present { PRESENT } else { ABSENT }, Relaxed);
        present
    }
}
