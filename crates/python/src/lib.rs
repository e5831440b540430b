//! `hare._native`: the library's jobs, called from Python. Figures and rows go back as JSON, and scores as their file.

mod keywords;
mod options;
mod running;

use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::Arc;

use hare::jobs::options::named;
use hare::jobs::{self, scores};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use serde_json::json;

use keywords::parsed;
use options::{Call, Request};

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

#[pyclass(frozen, module = "hare._native")]
struct Model(Arc<jobs::Model>);

#[pymethods]
impl Model {
    fn name(&self) -> &str {
        &self.0.set().name
    }

    fn labels(&self) -> Vec<&str> {
        self.0.set().labels.iter().map(|label| label.name.as_str()).collect()
    }

    fn predict(&self, request: Request) -> PyResult<Vec<u8>> {
        let mut call = Call::new(request)?;
        let (model, corpus, scoring, read) = (self.0.clone(), call.inputs()?, call.scoring()?, call.read()?);
        call.run(move |progress| {
            let scored =
                read.accounted(|| jobs::predict::predict_in_memory(&model, &corpus, &scoring, &read, progress))?;
            scores::file_of(&scored, None)
        })
    }

    fn save(&self, request: Request, folder: PathBuf) -> PyResult<()> {
        let mut call = Call::new(request)?;
        let (model, consent) = (self.0.clone(), call.consent()?);
        call.run(move |_| jobs::train::save_model(&model, &folder, consent))
    }

    fn export(&self, request: Request, path: PathBuf) -> PyResult<()> {
        let mut call = Call::new(request)?;
        let (model, examples, consent) = (self.0.clone(), call.keywords.flag("examples")?, call.consent()?);
        call.run(move |_| jobs::export::save_finder(&model, examples, &path, consent))
    }
}

#[pyclass(frozen, module = "hare._native")]
struct Review(Arc<jobs::review::Review>);

#[pymethods]
impl Review {
    fn topics(&self) -> Vec<String> {
        self.0.topics()
    }

    /// The header, and the rows.
    fn table(&self, request: Request) -> PyResult<String> {
        let mut call = Call::new(request)?;
        let review = self.0.clone();
        let name = call.keywords.one("name", |name| named(&name.replace('_', "-")))?;
        let topic: Option<String> = call.keywords.one("topic", parsed)?;
        let group_by: Option<String> = call.keywords.one("group_by", parsed)?;
        call.run(move |_| {
            let table = jobs::review::table(&review.results(topic.as_deref())?, name, group_by.as_deref())?;
            Ok(serde_json::to_string(&(table.header, table.rows))?)
        })
    }

    fn report(&self, request: Request) -> PyResult<String> {
        let mut call = Call::new(request)?;
        let review = self.0.clone();
        let topic: Option<String> = call.keywords.one("topic", parsed)?;
        let no_text = call.keywords.flag("no_text")?;
        call.run(move |_| Ok(json!(review.report(topic.as_deref(), no_text)?).to_string()))
    }
}

#[pyfunction]
fn open_review(request: Request) -> PyResult<Review> {
    let mut call = Call::new(request)?;
    let options = call.review()?;
    call.run(move |_| {
        options.guard()?;
        Ok(Review(Arc::new(options.read.accounted(|| options.open())?)))
    })
}

#[pyfunction]
fn train(request: Request) -> PyResult<(Model, String)> {
    let mut call = Call::new(request)?;
    let options = call.train()?;
    call.run(move |progress| {
        options.guard()?;
        let (model, summary) = options.training.read.accounted(|| jobs::train::train_in_memory(&options, progress))?;
        Ok((Model(model.into()), summary.to_string()))
    })
}

#[pyfunction]
fn load(request: Request) -> PyResult<Model> {
    let mut call = Call::new(request)?;
    let model = call.model()?;
    call.run(move |progress| Ok(Model(model.load(None, progress)?.into())))
}

#[pyfunction]
fn terms(request: Request, table: String) -> PyResult<Model> {
    Call::new(request)?.run(move |_| Ok(Model(jobs::predict::model_of_terms(&table)?.into())))
}

#[pyfunction]
fn find(request: Request) -> PyResult<Vec<u8>> {
    let mut call = Call::new(request)?;
    let options = call.find()?;
    call.run(move |_| scores::file_of(&options.read.accounted(|| jobs::find::find(&options))?, None))
}

#[pyfunction]
fn gather(request: Request) -> PyResult<Vec<u8>> {
    let mut call = Call::new(request)?;
    let (paths, input) = (call.inputs()?, call.scores()?);
    call.run(move |_| {
        input.guard(&paths)?;
        input.read.accounted(|| scores::gather(&paths, &input))
    })
}

#[pyfunction]
fn evaluate(request: Request) -> PyResult<String> {
    let mut call = Call::new(request)?;
    let options = call.eval()?;
    call.run(move |_| {
        let (_, report) = options.input.read.accounted(|| jobs::eval::assess(&options))?;
        Ok(json!(report).to_string())
    })
}

#[pyfunction]
fn compare(request: Request) -> PyResult<String> {
    let mut call = Call::new(request)?;
    let options = call.compare()?;
    call.run(move |_| {
        let comparison = options.input.read.accounted(|| jobs::compare::compare(&options, true))?;
        Ok(jobs::compare::as_json(comparison).to_string())
    })
}

#[pyfunction]
fn rank(request: Request) -> PyResult<String> {
    let mut call = Call::new(request)?;
    let options = call.rank()?;
    call.run(move |_| {
        options.input.guard(&options.scores)?;
        let ranking = options.input.read.accounted(|| jobs::rank::ranking(&options, false))?;
        Ok(json!(ranking.table).to_string())
    })
}

#[pyfunction]
fn entities(request: Request) -> PyResult<String> {
    let mut call = Call::new(request)?;
    let (paths, input, settings) = (call.inputs()?, call.scores()?, call.settings()?);
    let set: Option<String> = call.keywords.one("set", parsed)?;
    call.run(move |_| {
        input.guard(&paths)?;
        let rows = input.read.accounted(|| scores::entity_rows(&paths, &input, set.as_deref(), &settings))?;
        Ok(serde_json::to_string(&rows)?)
    })
}

#[pyfunction]
fn export(request: Request, path: PathBuf) -> PyResult<()> {
    let mut call = Call::new(request)?;
    let (paths, input, disclosure) = (call.inputs()?, call.scores()?, call.disclosure()?);
    call.run(move |_| jobs::export::save_viewer(&paths, &input, disclosure, &path))
}

#[pyfunction]
fn page(request: Request) -> PyResult<String> {
    let mut call = Call::new(request)?;
    let (paths, input) = (call.inputs()?, call.scores()?);
    call.run(move |_| jobs::export::viewer(&scores::read(&paths, &input)?))
}

#[pyfunction]
fn save_scores(request: Request, file: PyBackedBytes, path: PathBuf) -> PyResult<()> {
    let mut call = Call::new(request)?;
    let consent = call.consent()?;
    call.run(move |_| scores::save(&file, &path, consent))
}

/// The command line. Returns its exit status.
#[pyfunction]
fn main(py: Python, arguments: Vec<OsString>) -> u8 {
    py.detach(|| hare::status_of(arguments))
}

#[pymodule(name = "_native")]
mod native {
    #[pymodule_export]
    use super::{
        Model, Review, compare, entities, evaluate, export, find, gather, load, main, open_review, page, rank,
        save_scores, terms, train,
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
