//! Looking a word up in a short list, in any case.

/// Most words are in no list, and their first letter and length show that without a search.
pub(super) struct Vocabulary<T: 'static> {
    /// Each meaning, with its words.
    groups: &'static [(T, &'static [&'static str])],
    /// For each first byte, by its low bits, which are the same in both cases: one bit for each length.
    lengths: [u16; 32],
}

impl<T: Copy> Vocabulary<T> {
    pub const fn new(groups: &'static [(T, &'static [&'static str])]) -> Self {
        let (mut lengths, mut rest) = ([0; 32], groups);
        while let &[(_, mut words), ref later @ ..] = rest {
            while let [word, others @ ..] = words {
                lengths[word.as_bytes()[0] as usize % lengths.len()] |= 1 << word.len();
                words = others;
            }
            rest = later;
        }
        Self { groups, lengths }
    }

    #[inline(always)]
    pub fn get(&self, word: &[u8]) -> Option<T> {
        if self.lengths_like(word).unbounded_shr(word.len().try_into().ok()?) & 1 == 0 {
            return None;
        }
        let is_word = |known: &&str| word.eq_ignore_ascii_case(known.as_bytes());
        self.groups.iter().find(|(_, words)| words.iter().any(is_word)).map(|group| group.0)
    }

    /// The lengths of the words that `text` may start with, shortest first.
    #[inline]
    pub fn lengths(&self, text: &[u8]) -> impl Iterator<Item = usize> + use<T> {
        let mut lengths = self.lengths_like(text);
        std::iter::from_fn(move || {
            let shortest = lengths.trailing_zeros() as usize;
            lengths &= lengths.checked_sub(1)?;
            Some(shortest)
        })
    }

    #[inline]
    fn lengths_like(&self, text: &[u8]) -> u16 {
        text.first().map_or(0, |&first| self.lengths[usize::from(first) % self.lengths.len()])
    }
}
