//! TIFF, which holds any number of pages.

use std::io::Cursor;

use tiff::decoder::ifd::Value;
use tiff::decoder::{Decoder, DecodingResult, Limits};
use tiff::tags::Tag;
use tiff::{ColorType, TiffError};

use super::sheet::{Frame, Samples};
use super::{check_size, fax};
use crate::limits::{MAX_PAGES, MAX_PART_BYTES};
use crate::refusal::Refusal;

pub type Tiff<'a> = Decoder<Cursor<&'a [u8]>>;

const THUMBNAIL: u32 = 1;

pub fn refusal(error: TiffError) -> Refusal {
    match error {
        TiffError::LimitsExceeded => Refusal::TooManyPixels,
        TiffError::UnsupportedError(_) => Refusal::UnusualTiff,
        _ => Refusal::InvalidPicture,
    }
}

fn open(bytes: &[u8]) -> Result<Tiff<'_>, Refusal> {
    let mut limits = Limits::default();
    limits.decoding_buffer_size = MAX_PART_BYTES as usize;
    limits.intermediate_buffer_size = MAX_PART_BYTES as usize;
    Ok(Decoder::new(Cursor::new(bytes)).map_err(refusal)?.with_limits(limits))
}

pub fn number(tiff: &mut Tiff, tag: Tag) -> Option<u32> {
    tiff.find_tag_unsigned(tag).ok()?
}

fn pixel_height(tiff: &mut Tiff) -> Option<f64> {
    let mut resolution = |tag| match tiff.find_tag(tag).ok()?? {
        Value::Rational(dots, length) => Some(f64::from(dots) / f64::from(length)),
        _ => None,
    };
    let ratio = resolution(Tag::XResolution)? / resolution(Tag::YResolution)?;
    (0.25..=4.0).contains(&ratio).then_some(ratio)
}

pub fn frames(bytes: &[u8]) -> Result<Vec<Frame>, Refusal> {
    let mut tiff = open(bytes)?;
    let mut frames = Vec::new();
    for index in 0.. {
        let (width, height) = tiff.dimensions().map_err(refusal)?;
        check_size(width, height)?;
        if number(&mut tiff, Tag::NewSubfileType).unwrap_or(0) & THUMBNAIL == 0 {
            let pixel_height = pixel_height(&mut tiff).unwrap_or(1.0);
            let orientation = number(&mut tiff, Tag::Orientation).unwrap_or(1) as u8;
            frames.push(Frame { index, width, height, pixel_height, orientation });
        }
        if !tiff.more_images() {
            break;
        }
        tiff.next_image().map_err(refusal)?;
    }
    match frames.len() {
        0 => Err(Refusal::InvalidPicture),
        1..=MAX_PAGES => Ok(frames),
        count => Err(Refusal::TooManyPages(count)),
    }
}

pub fn samples(bytes: &[u8], frame: Frame) -> Result<Samples, Refusal> {
    let mut tiff = open(bytes)?;
    tiff.seek_to_image(frame.index).map_err(refusal)?;
    if let Some(samples) = fax::samples(&mut tiff, bytes, frame)? {
        return Ok(samples);
    }
    let colour = tiff.colortype().map_err(refusal)?;
    let data = match tiff.read_image().map_err(refusal)? {
        DecodingResult::U8(data) => data,
        DecodingResult::U16(wide) => wide.iter().map(|sample| (sample >> 8) as u8).collect(),
        _ => return Err(Refusal::UnusualTiff),
    };
    let has_one_plane = data.len() == frame.width as usize * frame.height as usize;
    Ok(match colour {
        ColorType::Gray(bits @ (1 | 2 | 4)) => Samples { channels: 1, bits, data },
        // Where the colours are stored apart, only the first is decoded.
        _ if has_one_plane => Samples { channels: 1, bits: 8, data },
        ColorType::RGB(8 | 16) => Samples { channels: 3, bits: 8, data },
        ColorType::CMYK(8 | 16) => Samples { channels: 4, bits: 8, data },
        ColorType::YCbCr(8) => Samples { channels: 1, bits: 8, data: data.into_iter().step_by(3).collect() },
        ColorType::GrayA(8 | 16) | ColorType::Multiband { bit_depth: 8 | 16, num_samples: 2 } => {
            Samples::on_white(&data, 2)
        }
        ColorType::RGBA(8 | 16) => Samples::on_white(&data, 4),
        _ => return Err(Refusal::UnusualTiff),
    })
}
