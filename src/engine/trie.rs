//! Finding a key's place among a few thousand others, 15 bytes at a time and with few branches.

use super::keys::{KeyTable, Keys, PADDING, PaddedKey};
use crate::order::prefix::common_prefix;

/// Keys that are placed at once: few enough to stay in the first cache.
pub(super) const BATCH: usize = 64;
const ROOT: usize = 1;

/// Key bytes in a word. The last byte says how many of them exist.
const WIDTH: usize = 15;

pub(super) struct Trie {
    /// The bytes that every key here has just before `depth`, and that no parent has checked.
    prefix: Vec<u8>,
    depth: usize,
    /// The distinct words at `depth` as a full search tree, in which node `i` has the children `2i`
    /// and `2i + 1`. Spare nodes hold `u128::MAX`.
    tree: Vec<u128>,
    /// For each count of words, where the keys that have one of them end.
    places: Vec<Place>,
    end: usize,
}

struct Place {
    keys: usize,
    /// The last of the words, and what tells its keys apart, if there are several.
    child: Option<Box<(u128, Trie)>>,
}

#[inline]
fn word(key: PaddedKey, depth: usize) -> u128 {
    static MASKS: [u128; WIDTH + 1] = {
        let mut masks = [0; WIDTH + 1];
        let mut len = 1;
        while len <= WIDTH {
            masks[len] = !(u128::MAX >> (8 * len));
            len += 1;
        }
        masks
    };
    let depth = depth.min(key.len);
    let len = (key.len - depth).min(WIDTH);
    u128::from_be_bytes(key.chunk(depth)) & MASKS[len] | len as u128
}

/// Larger words go to the left, so that a step down adds the borrow of a subtraction as it is.
fn search_tree(ascending: &[u128]) -> Vec<u128> {
    let len = (ascending.len() + 1).next_power_of_two();
    let mut tree = vec![u128::MAX; len];
    for (rank, &word) in ascending.iter().enumerate() {
        let from_left = len - 1 - rank;
        tree[(len + from_left) >> (from_left.trailing_zeros() + 1)] = word;
    }
    tree
}

impl Trie {
    /// Takes distinct keys in order, and cuts each after the word that tells it from the others.
    pub fn new(keys: &mut [Vec<u8>]) -> Self {
        Self::below(keys, 0, 0)
    }

    /// The node of keys that share `checked` bytes, and have `before` keys before them.
    fn below(keys: &mut [Vec<u8>], checked: usize, before: usize) -> Self {
        let prefix = match (keys.first(), keys.last()) {
            (Some(first), Some(last)) => first[checked..common_prefix(first, last)].to_vec(),
            _ => Vec::new(),
        };
        let depth = checked + prefix.len();
        let word_of = |key: &[u8]| {
            let bytes = &key[depth..key.len().min(depth + WIDTH)];
            word(PaddedKey::new(&[bytes, &[0; PADDING]].concat(), bytes.len()), 0)
        };

        let mut words = Vec::new();
        let mut places = vec![Place { keys: before, child: None }];
        let mut end = before;
        for same in keys.chunk_by_mut(|a, b| word_of(a) == word_of(b)) {
            let word = word_of(&same[0]);
            words.push(word);
            let child =
                (same.len() > 1).then(|| (word, Self::below(same, depth + WIDTH, end)).into());
            if let [only] = same {
                only.truncate(depth + WIDTH);
            }
            end += same.len();
            places.push(Place { keys: end, child });
        }
        Self { prefix, depth, tree: search_tree(&words), places, end }
    }

    /// Tells `found` of each of up to [`BATCH`] keys: its index, and how many of the trie's are
    /// not above it. The searches go in step, so that each hides the waits of the others.
    #[inline]
    pub fn place(&self, keys: &Keys, mut found: impl FnMut(usize, PaddedKey, usize)) {
        let mut searches = [(0, ROOT); BATCH];
        let searches = &mut searches[..keys.count()];
        for (index, (key_word, _)) in searches.iter_mut().enumerate() {
            *key_word = word(keys.key(index), self.depth);
        }
        for _ in 0..self.levels() / 3 {
            self.descend::<3>(searches);
        }
        match self.levels() % 3 {
            2 => self.descend::<2>(searches),
            1 => self.descend::<1>(searches),
            _ => {}
        }
        for (index, &(key_word, leaf)) in searches.iter().enumerate() {
            let key = keys.key(index);
            found(index, key, self.settle(key, key_word, leaf));
        }
    }

    #[inline(never)]
    fn descend<const LEVELS: usize>(&self, searches: &mut [(u128, usize)]) {
        for (key_word, node) in searches {
            *node = (0..LEVELS).fold(*node, |at, _| self.step(at, *key_word));
        }
    }

    #[inline]
    fn levels(&self) -> u32 {
        self.tree.len().trailing_zeros()
    }

    #[inline]
    fn step(&self, node: usize, key_word: u128) -> usize {
        2 * node + usize::from(key_word < self.tree[node])
    }

    /// Turns the leaf at which a search ended into a place, and goes down as far as the key leads.
    #[inline(always)]
    fn settle(&self, key: PaddedKey, mut key_word: u128, mut leaf: usize) -> usize {
        let mut node = self;
        loop {
            let rest = &key.bytes()[node.depth - node.prefix.len()..];
            let same = common_prefix(rest, &node.prefix);
            if same < node.prefix.len() {
                let is_above = rest.get(same) > node.prefix.get(same);
                return if is_above { node.end } else { node.places[0].keys };
            }
            match &node.places[2 * node.tree.len() - 1 - leaf] {
                Place { child: Some(child), .. } if child.0 == key_word => node = &child.1,
                place => return place.keys,
            }
            key_word = word(key, node.depth);
            leaf = (0..node.levels()).fold(ROOT, |at, _| node.step(at, key_word));
        }
    }
}
