//! Named tensors from safetensors or from either form of `pytorch_model.bin`.

use std::collections::HashMap;
use std::io::Cursor;
use std::ops::Range;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use safetensors::{Dtype, SafeTensors};

use super::pickle;
use crate::nn::matrix::Matrix;

struct Entry {
    dtype: Dtype,
    /// From the tensor's first element to the end of its storage.
    bytes: Range<usize>,
    shape: Vec<usize>,
    /// `None` where rows simply follow each other.
    strides: Option<Vec<usize>>,
}

pub struct Checkpoint {
    path: PathBuf,
    bytes: Vec<u8>,
    entries: HashMap<String, Entry>,
}

impl Checkpoint {
    pub fn open(path: &Path) -> Result<Self> {
        let bytes = std::fs::read(path).with_context(|| format!("cannot read {}", path.display()))?;
        let entries = match path.extension() {
            Some(extension) if extension == "bin" => {
                pytorch_entries(&bytes).context("it is damaged, cut off or not a state dict")
            }
            _ => safetensors_entries(&bytes),
        };
        Ok(Self {
            entries: entries.with_context(|| format!("cannot read {}", path.display()))?,
            path: path.to_owned(),
            bytes,
        })
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.entries.keys().map(String::as_str)
    }

    /// A vector comes as one row.
    pub fn matrix(&self, name: &str) -> Result<Matrix> {
        let path = self.path.display();
        let entry = self.entries.get(name).with_context(|| format!("{path} has no tensor {name:?}"))?;
        let (rows, cols, (down, across)) = match (&entry.shape[..], entry.strides.as_deref()) {
            (&[rows, cols], Some(&[down, across])) => (rows, cols, (down, across)),
            (&[rows, cols], _) => (rows, cols, (cols, 1)),
            (&[cols], strides) => (1, cols, (0, strides.map_or(1, |strides| strides[0]))),
            _ => bail!("{path}: tensor {name:?} is not a vector or a matrix"),
        };
        let (bytes, width) = (&self.bytes[entry.bytes.clone()], entry.dtype.bitsize() / 8);
        let reach =
            (rows.saturating_sub(1).saturating_mul(down)).saturating_add(cols.saturating_sub(1).saturating_mul(across));
        let held = bytes.len() / width.max(1);
        ensure!(reach < held && (1..=held).contains(&rows.saturating_mul(cols)), "{path}: tensor {name:?} is cut off");
        let places = (0..rows).flat_map(|row| (0..cols).map(move |col| row * down + col * across));
        let mut data = Vec::with_capacity(rows * cols);
        match entry.dtype {
            Dtype::F32 => places.for_each(|at| data.push(f32::from_le_bytes(bytes.as_chunks().0[at]))),
            Dtype::F16 => places.for_each(|at| data.push(half::f16::from_le_bytes(bytes.as_chunks().0[at]).into())),
            Dtype::BF16 => places.for_each(|at| data.push(half::bf16::from_le_bytes(bytes.as_chunks().0[at]).into())),
            other => bail!("{path}: tensor {name:?} holds {other}, not floating-point numbers"),
        }
        Ok(Matrix::new(rows, cols, data))
    }

    pub fn shaped(&self, name: &str, rows: usize, cols: usize) -> Result<Matrix> {
        let matrix = self.matrix(name)?;
        let found = (matrix.rows, matrix.cols);
        ensure!(
            found == (rows, cols),
            "{}: tensor {name:?} has shape {found:?}, expected {:?}",
            self.path.display(),
            (rows, cols)
        );
        Ok(matrix)
    }
}

fn safetensors_entries(bytes: &[u8]) -> Result<HashMap<String, Entry>> {
    let (header, metadata) = SafeTensors::read_metadata(bytes)?;
    let entries = metadata.tensors().into_iter().map(|(name, info)| {
        let bytes = 8 + header + info.data_offsets.0..8 + header + info.data_offsets.1;
        (name, Entry { dtype: info.dtype, bytes, shape: info.shape.clone(), strides: None })
    });
    Ok(entries.collect())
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

fn pytorch_entries(bytes: &[u8]) -> Option<HashMap<String, Entry>> {
    let (contents, storages) = if bytes.starts_with(b"PK") { zipped(bytes)? } else { legacy(bytes)? };
    let entries = contents.tensors.iter().map(|(name, tensor)| {
        let (dtype, storage) = (dtype(&tensor.kind)?, storages.get(&*tensor.storage)?);
        let start = storage.start.checked_add(tensor.offset.checked_mul(dtype.bitsize() / 8)?)?;
        bytes.get(start..storage.end)?;
        Some((
            name.to_string(),
            Entry {
                dtype,
                bytes: start..storage.end,
                shape: tensor.shape.clone(),
                strides: Some(tensor.strides.clone()),
            },
        ))
    });
    entries.collect()
}

/// Since PyTorch 1.6: an uncompressed archive of `data.pkl` and a file per storage.
fn zipped(bytes: &[u8]) -> Option<(pickle::Contents, Storages)> {
    let (mut archive, mut files) = (zip::ZipArchive::new(Cursor::new(bytes)).ok()?, Storages::new());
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
