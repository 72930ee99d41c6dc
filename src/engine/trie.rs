//! Finding a key's place among a few thousand others, 15 bytes at a time and with few branches.

use super::keys::{PADDING, PaddedKey, common_prefix};

/// Key bytes in a word. The last byte says how many of them exist.
const WIDTH: usize = 15;

pub(super) struct Trie {
    /// The bytes that every key here has just before `depth`, and that no parent has checked.
    prefix: Vec<u8>,
    depth: usize,
    /// The distinct words at `depth` as a full search tree, in which node `i` has the children `2i`
    /// and `2i + 1`. The root is node 1, and spare nodes hold `u128::MAX`.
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

    /// For each key, how many of the trie's are not above it. The searches go in step, so that each
    /// hides the waits of the others.
    #[inline]
    pub fn places<const N: usize>(&self, keys: &[PaddedKey; N]) -> [usize; N] {
        let mut words = [0; N];
        for (slot, &key) in words.iter_mut().zip(keys) {
            *slot = word(key, self.depth);
        }
        let mut found = self.search(&words);
        for lane in 0..N {
            found[lane] = self.settle(keys[lane], words[lane], found[lane]);
        }
        found
    }

    /// For each word, how many of this node's are not above it.
    #[inline]
    fn search<const N: usize>(&self, words: &[u128; N]) -> [usize; N] {
        let mut nodes = [1; N];
        let Some(levels) = self.tree.len().checked_ilog2() else { return [0; N] };
        for _ in 0..levels {
            for (node, &word) in nodes.iter_mut().zip(words) {
                // The mask changes nothing, but spares a bounds check.
                *node = 2 * *node + usize::from(word < self.tree[*node & (self.tree.len() - 1)]);
            }
        }
        nodes.map(|leaf| 2 * self.tree.len() - 1 - leaf)
    }

    /// Turns the result of a search into a place, and goes down as far as the key leads.
    #[inline]
    fn settle(&self, key: PaddedKey, mut key_word: u128, mut found: usize) -> usize {
        let mut node = self;
        loop {
            let rest = &key.bytes()[node.depth - node.prefix.len()..];
            let same = common_prefix(rest, &node.prefix);
            if same < node.prefix.len() {
                let is_above = rest.get(same) > node.prefix.get(same);
                return if is_above { node.end } else { node.places[0].keys };
            }
            match &node.places[found] {
                Place { child: Some(child), .. } if child.0 == key_word => node = &child.1,
                place => return place.keys,
            }
            key_word = word(key, node.depth);
            [found] = node.search(&[key_word]);
        }
    }
}
