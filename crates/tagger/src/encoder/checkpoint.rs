//! Opens an encoder's weights: safetensors, or either form of `pytorch_model.bin`, whole or in shards.

use std::collections::{BTreeSet, HashMap};
use std::io::Cursor;
use std::ops::Range;
use std::path::Path;

use safetensors::Dtype;

use super::hub::{Repository, is_plain, read_json};
use super::pickle;
use crate::weights::{Tensor, Weights};
use crate::{Error, Progress, Result};

const FILES: [&str; 4] =
    ["model.safetensors", "model.safetensors.index.json", "pytorch_model.bin", "pytorch_model.bin.index.json"];

pub(super) fn of(repository: &Repository, progress: &dyn Progress) -> Result<Weights> {
    let path = repository.require(&FILES, progress)?;
    if path.extension().is_none_or(|extension| extension != "json") {
        return open(&path);
    }
    let index = read_json(&path)?;
    let shards = index["weight_map"].as_object().into_iter().flatten().filter_map(|(_, shard)| shard.as_str());
    let shards: BTreeSet<&str> = shards.collect();
    if shards.is_empty() || !shards.iter().all(|shard| is_plain(shard)) {
        return Err(Error::malformed(&path, "its weight_map must name files in the same folder"));
    }
    let mut all = Weights { file: path.display().to_string(), bytes: Vec::new(), tensors: HashMap::new() };
    for shard in shards {
        all.append(open(&repository.require(&[shard], progress)?)?);
    }
    Ok(all)
}

pub fn open(path: &Path) -> Result<Weights> {
    let bytes = std::fs::read(path).map_err(|error| Error::unreadable(path, error))?;
    let file = path.display().to_string();
    if path.extension().is_none_or(|extension| extension != "bin") {
        return Weights::from_safetensors(&file, bytes);
    }
    match pytorch_tensors(&bytes) {
        Some(tensors) => Ok(Weights { file, bytes, tensors }),
        None => Err(Error::unreadable(path, "it is damaged, cut off or not a state dict")),
    }
}

fn dtype(storage_class: &str) -> Option<Dtype> {
    Some(match storage_class.strip_suffix("Storage")? {
        "Float" => Dtype::F32,
        "Half" => Dtype::F16,
        "BFloat16" => Dtype::BF16,
        "Double" => Dtype::F64,
        "Long" => Dtype::I64,
        "Int" => Dtype::I32,
        "Short" => Dtype::I16,
        "Byte" | "Char" | "Bool" => Dtype::U8,
        _ => return None,
    })
}

type Storages = HashMap<String, Range<usize>>;

fn pytorch_tensors(bytes: &[u8]) -> Option<HashMap<String, Tensor>> {
    let (contents, storages) = if bytes.starts_with(b"PK") { zipped(bytes)? } else { legacy(bytes)? };
    let mut tensors = HashMap::new();
    for (name, record) in &contents.tensors {
        let dtype = dtype(&record.kind)?;
        let storage = storages.get(&*record.storage)?;
        let start = storage.start.checked_add(record.offset.checked_mul(dtype.bitsize() / 8)?)?;
        // It must lie inside the file.
        bytes.get(start..storage.end)?;
        let strides = Some(record.strides.clone());
        let tensor = Tensor { dtype, bytes: start..storage.end, shape: record.shape.clone(), strides };
        tensors.insert(name.to_string(), tensor);
    }
    Some(tensors)
}

/// Since PyTorch 1.6: an uncompressed archive of `data.pkl` and a file per storage.
fn zipped(bytes: &[u8]) -> Option<(pickle::Contents, Storages)> {
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes)).ok()?;
    let mut files = Storages::new();
    for index in 0..archive.len() {
        let file = archive.by_index(index).ok()?;
        let start = file.data_start() as usize;
        files.insert(file.name().rsplit('/').next()?.to_owned(), start..start.checked_add(file.size() as usize)?);
    }
    Some((pickle::read(&mut bytes.get(files.get("data.pkl")?.clone())?)?, files))
}

/// Before that: three pickles of preamble, the tensors, the storages' keys, then each storage after its length.
fn legacy(bytes: &[u8]) -> Option<(pickle::Contents, Storages)> {
    let mut rest = bytes;
    let contents = (0..4).map(|_| pickle::read(&mut rest)).collect::<Option<Vec<_>>>()?.pop()?;
    let mut storages = Storages::new();
    for key in pickle::read(&mut rest)?.listed {
        let kind = &contents.tensors.iter().find(|(_, tensor)| tensor.storage == key)?.1.kind;
        let count = usize::try_from(u64::from_le_bytes(rest.split_off(..8)?.try_into().ok()?)).ok()?;
        let start = bytes.len() - rest.len();
        let size = rest.split_off(..count.checked_mul(dtype(kind)?.bitsize() / 8)?)?.len();
        storages.insert(key.to_string(), start..start + size);
    }
    Some((contents, storages))
}
