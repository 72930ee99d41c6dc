//! The things that can be compared and sorted.

use std::borrow::Cow;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

/// Text to be ordered: a string, some bytes or a path. It need not be valid UTF-8.
///
/// ```
/// struct Track { title: String }
///
/// impl digitsort::Name for Track {
///     fn name_bytes(&self) -> &[u8] {
///         self.title.as_bytes()
///     }
/// }
///
/// let track = Track { title: "Take 9".into() };
/// assert!(digitsort::compare(&track, "take 10").is_lt());
/// ```
pub trait Name {
    /// The text, in UTF-8 as far as it is valid.
    fn name_bytes(&self) -> &[u8];
}

macro_rules! names {
    ($(impl[$($generics:tt)*] $type:ty => |$name:ident| $bytes:expr;)*) => {$(
        impl<$($generics)*> Name for $type {
            #[inline]
            fn name_bytes(&self) -> &[u8] {
                let $name = self;
                $bytes
            }
        }
    )*};
}

names! {
    impl[] [u8] => |name| name;
    impl[const N: usize] [u8; N] => |name| name;
    impl[] Vec<u8> => |name| name;
    impl[] str => |name| name.as_bytes();
    impl[] String => |name| name.as_bytes();
    impl[] OsStr => |name| name.as_encoded_bytes();
    impl[] OsString => |name| name.as_encoded_bytes();
    impl[] Path => |name| name.as_os_str().as_encoded_bytes();
    impl[] PathBuf => |name| name.as_os_str().as_encoded_bytes();
    impl[T: Name + ?Sized] &T => |name| T::name_bytes(name);
    impl[T: Name + ?Sized] &mut T => |name| T::name_bytes(name);
    impl[T: Name + ?Sized] Box<T> => |name| T::name_bytes(name);
    impl[T: Name + ?Sized] Rc<T> => |name| T::name_bytes(name);
    impl[T: Name + ?Sized] Arc<T> => |name| T::name_bytes(name);
    impl[T: Name + ToOwned + ?Sized] Cow<'_, T> => |name| T::name_bytes(name);
}
