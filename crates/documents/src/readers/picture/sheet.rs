//! A picture as a page.

/// In square inches: a letter's. A picture's own resolution is too often missing or wrong to go by.
const PAGE_AREA: f64 = 8.5 * 11.0;
/// A picture with fewer pixels is a part of a page, and is not stretched to fill one.
const LEAST_DOTS_PER_INCH: f64 = 100.0;

/// What a file's header says of one picture.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Frame {
    /// Its position among all the pictures of a TIFF, thumbnails too.
    pub index: usize,
    pub width: u32,
    pub height: u32,
    /// In widths of a pixel. A fax's are often twice as high as wide.
    pub pixel_height: f64,
    /// As Exif and TIFF number the ways to turn it.
    pub orientation: u8,
}

impl Frame {
    fn unturned_size(self) -> [f64; 2] {
        let (width, height) = (f64::from(self.width), f64::from(self.height) * self.pixel_height);
        let dots_per_inch = (width * height / PAGE_AREA).sqrt().max(LEAST_DOTS_PER_INCH);
        [width, height].map(|dots| (dots * 72.0 / dots_per_inch).max(1.0))
    }

    /// Clockwise. No camera or scanner asks for a mirror image.
    fn degrees(self) -> u32 {
        match self.orientation {
            6 => 90,
            3 => 180,
            8 => 270,
            _ => 0,
        }
    }

    /// In points, as a viewer turns it.
    pub fn size(self) -> [f32; 2] {
        let [width, height] = self.unturned_size().map(|points| points as f32);
        if self.degrees().is_multiple_of(180) { [width, height] } else { [height, width] }
    }
}

/// Rows from the top, each starting on a byte.
pub struct Samples {
    /// Grey, RGB or CMYK.
    pub channels: usize,
    pub bits: u8,
    pub data: Vec<u8>,
}

impl Samples {
    /// The last of each pixel's `channels` is its opacity.
    pub fn on_white(data: &[u8], channels: usize) -> Self {
        let mut flat = Vec::with_capacity(data.len() / channels * (channels - 1));
        for pixel in data.chunks_exact(channels) {
            let opacity = u16::from(pixel[channels - 1]);
            let over_white = |&value: &u8| 255 - (u16::from(255 - value) * opacity / 255) as u8;
            flat.extend(pixel[..channels - 1].iter().map(over_white));
        }
        Self { channels: channels - 1, bits: 8, data: flat }
    }
}

pub struct Sheet {
    pub frame: Frame,
    pub samples: Samples,
}

fn stream(entries: &str, content: &[u8]) -> Vec<u8> {
    [format!("<< {entries} /Length {} >>\nstream\n", content.len()).as_bytes(), content, b"\nendstream"].concat()
}

impl Sheet {
    pub fn into_pdf(self) -> Vec<u8> {
        let Self { frame, samples: Samples { channels, bits, data } } = self;
        let [width, height] = frame.unturned_size();
        let space = match channels {
            1 => "DeviceGray",
            3 => "DeviceRGB",
            _ => "DeviceCMYK",
        };
        let size = format!("/MediaBox [0 0 {width:.4} {height:.4}] /Rotate {}", frame.degrees());
        let pixels = format!("/Width {} /Height {}", frame.width, frame.height);
        let objects = [
            b"<< /Type /Catalog /Pages 2 0 R >>".to_vec(),
            b"<< /Type /Pages /Kids [3 0 R] /Count 1 >>".to_vec(),
            format!("<< /Type /Page /Parent 2 0 R {size} /Contents 4 0 R /Resources << /XObject << /P 5 0 R >> >> >>")
                .into(),
            stream("", format!("{width:.4} 0 0 {height:.4} 0 0 cm /P Do").as_bytes()),
            stream(&format!("/Subtype /Image {pixels} /ColorSpace /{space} /BitsPerComponent {bits}"), &data),
        ];
        drop(data);
        let mut file = b"%PDF-1.7\n".to_vec();
        let mut table = "xref\n0 6\n0000000000 65535 f \n".to_owned();
        for (number, object) in (1..).zip(objects) {
            table += &format!("{:010} 00000 n \n", file.len());
            file.extend(format!("{number} 0 obj\n").bytes());
            file.extend(object);
            file.extend(b"\nendobj\n");
        }
        table += &format!("trailer\n<< /Size 6 /Root 1 0 R >>\nstartxref\n{}\n%%EOF\n", file.len());
        file.extend(table.bytes());
        file
    }
}
