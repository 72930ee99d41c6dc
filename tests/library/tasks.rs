//! The solvers against the tasks' literal rules.

use digitsort::{chains, digits};
use num_bigint::BigUint;
use proptest::collection::vec;
use proptest::prelude::*;

use crate::seeded;

fn literal_chains(mut left: Vec<u64>) -> Vec<Vec<u64>> {
    let sum =
        |value: u64| value.to_string().bytes().map(|digit| u32::from(digit - b'0')).sum::<u32>();
    left.sort_unstable();
    let mut chains = Vec::new();
    while !left.is_empty() {
        let mut last = left.remove(0);
        let mut chain = vec![last];
        while let Some(at) = left.iter().position(|&value| value > last && sum(value) > sum(last)) {
            last = left.remove(at);
            chain.push(last);
        }
        chains.push(chain);
    }
    chains
}

fn literal_score(digits: &[u8]) -> u128 {
    (0..digits.len())
        .flat_map(|i| (i..digits.len()).map(move |j| u128::from(10 * digits[i] + digits[j])))
        .sum()
}

fn permutations(items: &[u8]) -> Vec<Vec<u8>> {
    let Some((&first, rest)) = items.split_first() else { return vec![Vec::new()] };
    let insertions = |tail: Vec<u8>| {
        (0..=tail.len()).map(move |at| [&tail[..at], &[first], &tail[at..]].concat())
    };
    permutations(rest).into_iter().flat_map(insertions).collect()
}

fn values() -> impl Strategy<Value = u64> {
    let many_nines = "[0-9]9{0,18}".prop_map(|digits| digits.parse().unwrap());
    prop_oneof![0..30_u64, 0..1000_u64, any::<u64>(), many_nines, Just(u64::MAX)]
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn chains_follow_the_literal_rule(values in vec(values(), 0..120)) {
        let (solved, expected) = (chains::solve(values.clone()), literal_chains(values));
        prop_assert_eq!(solved.values(), expected.concat());
        prop_assert_eq!(solved.iter().collect::<Vec<_>>(), expected);
    }

    #[test]
    fn no_permutation_of_the_digits_scores_as_much(items in vec(0..10_u8, 0..7)) {
        let counts = std::array::from_fn(|digit| {
            items.iter().filter(|&&item| usize::from(item) == digit).count() as u32
        });
        let best: Vec<_> = digits::solve(counts).collect();
        let all = permutations(&items);
        prop_assert!(all.contains(&best));
        prop_assert_eq!(digits::best_score(counts), literal_score(&best));
        let mut others = all.iter().filter(|&other| *other != best);
        prop_assert!(others.all(|other| literal_score(other) < literal_score(&best)));
    }

    #[test]
    fn file_names_sort_as_their_big_numbers_do(
        stem in "[a-zA-Z_]{0,3}",
        numbers in vec("0{0,2}[0-9]{1,95}", 0..40),
    ) {
        let mut names = Vec::from_iter(numbers.iter().map(|number| format!("{stem}{number}.in")));
        digitsort::sort(&mut names);
        let value = |name: &String| name[stem.len()..name.len() - 3].parse::<BigUint>().unwrap();
        let mut expected: Vec<BigUint> =
            numbers.iter().map(|number| number.parse().unwrap()).collect();
        expected.sort();
        prop_assert_eq!(names.iter().map(value).collect::<Vec<_>>(), expected);
    }
}

#[test]
fn the_largest_counts_score_exactly() {
    let len = u128::from(u32::MAX);
    assert_eq!(digits::best_score([0, 0, 0, 0, 0, 0, 0, 0, 0, u32::MAX]), 99 * len * (len + 1) / 2);
    assert!(digits::best_score([u32::MAX; 10]) > u128::from(u64::MAX));
}
