//! A name that is `Ord` in the natural order.

use std::cmp::Ordering;
use std::fmt::{self, Display};
use std::hash::{Hash, Hasher};
use std::ops::Deref;

use crate::name::Name;
use crate::order::natural;

/// A name that compares in the natural order, for maps, heaps and `#[derive(Ord)]`.
///
/// Two are equal only if their bytes are. With the `serde` feature, it is stored as the bare name.
///
/// ```
/// use std::collections::BTreeSet;
/// use digitsort::Ordered;
///
/// let pages = BTreeSet::from(["p10", "p9"].map(Ordered));
/// assert_eq!(pages.first(), Some(&Ordered("p9")));
///
/// #[derive(PartialEq, Eq, PartialOrd, Ord)]
/// struct Entry { is_file: bool, name: Ordered<String> }
///
/// let file = |name: &str| Entry { is_file: true, name: Ordered(name.into()) };
/// assert!(file("img9.png") < file("IMG10.png"));
/// ```
#[derive(Clone, Copy, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(transparent))]
pub struct Ordered<N>(pub N);

impl<N: Name> Ord for Ordered<N> {
    fn cmp(&self, other: &Self) -> Ordering {
        natural::compare(self.name_bytes(), other.name_bytes())
    }
}

impl<N: Name> PartialOrd for Ordered<N> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

// Not derived: paths find `a/b` and `a//b` equal, and the order does not.
impl<N: Name> PartialEq for Ordered<N> {
    fn eq(&self, other: &Self) -> bool {
        self.name_bytes() == other.name_bytes()
    }
}

impl<N: Name> Eq for Ordered<N> {}

impl<N: Name> Hash for Ordered<N> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.name_bytes().hash(state);
    }
}

impl<N: Name> Name for Ordered<N> {
    fn name_bytes(&self) -> &[u8] {
        self.0.name_bytes()
    }
}

impl<N> From<N> for Ordered<N> {
    fn from(name: N) -> Self {
        Self(name)
    }
}

impl<N> Deref for Ordered<N> {
    type Target = N;

    fn deref(&self) -> &N {
        &self.0
    }
}

impl<N: Display> Display for Ordered<N> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(formatter)
    }
}
