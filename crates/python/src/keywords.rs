//! A call's keyword arguments, each taken once as a value of the library's.

use std::fmt::Display;
use std::str::FromStr;

use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyDict, PyMapping, PyString};

pub struct Keywords<'py> {
    /// Those not yet taken. `None` and `False` stand for an option that is not given.
    left: Vec<(String, Bound<'py, PyAny>)>,
}

pub fn parsed<T: FromStr>(text: &str) -> Result<T, T::Err> {
    text.parse()
}

fn is_given(value: &Bound<PyAny>) -> bool {
    !value.is_none() && !matches!(value.extract::<bool>(), Ok(false))
}

/// Numbers go by their text, so that NumPy's count, and a single-precision 0.4 is 0.4.
fn text_of(value: &Bound<PyAny>) -> PyResult<String> {
    let text = if value.hasattr("__fspath__")? { value.call_method0("__fspath__")?.str() } else { value.str() };
    text?.extract()
}

/// A collection's items, a mapping's as `KEY=VALUE`, or else the one value.
fn texts_of(value: &Bound<PyAny>) -> PyResult<Vec<String>> {
    if let Ok(mapping) = value.cast::<PyMapping>() {
        let pair = |item: Bound<PyAny>| {
            PyResult::Ok(format!("{}={}", text_of(&item.get_item(0)?)?, text_of(&item.get_item(1)?)?))
        };
        return mapping.items()?.iter().map(pair).collect();
    }
    match value.try_iter() {
        Ok(items) if !value.is_instance_of::<PyString>() => items.map(|item| text_of(&item?)).collect(),
        _ => Ok(vec![text_of(value)?]),
    }
}

fn checked<T, E: Display>(name: &str, text: &str, parse: impl Fn(&str) -> Result<T, E>) -> PyResult<T> {
    parse(text).map_err(|cause| PyValueError::new_err(format!("invalid value {text:?} for {name}=: {cause}")))
}

impl<'py> Keywords<'py> {
    pub fn new(given: &Bound<'py, PyDict>) -> PyResult<Self> {
        let left = given.iter().map(|(name, value)| PyResult::Ok((name.extract::<String>()?, value)));
        Ok(Self { left: left.collect::<PyResult<_>>()? })
    }

    /// Whether it was given, and is not yet taken.
    pub fn has(&self, name: &str) -> bool {
        self.left.iter().any(|(given, value)| given == name && is_given(value))
    }

    fn take(&mut self, name: &str) -> Vec<Bound<'py, PyAny>> {
        let taken = self.left.extract_if(.., |(given, _)| given == name);
        taken.map(|(_, value)| value).filter(is_given).collect()
    }

    fn texts(&mut self, name: &str) -> PyResult<Vec<String>> {
        let mut texts = Vec::new();
        for value in self.take(name) {
            if value.is_instance_of::<PyBool>() {
                return Err(PyValueError::new_err(format!("{name}= takes a value, and not True")));
            }
            texts.extend(texts_of(&value)?);
        }
        Ok(texts)
    }

    pub fn flag(&mut self, name: &str) -> PyResult<bool> {
        let Some(value) = self.take(name).pop() else { return Ok(false) };
        value.extract::<bool>().map_err(|_| PyValueError::new_err(format!("{name}= is True or False")))
    }

    pub fn one<T, E: Display>(&mut self, name: &str, parse: impl Fn(&str) -> Result<T, E>) -> PyResult<Option<T>> {
        let mut values = self.many(name, parse)?;
        if values.len() > 1 {
            return Err(PyValueError::new_err(format!("{name}= takes one value, and got {}", values.len())));
        }
        Ok(values.pop())
    }

    pub fn many<T, E: Display>(&mut self, name: &str, parse: impl Fn(&str) -> Result<T, E>) -> PyResult<Vec<T>> {
        self.texts(name)?.iter().map(|text| checked(name, text, &parse)).collect()
    }

    /// A list that may also be written `"A,B"`.
    pub fn listed<T, E: Display>(&mut self, name: &str, parse: impl Fn(&str) -> Result<T, E>) -> PyResult<Vec<T>> {
        self.texts(name)?.iter().flat_map(|text| text.split(',')).map(|text| checked(name, text, &parse)).collect()
    }

    /// A list that is one value, as `"A,B"`.
    pub fn joined<T, E: Display>(&mut self, name: &str, parse: impl Fn(&str) -> Result<T, E>) -> PyResult<Option<T>> {
        let texts = self.texts(name)?;
        (!texts.is_empty()).then(|| checked(name, &texts.join(","), parse)).transpose()
    }

    /// `True`, or a value.
    pub fn flag_or_one<T: FromStr<Err: Display>>(&mut self, name: &str) -> PyResult<Option<Option<T>>> {
        if self.left.iter().any(|(given, value)| given == name && value.is_instance_of::<PyBool>()) {
            return Ok(self.flag(name)?.then_some(None));
        }
        Ok(self.one(name, parsed)?.map(Some))
    }

    /// Call it before either is taken.
    pub fn requires(&self, name: &str, other: &str) -> PyResult<()> {
        if self.has(name) && !self.has(other) {
            return Err(PyValueError::new_err(format!("{name}= needs {other}=")));
        }
        Ok(())
    }

    /// Call it before either is taken.
    pub fn conflicts(&self, name: &str, other: &str) -> PyResult<()> {
        if self.has(name) && self.has(other) {
            return Err(PyValueError::new_err(format!("{name}= cannot be used with {other}=")));
        }
        Ok(())
    }

    /// Refuses any that nothing took.
    pub fn finish(&self) -> PyResult<()> {
        match self.left.iter().find(|(_, value)| is_given(value)) {
            Some((name, _)) => Err(PyTypeError::new_err(format!("unexpected keyword argument '{name}'"))),
            None => Ok(()),
        }
    }
}
