//! An order, and all that is done in one.

use std::hint::black_box;
use std::ops::BitOr;

use digitsort::{Sorter, Switch};
use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyBytes, PyDict, PyList};

use crate::column::Column;
use crate::names::{Names, on_texts, with_name};
use crate::{arrow, memory};

/// Each order's name and example.
#[pyfunction]
pub fn orders() -> Vec<(&'static str, &'static str)> {
    digitsort::Order::all().map(|order| (order.name(), order.example())).collect()
}

/// Each switch's keyword and meaning.
#[pyfunction]
pub fn switches() -> Vec<(String, &'static str)> {
    Switch::all().iter().map(|switch| (switch.name().replace('-', "_"), switch.help())).collect()
}

#[pyclass(frozen, module = "digitsort._native")]
pub struct Order {
    order: digitsort::Order,
    sorter: Sorter,
}

#[pymethods]
impl Order {
    #[new]
    #[pyo3(signature = (order, /, **switches))]
    fn new(order: &str, switches: Option<&Bound<PyDict>>) -> PyResult<Self> {
        let invalid = |error: digitsort::OrderError| PyValueError::new_err(error.to_string());
        let mut order: digitsort::Order = order.parse().map_err(invalid)?;
        for (name, value) in switches.into_iter().flatten() {
            let name: &str = name.extract()?;
            let known = self::switches().into_iter().map(|switch| switch.0).collect::<Vec<_>>();
            if !known.iter().any(|known| known == name) {
                let known = known.join(", ");
                let message = format!("unexpected keyword '{name}'; the switches are {known}");
                return Err(PyTypeError::new_err(message));
            }
            if !value.is_none() {
                let mut text = value.str()?.to_str()?.to_owned();
                if value.is_instance_of::<PyBool>() {
                    text.make_ascii_lowercase();
                }
                order = order.with(name, &text).map_err(invalid)?;
            }
        }
        Ok(Self { sorter: Sorter::new(order.clone()), order })
    }

    fn compare(&self, a: &Bound<PyAny>, b: &Bound<PyAny>) -> PyResult<i8> {
        let py = a.py();
        with_name(a, Some(0), |a| {
            with_name(b, Some(1), |b| match a.zip(b) {
                Some((a, b)) => on_texts(py, &[a, b], || Ok(self.sorter.compare(a, b) as i8)),
                None => Ok(a.is_none().cmp(&b.is_none()) as i8),
            })
        })
    }

    fn key<'py>(&self, name: &Bound<'py, PyAny>) -> PyResult<Option<Bound<'py, PyBytes>>> {
        let py = name.py();
        self.require_keys()?;
        with_name(name, None, |text| {
            let Some(text) = text else { return Ok(None) };
            let key = on_texts(py, &[text], || Ok(self.sorter.key(text)))?;
            memory::bytes(py, key.as_bytes()).map(Some)
        })
    }

    fn sorted<'py>(
        &self,
        items: &Bound<'py, PyAny>,
        key: Option<&Bound<'py, PyAny>>,
        reverse: bool,
        threads: usize,
    ) -> PyResult<Bound<'py, PyList>> {
        let py = items.py();
        let items = memory::try_collect(items.try_iter()?)?;
        let keyed = key.map(|key| memory::try_collect(items.iter().map(|item| key.call1((item,)))));
        let sources = Names::of_objects(keyed.transpose()?.as_ref().unwrap_or(&items), |names| {
            on_texts(py, &names.texts, || self.indices(names, reverse, threads))
        })?;
        memory::arranged(py, items, sources)
    }

    fn argsort(&self, column: &Bound<PyAny>, reverse: bool, threads: usize) -> PyResult<Column> {
        on_column(column, |names| Column::of_integers(self.indices(names, reverse, threads)?, &[]))
    }

    fn ranks(&self, column: &Bound<PyAny>, threads: usize) -> PyResult<Column> {
        on_column(column, |names| {
            let mut ranks = memory::collect(std::iter::repeat_n(0, names.texts.len()))?;
            let (mut rank, mut previous) = (0, None);
            for rows in self.indices(names, false, threads)?.chunks(64) {
                // These loads overlap, where those of the comparisons would each wait for memory.
                black_box(
                    rows.iter().filter_map(|&row| names.texts[row].last()).fold(0, u8::bitor),
                );
                for &row in rows.iter().filter(|&&row| names.present[row]) {
                    let text = Some(names.texts[row]);
                    rank += usize::from(text != previous);
                    (ranks[row], previous) = (rank, text);
                }
            }
            Column::of_integers(ranks, &names.present)
        })
    }

    fn keys(&self, column: &Bound<PyAny>, threads: usize) -> PyResult<Column> {
        self.require_keys()?;
        on_column(column, |names| {
            let keys = self.sorter.clone().threads(threads).try_keys(&names.texts);
            Column::of_keys(keys.map_err(memory::exhausted)?, &names.present)
        })
    }

    fn require_keys(&self) -> PyResult<()> {
        if self.order.has_stored_key() {
            return Ok(());
        }
        Err(PyValueError::new_err(format!("the order '{}' has no keys", self.order.name())))
    }
}

impl Order {
    /// The rows in order, with the missing ones last.
    fn indices(&self, names: &Names, reverse: bool, threads: usize) -> PyResult<Vec<usize>> {
        let sorter = self.sorter.clone().reverse(reverse).threads(threads);
        let mut rows = sorter.try_argsort(&names.texts).map_err(memory::exhausted)?;
        if names.present.contains(&false) {
            rows.retain(|&row| names.present[row]);
            rows.extend((0..names.present.len()).filter(|&row| !names.present[row]));
        }
        Ok(rows)
    }
}

/// Runs `work` on the names of Arrow data or of an iterable.
fn on_column(
    column: &Bound<PyAny>,
    work: impl FnOnce(&Names) -> PyResult<Column> + Send,
) -> PyResult<Column> {
    let py = column.py();
    let work = |names: &Names| on_texts(py, &names.texts, || work(names));
    match arrow::chunks(column)? {
        Some(chunks) => work(&arrow::names(&chunks)?),
        None => Names::of_objects(&memory::try_collect(column.try_iter()?)?, work),
    }
}
