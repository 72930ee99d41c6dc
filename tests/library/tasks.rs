//! The solvers against the tasks' literal rules.

use std::collections::BTreeSet;

use digitsort::{chains, digits};
use num_bigint::BigUint;
use proptest::collection::vec;
use proptest::prelude::*;
use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::SeedableRng;

use crate::seeded;

fn digit_sum(value: u64) -> usize {
    value.to_string().bytes().map(|digit| usize::from(digit - b'0')).sum()
}

fn literal_chains(mut left: Vec<u64>) -> Vec<Vec<u64>> {
    left.sort_unstable();
    let mut chains = Vec::new();
    while !left.is_empty() {
        let mut last = left.remove(0);
        let mut chain = vec![last];
        while let Some(at) =
            left.iter().position(|&value| value > last && digit_sum(value) > digit_sum(last))
        {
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
        prop_assert_eq!(solved.iter().len(), expected.len());
        prop_assert!(solved.iter().rev().eq(expected.iter().rev()));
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

/// The rule again, fast enough for many values: the smallest value left of each digit sum is at hand.
fn chains_by_sum(values: &[u64]) -> Vec<Vec<u64>> {
    let mut left = vec![BTreeSet::new(); 172];
    for (index, &value) in values.iter().enumerate() {
        left[digit_sum(value)].insert((value, index));
    }
    left.retain(|of_sum| !of_sum.is_empty());
    let mut chains = Vec::new();
    loop {
        let (mut chain, mut sums, mut least) = (Vec::new(), 0..left.len(), (0, 0));
        let first = |of_sum: &BTreeSet<_>, least| of_sum.range(least..).next().copied();
        while let Some((next, sum)) =
            sums.filter_map(|sum| Some((first(&left[sum], least)?, sum))).min()
        {
            left[sum].remove(&next);
            chain.push(next.0);
            (sums, least) = (sum + 1..left.len(), next);
        }
        if chain.is_empty() {
            return chains;
        }
        chains.push(chain);
    }
}

#[test]
fn many_values_give_the_same_chains_on_any_number_of_threads() {
    type Spread = fn(u64) -> u64;
    let spreads: [(usize, Spread); 3] = [
        (10_000, |bits| bits >> (bits % 64)),
        (40_000, |bits| if bits % 10_000 == 0 { u64::MAX } else { bits % 5000 }),
        (70_000, |bits| if bits % 100 == 0 { bits % 7 } else { 7 }),
    ];
    for (count, spread) in spreads {
        let mut random = ChaCha8Rng::seed_from_u64(1);
        let values: Vec<_> = (0..count).map(|_| spread(random.next_u64())).collect();
        let expected = chains_by_sum(&values);
        for threads in [1, 3] {
            assert!(chains::try_solve(values.clone(), threads).unwrap().iter().eq(&expected));
        }
    }
}

#[test]
fn the_largest_counts_score_exactly() {
    let len = u128::from(u32::MAX);
    assert_eq!(digits::best_score([0, 0, 0, 0, 0, 0, 0, 0, 0, u32::MAX]), 99 * len * (len + 1) / 2);
    // By pairs: those within the stretch of one digit, and those of a digit and a smaller one.
    let within: u128 = (0..10).map(|digit| 11 * digit * len * (len + 1) / 2).sum();
    let across = (0..10).flat_map(|high| (0..high).map(move |low| (10 * high + low) * len * len));
    assert_eq!(digits::best_score([u32::MAX; 10]), within + across.sum::<u128>());
}
