//! An RTF file's fonts, which decide what its bytes mean.

use std::collections::HashMap;

use encoding_rs::{Encoding, WINDOWS_1252};

use crate::readers::symbols::{as_drawn, is_symbol_font};

/// Windows' character sets, and their code pages.
const CODE_PAGES: [(i32, i32); 15] = [
    (77, 10000),
    (128, 932),
    (129, 949),
    (134, 936),
    (136, 950),
    (161, 1253),
    (162, 1254),
    (163, 1258),
    (177, 1255),
    (178, 1256),
    (186, 1257),
    (204, 1251),
    (222, 874),
    (238, 1250),
    (254, 437),
];
const MAX_NAME_BYTES: usize = 100;

#[derive(Default)]
struct Font {
    name: String,
    code_page: Option<i32>,
}

#[derive(Default)]
pub struct Fonts {
    by_number: HashMap<i32, Font>,
    /// The one that the table is describing.
    last: i32,
    default: i32,
    code_page: Option<i32>,
}

impl Fonts {
    /// Takes the words of the file's header and of its table of fonts.
    pub fn describe(&mut self, word: &str, number: i32) {
        match word {
            "deff" => self.default = number,
            "ansicpg" if number > 0 => self.code_page = Some(number),
            "mac" => self.code_page = Some(10000),
            "pc" => self.code_page = Some(437),
            "pca" => self.code_page = Some(850),
            "f" => {
                self.last = number;
                self.by_number.insert(number, Font::default());
            }
            "cpg" => self.by_number.entry(self.last).or_default().code_page = Some(number),
            "fcharset" => {
                let known = CODE_PAGES.iter().find(|&&(set, _)| set == number);
                self.by_number.entry(self.last).or_default().code_page = known.map(|&(_, page)| page);
            }
            _ => {}
        }
    }

    pub fn add_to_name(&mut self, byte: u8) {
        let name = &mut self.by_number.entry(self.last).or_default().name;
        if name.len() < MAX_NAME_BYTES {
            name.push(char::from(byte));
        }
    }

    fn font(&self, number: Option<i32>) -> Option<&Font> {
        self.by_number.get(&number.unwrap_or(self.default))
    }

    /// In a code page that is not known, each byte outside ASCII becomes U+FFFD.
    pub fn decoded(&self, font: Option<i32>, bytes: &[u8]) -> String {
        let font = self.font(font);
        if let Some(font) = font.filter(|font| is_symbol_font(&font.name)) {
            return as_drawn(&font.name, &WINDOWS_1252.decode_without_bom_handling(bytes).0);
        }
        let page = font.and_then(|font| font.code_page).or(self.code_page).unwrap_or(1252);
        let encoding: Option<&Encoding> = u16::try_from(page).ok().and_then(codepage::to_encoding);
        match encoding.filter(|encoding| encoding.is_ascii_compatible()) {
            Some(encoding) => encoding.decode_without_bom_handling(bytes).0.into_owned(),
            None => bytes.iter().map(|&byte| if byte.is_ascii() { char::from(byte) } else { '\u{fffd}' }).collect(),
        }
    }

    /// Only the private codes of a symbol font need it; any other is Unicode's own.
    pub fn drawn(&self, font: Option<i32>, character: char) -> String {
        let font = self.font(font).filter(|_| ('\u{f000}'..='\u{f0ff}').contains(&character));
        as_drawn(font.map_or("", |font| &font.name), &character.to_string())
    }
}
