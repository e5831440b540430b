//! Reads the list of tensors in a PyTorch checkpoint. A pickle is a program; this follows only the
//! steps that build data, and calls nothing.

use std::collections::HashMap;
use std::sync::Arc;

#[derive(Clone, Debug, PartialEq)]
pub struct TensorRecord {
    /// The class of its storage, such as `FloatStorage`.
    pub kind: Arc<str>,
    pub storage: Arc<str>,
    pub offset: usize,
    pub shape: Vec<usize>,
    pub strides: Vec<usize>,
}

#[derive(Clone, Debug)]
enum Value {
    Number(usize),
    Text(Arc<str>),
    Numbers(Arc<[usize]>),
    /// Its class and key.
    Storage(Arc<str>, Arc<str>),
    Tensor(Arc<TensorRecord>),
    /// Anything that leads to no tensor. Holding no containers keeps memory and depth bounded.
    Other,
}

/// What a pickle holds, flattened.
#[derive(Debug, Default)]
pub struct Contents {
    /// Every tensor that was stored under a name.
    pub tensors: Vec<(Arc<str>, Arc<TensorRecord>)>,
    /// Every string that was appended to a list.
    pub listed: Vec<Arc<str>>,
}

const MAX_DIMENSIONS: usize = 8;

fn tuple(items: &[Value]) -> Value {
    use Value::{Number, Numbers, Storage, Tensor, Text};
    match items {
        [Text(tag), Text(kind), Text(key), ..] if &**tag == "storage" => Storage(kind.clone(), key.clone()),
        [Storage(kind, storage), Number(offset), Numbers(shape), Numbers(strides), ..]
            if shape.len() == strides.len() =>
        {
            Tensor(Arc::new(TensorRecord {
                kind: kind.clone(),
                storage: storage.clone(),
                offset: *offset,
                shape: shape.to_vec(),
                strides: strides.to_vec(),
            }))
        }
        // The arguments that make a `Parameter` of a tensor.
        [tensor @ Tensor(_), ..] => tensor.clone(),
        _ if items.len() > MAX_DIMENSIONS => Value::Other,
        _ => {
            let numbers = items.iter().map(|item| if let Number(number) = item { Some(*number) } else { None });
            numbers.collect::<Option<_>>().map_or(Value::Other, Numbers)
        }
    }
}

struct Machine<'a, 'b> {
    bytes: &'a mut &'b [u8],
    stack: Vec<Value>,
    marks: Vec<usize>,
    memo: HashMap<usize, Value>,
    contents: Contents,
}

impl<'b> Machine<'_, 'b> {
    fn take(&mut self, count: usize) -> Option<&'b [u8]> {
        self.bytes.split_off(..count)
    }

    fn number(&mut self, width: usize) -> Option<usize> {
        Some(self.take(width)?.iter().rev().fold(0usize, |number, &byte| number.wrapping_shl(8) | usize::from(byte)))
    }

    fn text(&mut self, width: usize) -> Option<Value> {
        let length = self.number(width)?;
        Some(Value::Text(String::from_utf8_lossy(self.take(length)?).into()))
    }

    fn line(&mut self) -> Option<Value> {
        let line = self.take(self.bytes.iter().position(|&byte| byte == b'\n')? + 1)?;
        Some(Value::Text(String::from_utf8_lossy(line).trim().into()))
    }

    /// The last `count` values, or with `None` those since the last mark.
    fn pop(&mut self, count: Option<usize>) -> Option<Vec<Value>> {
        let start = count.map_or_else(|| self.marks.pop(), |count| self.stack.len().checked_sub(count))?;
        (start <= self.stack.len()).then(|| self.stack.split_off(start))
    }

    /// The names are those of Python's `pickletools`.
    fn step(&mut self, opcode: u8) -> Option<()> {
        let pushed = match opcode {
            0x80 => self.take(1).map(|_| None)?, // PROTO
            0x95 => self.take(8).map(|_| None)?, // FRAME
            b'(' => {
                self.marks.push(self.stack.len()); // MARK
                None
            }
            b'}' | b']' | b'N' | 0x88 | 0x89 => Some(Value::Other), // empty containers, None, booleans
            b'G' => self.take(8).map(|_| Some(Value::Other))?,      // BINFLOAT
            b'K' => Some(Value::Number(self.number(1)?)),
            b'M' => Some(Value::Number(self.number(2)?)),
            b'J' => Some(Value::Number(self.number(4)?)),
            0x8a => Some(Value::Number(self.number(1).and_then(|width| self.number(width))?)), // LONG1
            b'U' | 0x8c => Some(self.text(1)?),
            b'X' | b'T' => Some(self.text(4)?),
            b'c' => Some(self.line().and_then(|_| self.line())?), // GLOBAL: the name without its module
            0x93 | b'R' | 0x81 => self.pop(Some(2))?.pop(), // STACK_GLOBAL, REDUCE and NEWOBJ keep their last part
            b'Q' => None,                                   // BINPERSID: the tuple already is a storage
            b'b' => self.pop(Some(1)).map(|_| None)?,       // BUILD
            b')' => Some(tuple(&[])),
            b't' => Some(tuple(&self.pop(None)?)),
            0x85..=0x87 => Some(tuple(&self.pop(Some(usize::from(opcode - 0x84)))?)),
            b'q' | b'r' | 0x94 => {
                let key =
                    if opcode == 0x94 { self.memo.len() } else { self.number(if opcode == b'q' { 1 } else { 4 })? };
                self.memo.insert(key, self.stack.last()?.clone()); // BINPUT, LONG_BINPUT, MEMOIZE
                None
            }
            b'h' | b'j' => {
                let key = self.number(if opcode == b'h' { 1 } else { 4 })?;
                Some(self.memo.get(&key)?.clone()) // BINGET, LONG_BINGET
            }
            b'a' | b'e' => {
                let items = self.pop((opcode == b'a').then_some(1))?; // APPEND, APPENDS
                for item in items {
                    if let Value::Text(text) = item {
                        self.contents.listed.push(text);
                    }
                }
                None
            }
            b's' | b'u' => {
                for pair in self.pop((opcode == b's').then_some(2))?.chunks(2) {
                    if let [Value::Text(name), Value::Tensor(tensor)] = pair {
                        self.contents.tensors.push((name.clone(), tensor.clone())); // SETITEM, SETITEMS
                    }
                }
                None
            }
            _ => return None,
        };
        self.stack.extend(pushed);
        Some(())
    }
}

/// Reads one pickle, and leaves `bytes` just past it. `None` if it is damaged or is not plain data.
pub fn read(bytes: &mut &[u8]) -> Option<Contents> {
    let mut machine =
        Machine { bytes, stack: Vec::new(), marks: Vec::new(), memo: HashMap::new(), contents: Contents::default() };
    loop {
        match machine.take(1)?[0] {
            b'.' => return Some(machine.contents),
            opcode => machine.step(opcode)?,
        }
    }
}
