//! natsort's order of strings, on the engine: its keys are made as bytes, and sorted as bytes.

mod key;
mod path;

use std::panic::resume_unwind;
use std::thread;

use digitsort::{Order, Sorter};
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyList, PyString};

use crate::{memory, names};
use key::Style;

/// Why there is no key.
pub enum Stop {
    /// The name is one that only the Python implementation can read.
    Unusual,
    Failed(PyErr),
}

impl From<PyErr> for Stop {
    fn from(error: PyErr) -> Self {
        Self::Failed(error)
    }
}

/// `items` in the order of `names`, or none if a name is no string or is too unusual.
///
/// natsort follows the interpreter's Unicode tables, so text that is not ASCII goes through
/// `simplify`, which is `simplified` in `_engine.py`.
#[pyfunction]
pub fn natsorted<'py>(
    items: &Bound<'py, PyList>,
    names: &Bound<'py, PyList>,
    reverse: bool,
    style: Style,
    simplify: &Bound<'py, PyAny>,
) -> PyResult<Option<Bound<'py, PyList>>> {
    let py = items.py();
    let keyed = if names.is(items) { None } else { Some(memory::collect(names.iter())?) };
    let items = memory::collect(items.iter())?;
    match argsort(keyed.as_ref().unwrap_or(&items), reverse, style, simplify) {
        Ok(sources) => memory::arranged(py, items, sources).map(Some),
        Err(Stop::Unusual) => Ok(None),
        Err(Stop::Failed(error)) => Err(error),
    }
}

fn argsort(
    strings: &[Bound<PyAny>],
    reverse: bool,
    style: Style,
    simplify: &Bound<PyAny>,
) -> Result<Vec<usize>, Stop> {
    let py = simplify.py();
    let simplify = |text: &[u8], simple: &mut Vec<u8>| {
        let result = simplify.call1((memory::bytes(py, text)?,))?;
        let result = result.cast::<PyBytes>().map_err(|_| Stop::Unusual)?.as_bytes();
        simple.try_reserve(result.len()).map_err(memory::exhausted)?;
        simple.extend_from_slice(result);
        Ok(())
    };

    // Names that need Python are encoded here, and the others once the GIL is released.
    let mut texts = memory::reserved(strings.len())?;
    let (mut early, mut early_rows) = (Keys::default(), Vec::new());
    for (row, object) in strings.iter().enumerate() {
        let string = object.cast_exact::<PyString>().or_else(|_| object.cast::<PyString>());
        match string.map_err(|_| Stop::Unusual)?.to_str() {
            Ok(text) if text.is_ascii() => {
                texts.push(text.as_bytes());
                continue;
            }
            Ok(text) => early.push(text.as_bytes(), style, simplify)?,
            Err(_) => {
                let text = names::encode(object, "surrogatepass")?;
                early.push(text.extract().map_err(PyErr::from)?, style, simplify)?;
            }
        }
        memory::push(&mut early_rows, row)?;
        texts.push(b"");
    }

    let long = names::is_long(&texts) || names::is_long(&[&early.bytes]);
    let sort = || {
        let late = ascii_keys(&texts, style)?;
        let mut keys = texts;
        keys.clear();
        keys.extend(late.iter().flat_map(Keys::iter));
        early_rows.into_iter().zip(early.iter()).for_each(|(row, key)| keys[row] = key);
        if long {
            memory::check_room(&keys)?;
        }
        let sorter = Sorter::new(Order::Bytes).reverse(reverse);
        Ok(sorter.try_argsort(&keys).map_err(memory::exhausted)?)
    };
    if long { py.detach(sort) } else { sort() }
}

/// The keys of `names`, in a share for each thread.
fn ascii_keys(names: &[&[u8]], style: Style) -> Result<Vec<Keys>, Stop> {
    /// About a millisecond of work, which pays for a thread.
    const MIN_SHARE: usize = 1 << 13;
    let encode = |names: &[&[u8]]| -> Result<Keys, Stop> {
        let mut keys = Keys { bytes: Vec::new(), ends: memory::reserved(names.len())? };
        names.iter().try_for_each(|name| keys.push(name, style, |_, _| Err(Stop::Unusual)))?;
        Ok(keys)
    };
    if names.len() <= MIN_SHARE {
        return Ok(vec![encode(names)?]);
    }
    memory::check_room(names)?;
    let cores = thread::available_parallelism().map_or(1, usize::from);
    thread::scope(|scope| {
        let spawn =
            |share| (share, thread::Builder::new().spawn_scoped(scope, move || encode(share)));
        let shares: Vec<_> =
            names.chunks(names.len().div_ceil(cores).max(MIN_SHARE)).map(spawn).collect();
        let finished = shares.into_iter().map(|(share, helper)| match helper {
            Ok(helper) => helper.join().unwrap_or_else(|panic| resume_unwind(panic)),
            Err(_) => encode(share),
        });
        finished.collect()
    })
}

/// Keys, end to end.
#[derive(Default)]
struct Keys {
    bytes: Vec<u8>,
    ends: Vec<usize>,
}

impl Keys {
    fn push(
        &mut self,
        name: &[u8],
        style: Style,
        simplify: impl key::Simplify,
    ) -> Result<(), Stop> {
        style.encode(name, &mut self.bytes, simplify)?;
        Ok(memory::push(&mut self.ends, self.bytes.len())?)
    }

    fn iter(&self) -> impl Iterator<Item = &[u8]> {
        let mut start = 0;
        self.ends.iter().map(move |&end| &self.bytes[std::mem::replace(&mut start, end)..end])
    }
}
