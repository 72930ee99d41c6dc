//! The locale of the C library, which `comm` and `join` obey too.

use std::array;

use crate::order::Conventions;

/// What a locale says of single bytes, numbers and months.
pub(crate) struct Locale {
    pub conventions: Conventions,
    pub capitals: [u8; 256],
    pub alphanumeric: [bool; 256],
    pub printable: [bool; 256],
    /// Whether text has an order other than that of its bytes.
    pub collates: bool,
    /// Whether that order comes from a locale other than C, as that of C.UTF-8 does.
    pub names_collation: bool,
}

impl Default for Locale {
    /// The C locale.
    fn default() -> Self {
        Self {
            conventions: Conventions::C,
            capitals: table(|byte| byte.to_ascii_uppercase()),
            alphanumeric: table(|byte| byte.is_ascii_alphanumeric()),
            printable: table(|byte| matches!(byte, b' '..=b'~')),
            collates: false,
            names_collation: false,
        }
    }
}

fn table<T>(entry: impl Fn(u8) -> T) -> [T; 256] {
    array::from_fn(|byte| entry(byte as u8))
}

pub(crate) use library::{adopt, collate, columns, transform};

#[cfg(unix)]
#[allow(unsafe_code)]
mod library {
    use std::cmp::Ordering;
    use std::ffi::{CStr, c_char, c_int};
    use std::ptr;

    use super::{Conventions, Locale, array, table};

    unsafe extern "C" {
        fn mbrtowc(
            wide: *mut libc::wchar_t,
            text: *const c_char,
            len: usize,
            state: *mut State,
        ) -> usize;
        safe fn wcwidth(wide: libc::wchar_t) -> c_int;
    }

    /// Room for any system's `mbstate_t`, whose first state is all zeros.
    type State = [u64; 16];

    /// Makes the environment's locale that of the process. One that is not installed is C.
    ///
    /// Must be called before any thread starts.
    pub fn adopt() -> Locale {
        // SAFETY: no other thread is reading the locale.
        unsafe { libc::setlocale(libc::LC_ALL, c"".as_ptr()) };
        let class = |test: unsafe extern "C" fn(c_int) -> c_int| {
            // SAFETY: these functions take any byte.
            table(|byte| unsafe { test(byte.into()) } != 0)
        };
        // SAFETY: as above.
        let capitals = table(|byte| unsafe { libc::toupper(byte.into()) } as u8);
        let mut blanks = class(libc::isblank);
        let month = |month| {
            let name = item(libc::ABMON_1 + month as libc::nl_item).into_iter().map(usize::from);
            name.filter(|&byte| !blanks[byte]).map(|byte| capitals[byte]).collect()
        };
        let months = Some(array::from_fn(month));
        blanks[usize::from(b'\n')] = true;
        // A mark of several bytes counts as none.
        let mark = |name| <[u8; 1]>::try_from(item(name)).ok().map(|[byte]| byte);
        // SAFETY: with no name the call only reports one, as a string that lasts until the next call.
        let collation = unsafe { CStr::from_ptr(libc::setlocale(libc::LC_COLLATE, ptr::null())) };
        let sample = c"a-B\xC3\xA9";
        let mut key = Vec::new();
        transform(sample, &mut key);
        Locale {
            conventions: Conventions {
                decimal_point: mark(libc::RADIXCHAR).unwrap_or(b'.'),
                thousands: mark(libc::THOUSEP),
                blanks,
                months,
            },
            capitals,
            alphanumeric: class(libc::isalnum),
            printable: class(libc::isprint),
            collates: key != sample.to_bytes(),
            names_collation: ![c"C", c"POSIX"].contains(&collation),
        }
    }

    fn item(name: libc::nl_item) -> Vec<u8> {
        // SAFETY: the result is a string, and is copied before the locale can change.
        unsafe { CStr::from_ptr(libc::nl_langinfo(name)) }.to_bytes().to_vec()
    }

    pub fn collate(a: &CStr, b: &CStr) -> Ordering {
        // SAFETY: both are strings.
        unsafe { libc::strcoll(a.as_ptr(), b.as_ptr()) }.cmp(&0)
    }

    /// Appends the result of `strxfrm`, which holds no NUL.
    pub fn transform(text: &CStr, key: &mut Vec<u8>) {
        let start = key.len();
        // A wrong guess doubles the work, and glibc needs about eight bytes for a letter.
        let mut room = 10 * text.count_bytes() + 16;
        loop {
            key.resize(start + room, 0);
            // SAFETY: the call writes at most `room` bytes, and they are there.
            let len =
                unsafe { libc::strxfrm(key[start..].as_mut_ptr().cast(), text.as_ptr(), room) };
            if len < room {
                return key.truncate(start + len);
            }
            room = len + 1;
        }
    }

    /// The width of `text` on a terminal. A control takes no column, and an invalid byte one.
    pub fn columns(mut text: &[u8]) -> usize {
        const INVALID: usize = usize::MAX;
        const CUT_SHORT: usize = usize::MAX - 1;
        let mut total = 0;
        while !text.is_empty() {
            let (mut wide, mut state) = (0, State::default());
            // SAFETY: the call reads within `text`, and writes only to these two.
            let len = unsafe { mbrtowc(&mut wide, text.as_ptr().cast(), text.len(), &mut state) };
            let is_control = char::from_u32(wide as u32).is_some_and(char::is_control)
                || matches!(wide, 0x2028 | 0x2029);
            let (len, width) = match len {
                INVALID => (1, 1),
                CUT_SHORT => (text.len(), 1),
                _ => (len.max(1), usize::try_from(wcwidth(wide)).unwrap_or((!is_control).into())),
            };
            (text, total) = (&text[len..], total + width);
        }
        total
    }
}

/// Elsewhere the locale is always C.
#[cfg(not(unix))]
mod library {
    use std::ffi::CStr;

    pub fn adopt() -> super::Locale {
        super::Locale::default()
    }

    pub fn collate(a: &CStr, b: &CStr) -> std::cmp::Ordering {
        a.cmp(b)
    }

    pub fn transform(text: &CStr, key: &mut Vec<u8>) {
        key.extend_from_slice(text.to_bytes());
    }

    pub fn columns(text: &[u8]) -> usize {
        text.iter().filter(|byte| !byte.is_ascii_control()).count()
    }
}
