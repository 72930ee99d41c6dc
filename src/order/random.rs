//! A shuffle that keeps equal texts together: the order of their seeded hashes.

use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::bytes;

#[inline(never)]
pub(super) fn encode(seed: &u64, text: &[u8], key: &mut Vec<u8>) {
    key.extend_from_slice(&xxh3_64_with_seed(text, *seed).to_be_bytes());
    // Texts whose hashes collide are still different.
    bytes::encode(text, key);
}
