//! Allocations that grow with the input. One that fails is a `MemoryError`, and not an abort.

use memmap2::MmapMut;
use pyo3::exceptions::PyMemoryError;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyList};

pub fn exhausted(_cause: impl std::error::Error) -> PyErr {
    PyMemoryError::new_err(())
}

pub fn reserved<T>(capacity: usize) -> PyResult<Vec<T>> {
    let mut items = Vec::new();
    items.try_reserve_exact(capacity).map_err(exhausted)?;
    #[cfg(target_os = "linux")]
    ask_for_huge_pages(items.spare_capacity_mut());
    Ok(items)
}

/// On small pages, the faults of these vectors take about a sixth of a large sort's time.
#[cfg(target_os = "linux")]
#[allow(unsafe_code)]
fn ask_for_huge_pages<T>(items: &mut [T]) {
    const HUGE_PAGE: usize = 2 << 20;
    let range = items.as_mut_ptr_range();
    let start = range.start.map_addr(|start| start.next_multiple_of(HUGE_PAGE));
    let pages = range.end.addr().saturating_sub(start.addr()) / HUGE_PAGE;
    if pages > 0 {
        // SAFETY: the pages are inside `items`, and this advice changes no content.
        unsafe { libc::madvise(start.cast(), pages * HUGE_PAGE, libc::MADV_HUGEPAGE) };
    }
}

#[inline]
pub fn push<T>(items: &mut Vec<T>, item: T) -> PyResult<()> {
    items.try_reserve(1).map_err(exhausted)?;
    items.push(item);
    Ok(())
}

pub fn collect<T>(items: impl ExactSizeIterator<Item = T>) -> PyResult<Vec<T>> {
    let mut collected = reserved(items.len())?;
    collected.extend(items);
    Ok(collected)
}

pub fn try_collect<T>(items: impl Iterator<Item = PyResult<T>>) -> PyResult<Vec<T>> {
    let mut collected = reserved(items.size_hint().0)?;
    for item in items {
        push(&mut collected, item?)?;
    }
    Ok(collected)
}

/// Checks that there is room to work on `texts`. The library reports a failure of its large
/// buffers, but its keys grow in ordinary vectors, which abort.
///
/// Nothing is touched, so this costs little, and refuses only under a hard limit.
pub fn check_room(texts: &[&[u8]]) -> PyResult<()> {
    /// The system refuses one request for more than all its memory, even if it is never used.
    const PIECE: usize = 1 << 28;
    const STACKS: u64 = 16 << 20;
    let lengths = || texts.iter().map(|text| text.len() as u64);
    let slots_and_keys: u64 = lengths().map(|len| 96 + 4 * len).sum();
    let normaliser = 64 * lengths().max().unwrap_or(0);
    let room = usize::try_from(STACKS + slots_and_keys + normaliser).map_err(exhausted)?;
    // The allocator might keep what it was given back, where no other thread could have it.
    let map = |start: usize| MmapMut::map_anon(PIECE.min(room - start)).map_err(exhausted);
    try_collect((0..room).step_by(PIECE).map(map)).map(drop)
}

pub fn bytes<'py>(py: Python<'py>, bytes: &[u8]) -> PyResult<Bound<'py, PyBytes>> {
    PyBytes::new_with(py, bytes.len(), |copy| {
        copy.copy_from_slice(bytes);
        Ok(())
    })
}

/// A list of `items[sources[0]]`, `items[sources[1]]` and so on, where no source is repeated.
///
/// The references are moved. To count them would touch each object again, in random order.
#[allow(unsafe_code)]
pub fn arranged<'py>(
    py: Python<'py>,
    items: Vec<Bound<'py, PyAny>>,
    sources: Vec<usize>,
) -> PyResult<Bound<'py, PyList>> {
    // Both are collected in place.
    let mut items: Vec<_> = items.into_iter().map(Some).collect();
    let moved = sources.into_iter().map(|source| items[source].take().expect("a permutation"));
    let moved: Vec<_> = moved.collect();
    drop(items);

    // `PyList::new` would panic if this failed.
    // SAFETY: the call returns a new list or null, and no Python code runs until it is filled.
    let list: Bound<PyList> = unsafe {
        Bound::from_owned_ptr_or_err(py, pyo3::ffi::PyList_New(moved.len() as _))?
            .cast_into_unchecked()
    };
    moved.into_iter().enumerate().try_for_each(|(index, item)| list.set_item(index, item))?;
    Ok(list)
}
