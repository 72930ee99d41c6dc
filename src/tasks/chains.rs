//! Numbers in chains of rising digit sum.
//!
//! Take the smallest number left. Then keep taking the smallest number left that beats the last one
//! both in value and in digit sum. When none does, start a new chain.
//!
//! ```
//! let chains = digitsort::chains::solve([21, 13, 7, 5, 118, 129, 19, 90, 74, 118]);
//! assert_eq!(chains.values(), [5, 7, 19, 74, 129, 13, 90, 118, 21, 118]);
//! assert!(chains.iter().eq([&[5, 7, 19, 74, 129][..], &[13, 90, 118], &[21, 118]]));
//! ```

/// Numbers in the order of the task, and where its chains end.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Chains {
    values: Vec<u64>,
    ends: Vec<usize>,
}

impl Chains {
    /// All the numbers, chain after chain.
    pub fn values(&self) -> &[u64] {
        &self.values
    }

    /// The chains, in the order in which they are taken.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &[u64]> + DoubleEndedIterator {
        self.ends.iter().enumerate().map(|(chain, &end)| {
            &self.values[chain.checked_sub(1).map_or(0, |previous| self.ends[previous])..end]
        })
    }
}

/// Orders `values`, repeats included: one sort in *O*(*n* log *n*) time, then *O*(*n*) time and memory.
pub fn solve(values: impl IntoIterator<Item = u64>) -> Chains {
    let mut ascending: Vec<_> = values.into_iter().collect();
    ascending.sort_unstable();
    let sums: Vec<_> = ascending.iter().map(|&value| digit_sum(value)).collect();

    // The walk is cheaper to repeat than to store: once to size the chains, and once to fill them.
    let mut ends = Vec::new();
    for chain in chain_of_each(&sums) {
        match ends.get_mut(chain) {
            Some(len) => *len += 1,
            None => ends.push(1),
        }
    }
    let mut start = 0;
    for place in &mut ends {
        start += std::mem::replace(place, start);
    }
    let mut values = vec![0; ascending.len()];
    for (value, chain) in ascending.into_iter().zip(chain_of_each(&sums)) {
        values[ends[chain]] = value;
        ends[chain] += 1;
    }
    Chains { values, ends }
}

/// The sum of the decimal digits, in constant time. It is at most 171.
///
/// ```
/// assert_eq!(digitsort::chains::digit_sum(129), 12);
/// ```
pub fn digit_sum(value: u64) -> u8 {
    static SUMS: [u8; 10_000] = {
        let mut sums = [0; 10_000];
        let mut value = 1;
        while value < sums.len() {
            sums[value] = sums[value / 10] + (value % 10) as u8;
            value += 1;
        }
        sums
    };
    (0..5).map(|group| SUMS[(value / 10_000_u64.pow(group) % 10_000) as usize]).sum()
}

/// Puts each value, taken in ascending order, on the first chain whose last digit sum is smaller.
///
/// Last sums never rise from one chain to the next, so the chains that end in one sum stand side by
/// side, and the chain that is wanted is the first of those with the next lower sum.
fn chain_of_each(sums: &[u8]) -> impl Iterator<Item = usize> {
    // Level `sum + 1` is the range of chains that end in `sum`. Level 0 has those not yet opened.
    let mut levels = [const { 0..0 }; 256];
    levels[0] = 0..usize::MAX;
    let mut occupied = LevelSet([1, 0]);
    sums.iter().map(move |&sum| {
        let (from, to) = (occupied.highest_up_to(sum), sum + 1);
        let source = &mut levels[usize::from(from)];
        let chain = source.start;
        source.start += 1;
        occupied.set(from, source.start < source.end);

        let target = &mut levels[usize::from(to)];
        *target = if target.start < target.end { target.start } else { chain }..chain + 1;
        occupied.set(to, true);
        chain
    })
}

/// A set of levels, which always holds level 0.
struct LevelSet([u128; 2]);

impl LevelSet {
    fn set(&mut self, level: u8, present: bool) {
        let (half, bit) = (&mut self.0[usize::from(level / 128)], level % 128);
        *half = *half & !(1 << bit) | u128::from(present) << bit;
    }

    fn highest_up_to(&self, level: u8) -> u8 {
        match self.0[usize::from(level / 128)] << (127 - level % 128) {
            0 => self.0[0].ilog2() as u8,
            below => level - below.leading_zeros() as u8,
        }
    }
}
