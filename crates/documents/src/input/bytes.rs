//! A file's content as it arrives.

use std::io::Read;

pub type Bytes = Box<dyn Read + Send>;
