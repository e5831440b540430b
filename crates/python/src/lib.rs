//! `hare._native`: the commands, called from Python. `python/hare` turns its arguments into theirs.

mod running;

use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::Arc;

use hare::embedded::{self, Call};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// A command's arguments, the inputs among them that are in memory, and what to call with its news.
#[derive(FromPyObject)]
struct Request<'py> {
    arguments: Vec<String>,
    held: Vec<(String, PyBackedBytes)>,
    hear: Bound<'py, PyAny>,
}

impl Request<'_> {
    fn run<T: Send + 'static>(self, work: impl FnOnce(&Call) -> anyhow::Result<T> + Send + 'static) -> PyResult<T> {
        let held = self.held.into_iter().map(|(name, bytes)| (name, Arc::from(&*bytes))).collect();
        running::run(&self.hear, move |listener| work(&Call::new(self.arguments, held, listener)))
    }
}

#[pyclass(frozen, module = "hare._native")]
struct Model(Arc<embedded::Model>);

#[pymethods]
impl Model {
    fn name(&self) -> &str {
        &self.0.set().name
    }

    fn labels(&self) -> Vec<&str> {
        self.0.set().labels.iter().map(|label| label.name.as_str()).collect()
    }

    fn predict(&self, request: Request) -> PyResult<Vec<u8>> {
        let model = self.0.clone();
        request.run(move |call| call.predict(&model))
    }

    fn save(&self, request: Request, folder: PathBuf) -> PyResult<()> {
        let model = self.0.clone();
        request.run(move |call| call.save_model(&model, &folder))
    }

    fn export(&self, request: Request, path: PathBuf, examples: bool) -> PyResult<()> {
        let model = self.0.clone();
        request.run(move |call| call.export_model(&model, &path, examples))
    }
}

#[pyfunction]
fn train(request: Request) -> PyResult<(Model, String)> {
    request.run(|call| call.train().map(|(model, summary)| (Model(model.into()), summary.to_string())))
}

#[pyfunction]
fn load(request: Request) -> PyResult<Model> {
    request.run(|call| Ok(Model(call.load()?.into())))
}

#[pyfunction]
fn find(request: Request) -> PyResult<Vec<u8>> {
    request.run(Call::find)
}

#[pyfunction]
fn gather(request: Request) -> PyResult<Vec<u8>> {
    request.run(Call::gather)
}

#[pyfunction]
fn evaluate(request: Request) -> PyResult<String> {
    request.run(|call| Ok(call.evaluate()?.to_string()))
}

#[pyfunction]
fn rank(request: Request) -> PyResult<String> {
    request.run(|call| Ok(call.rank()?.to_string()))
}

#[pyfunction]
fn entities(request: Request) -> PyResult<String> {
    request.run(|call| Ok(call.entities()?.to_string()))
}

#[pyfunction]
fn export(request: Request) -> PyResult<()> {
    request.run(Call::export)
}

#[pyfunction]
fn page(request: Request) -> PyResult<String> {
    request.run(Call::page)
}

#[pyfunction]
fn save_scores(request: Request, scores: PyBackedBytes, path: PathBuf) -> PyResult<()> {
    request.run(move |call| call.save_scores(&scores, &path))
}

/// The command line. Returns its exit status.
#[pyfunction]
fn main(py: Python, arguments: Vec<OsString>) -> u8 {
    py.detach(|| embedded::status_of(arguments))
}

#[pymodule(name = "_native")]
mod native {
    #[pymodule_export]
    use super::{Model, entities, evaluate, export, find, gather, load, main, page, rank, save_scores, train};

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
