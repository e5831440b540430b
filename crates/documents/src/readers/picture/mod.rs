//! PNG, JPEG and TIFF files. Each picture in one is a page, which has no text until it is recognised.

mod fax;
mod jpeg;
mod sheet;
mod tagged;

use std::io::Cursor;

use image::metadata::Orientation;
use image::{DynamicImage, ImageDecoder, ImageError, ImageReader};

use crate::extracted::Prose;
use crate::limits::MAX_PIXELS;
use crate::readers::pdf;
use crate::readers::signatures::is_tiff;
use crate::refusal::Refusal;
use crate::transcript::Scans;
use hare_core::corpus::origin::fingerprint_of;
pub use sheet::Frame;
use sheet::{Samples, Sheet};

pub fn read(bytes: &[u8], scans: &mut Scans) -> Result<Prose, Refusal> {
    let pages = frames(bytes)?.len();
    if jpeg::is_cut_off(bytes) {
        return Err(Refusal::InvalidPicture);
    }
    let prose = pdf::of_pictures(pages, scans)?;
    Ok(Prose { fingerprint: Some(fingerprint_of(bytes)), ..prose })
}

/// One for each page, from the file's headers alone.
pub fn frames(bytes: &[u8]) -> Result<Vec<Frame>, Refusal> {
    if is_tiff(bytes) { tagged::frames(bytes) } else { Ok(vec![frame_of(&mut decoder(bytes)?)?]) }
}

/// One page as a PDF, so that it is drawn as any other page is.
pub fn as_pdf(bytes: &[u8], frame: Frame) -> Result<Vec<u8>, Refusal> {
    let samples = if is_tiff(bytes) { tagged::samples(bytes, frame)? } else { samples(bytes)? };
    Ok(Sheet { frame, samples }.into_pdf())
}

fn refusal(error: ImageError) -> Refusal {
    match error {
        ImageError::Limits(_) => Refusal::TooManyPixels,
        _ => Refusal::InvalidPicture,
    }
}

fn decoder(bytes: &[u8]) -> Result<impl ImageDecoder, Refusal> {
    let reader = ImageReader::new(Cursor::new(bytes)).with_guessed_format().map_err(|_| Refusal::InvalidPicture)?;
    reader.into_decoder().map_err(refusal)
}

fn check_size(width: u32, height: u32) -> Result<(), Refusal> {
    match u64::from(width) * u64::from(height) {
        0 => Err(Refusal::InvalidPicture),
        1..=MAX_PIXELS => Ok(()),
        _ => Err(Refusal::TooManyPixels),
    }
}

fn frame_of(decoder: &mut impl ImageDecoder) -> Result<Frame, Refusal> {
    let (width, height) = decoder.dimensions();
    check_size(width, height)?;
    let orientation = decoder.orientation().unwrap_or(Orientation::NoTransforms).to_exif();
    Ok(Frame { index: 0, width, height, pixel_height: 1.0, orientation })
}

fn samples(bytes: &[u8]) -> Result<Samples, Refusal> {
    let picture = DynamicImage::from_decoder(decoder(bytes)?).map_err(refusal)?;
    let colour = picture.color();
    let channels = usize::from(colour.channel_count());
    let data = match picture.as_flat_samples_u16() {
        Some(wide) => wide.samples.iter().map(|sample| (sample >> 8) as u8).collect(),
        None => picture.into_bytes(),
    };
    Ok(if colour.has_alpha() { Samples::on_white(&data, channels) } else { Samples { channels, bits: 8, data } })
}
