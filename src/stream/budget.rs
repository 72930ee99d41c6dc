//! How much memory a sort may use.

use std::sync::LazyLock;

use crate::system::limits;

/// The size that the user gave, if any.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Budget(pub Option<usize>);

impl Budget {
    const LEAST_GIVEN: usize = 1 << 10;
    const ALWAYS_THERE: usize = 4 << 20;

    /// As much of `wanted` as the budget allows. Small sorts never have to ask the system.
    pub fn grant(&self, wanted: usize) -> usize {
        // Half, because others need memory too, and tied lines need room that is not counted.
        static DEFAULT: LazyLock<usize> = LazyLock::new(|| limits::available_memory() / 2);
        // Less than half, as a growing buffer asks for a quarter more than it touches.
        static CEILING: LazyLock<usize> = LazyLock::new(|| limits::free_address_space() / 8 * 3);
        let asked = self.0.map_or(wanted, |given| wanted.min(given.max(Self::LEAST_GIVEN)));
        if asked <= Self::ALWAYS_THERE {
            return asked;
        }
        let ceiling = if self.0.is_some() { *CEILING } else { DEFAULT.min(*CEILING) };
        asked.min(ceiling.max(Self::ALWAYS_THERE))
    }
}
