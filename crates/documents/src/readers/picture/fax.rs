//! A TIFF that is compressed as a fax. The `tiff` crate reads only Group 4, and in only one order of bits.

use hayro_ccitt::{DecodeSettings, Decoder, DecoderContext, EncodingMode};
use tiff::tags::Tag;

use super::sheet::{Frame, Samples};
use super::tagged::{Tiff, number, refusal};
use crate::refusal::Refusal;

const HUFFMAN: u32 = 2;
const GROUP_3: u32 = 3;
const GROUP_4: u32 = 4;
const GROUP_3_OPTIONS: Tag = Tag::Unknown(292);
const TWO_DIMENSIONAL: u32 = 1;
const LOWEST_BIT_FIRST: u32 = 2;
const BLACK_IS_ZERO: u32 = 1;

struct Rows<'a> {
    unfilled: std::slice::ChunksExactMut<'a, u8>,
    ink: u8,
}

impl Decoder for Rows<'_> {
    fn push_row(&mut self, changes: &[u32]) {
        let Some(row) = self.unfilled.next() else { return };
        for run in changes.chunks(2) {
            let end = run.get(1).map_or(row.len(), |&end| end as usize);
            row.get_mut(run[0] as usize..end).unwrap_or_default().fill(self.ink);
        }
    }
}

/// `None` for any other compression.
pub fn samples(tiff: &mut Tiff, bytes: &[u8], frame: Frame) -> Result<Option<Samples>, Refusal> {
    let compression = number(tiff, Tag::Compression).unwrap_or(1);
    let encoding = match compression {
        GROUP_3 if number(tiff, GROUP_3_OPTIONS).unwrap_or(0) & TWO_DIMENSIONAL != 0 => EncodingMode::Group3_2D,
        HUFFMAN | GROUP_3 => EncodingMode::Group3_1D,
        GROUP_4 => EncodingMode::Group4,
        _ => return Ok(None),
    };
    let offsets = tiff.get_tag_u64_vec(Tag::StripOffsets).map_err(|_| Refusal::UnusualTiff)?;
    let lengths = tiff.get_tag_u64_vec(Tag::StripByteCounts).map_err(refusal)?;
    let rows_per_strip = number(tiff, Tag::RowsPerStrip).unwrap_or(u32::MAX).clamp(1, frame.height);
    let is_reversed = number(tiff, Tag::FillOrder) == Some(LOWEST_BIT_FIRST);
    let ink = if number(tiff, Tag::PhotometricInterpretation) == Some(BLACK_IS_ZERO) { u8::MAX } else { 0 };
    let width = frame.width as usize;
    let mut data = vec![!ink; width * frame.height as usize];
    for (strip, (offset, length)) in data.chunks_mut(width * rows_per_strip as usize).zip(offsets.iter().zip(lengths)) {
        let coded =
            bytes.get(*offset as usize..offset.saturating_add(length) as usize).ok_or(Refusal::InvalidPicture)?;
        let coded: Vec<u8> = coded.iter().map(|byte| if is_reversed { byte.reverse_bits() } else { *byte }).collect();
        let settings = DecodeSettings {
            columns: frame.width,
            rows: (strip.len() / width) as u32,
            end_of_block: true,
            end_of_line: compression == GROUP_3,
            rows_are_byte_aligned: compression == HUFFMAN,
            encoding,
            strict: false,
        };
        let mut rows = Rows { unfilled: strip.chunks_exact_mut(width), ink };
        let decoded = hayro_ccitt::decode(&coded, &mut rows, &mut DecoderContext::new(settings));
        // A page whose end is missing must not pass for a whole one.
        if decoded.is_err() && rows.unfilled.len() > 1 {
            return Err(Refusal::InvalidPicture);
        }
    }
    Ok(Some(Samples { channels: 1, bits: 8, data }))
}
