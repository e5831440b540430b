//! Named tensors in the bytes of a file.

use std::collections::HashMap;
use std::ops::Range;

use half::{bf16, f16};
use safetensors::{Dtype, SafeTensors};

use crate::nn::matrix::Matrix;
use crate::{Error, Result};

/// A safetensors file starts with the length of its header.
const LENGTH_BYTES: usize = 8;

pub(crate) struct Tensor {
    pub dtype: Dtype,
    /// From the tensor's first element to the end of its storage.
    pub bytes: Range<usize>,
    pub shape: Vec<usize>,
    /// `None` where rows simply follow each other.
    pub strides: Option<Vec<usize>>,
}

/// Where a matrix's elements lie, counted in elements.
struct Grid {
    rows: usize,
    cols: usize,
    row_stride: usize,
    col_stride: usize,
}

impl Grid {
    fn of(tensor: &Tensor) -> Option<Self> {
        Some(match (&tensor.shape[..], tensor.strides.as_deref()) {
            (&[rows, cols], Some(&[row_stride, col_stride])) => Self { rows, cols, row_stride, col_stride },
            (&[rows, cols], _) => Self { rows, cols, row_stride: cols, col_stride: 1 },
            (&[cols], Some(&[col_stride])) => Self { rows: 1, cols, row_stride: 0, col_stride },
            (&[cols], _) => Self { rows: 1, cols, row_stride: 0, col_stride: 1 },
            _ => return None,
        })
    }

    fn fits(&self, elements: usize) -> bool {
        let last_row = self.rows.saturating_sub(1).saturating_mul(self.row_stride);
        let last_col = self.cols.saturating_sub(1).saturating_mul(self.col_stride);
        last_row.saturating_add(last_col) < elements && (1..=elements).contains(&self.rows.saturating_mul(self.cols))
    }

    fn read<const WIDTH: usize>(&self, bytes: &[u8], decode: impl Fn([u8; WIDTH]) -> f32) -> Matrix {
        let elements = bytes.as_chunks().0;
        let mut data = Vec::with_capacity(self.rows * self.cols);
        for row in 0..self.rows {
            data.extend((0..self.cols).map(|col| decode(elements[row * self.row_stride + col * self.col_stride])));
        }
        Matrix::new(self.rows, self.cols, data)
    }
}

pub struct Weights {
    /// What errors call it.
    pub(crate) file: String,
    pub(crate) bytes: Vec<u8>,
    pub(crate) tensors: HashMap<String, Tensor>,
}

impl Weights {
    pub fn from_safetensors(file: &str, bytes: Vec<u8>) -> Result<Self> {
        let (header_bytes, metadata) =
            SafeTensors::read_metadata(&bytes).map_err(|error| Error::unreadable(file, error))?;
        let data_start = LENGTH_BYTES + header_bytes;
        let mut tensors = HashMap::new();
        for (name, info) in metadata.tensors() {
            let (start, end) = info.data_offsets;
            let bytes = data_start + start..data_start + end;
            tensors.insert(name, Tensor { dtype: info.dtype, bytes, shape: info.shape.clone(), strides: None });
        }
        Ok(Self { file: file.to_owned(), bytes, tensors })
    }

    /// Takes in the tensors of another shard.
    pub fn append(&mut self, shard: Self) {
        let offset = self.bytes.len();
        self.bytes.extend(shard.bytes);
        for (name, tensor) in shard.tensors {
            self.tensors
                .insert(name, Tensor { bytes: offset + tensor.bytes.start..offset + tensor.bytes.end, ..tensor });
        }
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.tensors.keys().map(String::as_str)
    }

    /// A vector comes as one row.
    pub fn matrix(&self, name: &str) -> Result<Matrix> {
        let Some(tensor) = self.tensors.get(name) else {
            return Err(Error::NoTensor { file: self.file.clone(), name: name.to_owned() });
        };
        let grid = Grid::of(tensor).ok_or_else(|| self.fault(name, "is not a vector or a matrix"))?;
        let bytes = &self.bytes[tensor.bytes.clone()];
        let element_bytes = (tensor.dtype.bitsize() / 8).max(1);
        if !grid.fits(bytes.len() / element_bytes) {
            return Err(self.fault(name, "is cut off"));
        }
        match tensor.dtype {
            Dtype::F32 => Ok(grid.read(bytes, f32::from_le_bytes)),
            Dtype::F16 => Ok(grid.read(bytes, |element| f16::from_le_bytes(element).into())),
            Dtype::BF16 => Ok(grid.read(bytes, |element| bf16::from_le_bytes(element).into())),
            other => Err(self.fault(name, format!("holds {other}, not floating-point numbers"))),
        }
    }

    pub fn shaped(&self, name: &str, rows: usize, cols: usize) -> Result<Matrix> {
        let matrix = self.matrix(name)?;
        if matrix.rows != rows || matrix.cols != cols {
            let fault = format!("has shape ({}, {}), expected ({rows}, {cols})", matrix.rows, matrix.cols);
            return Err(self.fault(name, fault));
        }
        Ok(matrix)
    }

    fn fault(&self, name: &str, fault: impl Into<String>) -> Error {
        Error::BadTensor { file: self.file.clone(), name: name.to_owned(), fault: fault.into() }
    }
}
