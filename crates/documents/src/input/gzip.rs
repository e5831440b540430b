//! Unzips a gzipped file, and stops at one that grows beyond reason.

use std::io::{self, Read};

use flate2::read::MultiGzDecoder;

pub const MAGIC: [u8; 2] = [0x1f, 0x8b];
/// Any file may grow to this.
const FREE_BYTES: u64 = 64 << 20;
/// Past that, it may grow at most this many times. Text grows about five.
const MAX_INFLATION: u64 = 200;

struct Counted<R> {
    reader: R,
    count: u64,
}

impl<R: Read> Read for Counted<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.reader.read(buffer)?;
        self.count += count as u64;
        Ok(count)
    }
}

pub struct Inflater<R>(Counted<MultiGzDecoder<Counted<R>>>);

impl<R: Read> Inflater<R> {
    pub fn new(reader: R) -> Self {
        let compressed = Counted { reader, count: 0 };
        Self(Counted { reader: MultiGzDecoder::new(compressed), count: 0 })
    }
}

impl<R: Read> Read for Inflater<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let inflated = &mut self.0;
        let compressed = inflated.reader.get_ref();
        if inflated.count > FREE_BYTES.max(compressed.count * MAX_INFLATION) {
            let cause = "the file unzips to over 200 times its size, which is the limit; unzip it first";
            return Err(io::Error::other(cause));
        }
        inflated.read(buffer)
    }
}
