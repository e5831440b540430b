//! Symbol, Wingdings and ZapfDingbats, whose signs a file often passes off as the letters that have their codes.

use hayro_font::hayro_syntax::object::{Dict, Name};

use super::objects::has_name;
use crate::readers::symbols::{from_symbol_font, is_symbol_font};

/// MathTime's italic has upright Greek capitals in place of digits, under names such as `Delta1` that no list knows.
pub fn is_math_time(font: &Dict) -> bool {
    font.get::<Name>("BaseFont")
        .is_some_and(|name| ["MTMI", "MTMIB", "RBLMI"].iter().any(|own| name.as_str().ends_with(own)))
}

pub fn math_time_capital(code: u32) -> Option<char> {
    "ΓΔΘΛΞΠΣΥΦΨ".chars().nth(code.checked_sub('0'.into())? as usize)
}

pub struct SymbolFont {
    /// By the font's own codes.
    signs: Vec<Option<char>>,
    /// The file's strings hold the font's own codes, as far as its dictionary tells.
    keeps_codes: bool,
    /// All that names its glyphs is an encoding for letters.
    is_encoded_as_letters: bool,
}

impl SymbolFont {
    /// `None` for a font of letters.
    pub fn of(font: &Dict) -> Option<Self> {
        let name = font.get::<Name>("BaseFont")?;
        if !is_symbol_font(name.as_str()) {
            return None;
        }
        let sign = |code| from_symbol_font(name.as_str(), code);
        let encoding = font.get::<Dict>("Encoding").unwrap_or_default();
        let keeps_codes = !has_name(font, "Subtype", "Type0") && !encoding.contains_key("Differences");
        let is_encoded_as_letters = keeps_codes && font.contains_key("Encoding") && !font.contains_key("ToUnicode");
        Some(Self { signs: (0..=u8::MAX).map(sign).collect(), keeps_codes, is_encoded_as_letters })
    }

    /// The sign that `code` draws, where what the file has `named` it is wrong or lacking.
    pub fn correct(&self, code: u32, named: Option<&str>) -> Option<char> {
        let own_code = match named.map(str::parse::<char>) {
            _ if self.is_encoded_as_letters => code,
            None if self.keeps_codes => code,
            Some(Ok(private @ '\u{f020}'..='\u{f0ff}')) => u32::from(private) - 0xf000,
            Some(Ok(letter)) if self.keeps_codes && u32::from(letter) == code => code,
            Some(Ok(letter @ '!'..='ÿ')) if !self.draws(letter) => u32::from(letter),
            _ => return None,
        };
        *self.signs.get(own_code as usize)?
    }

    fn draws(&self, character: char) -> bool {
        // The glyphs `mu` and `minus` are also named as the micro sign and the hyphen.
        let twin = match character {
            'µ' => 'μ',
            '-' => '−',
            other => other,
        };
        self.signs.contains(&Some(character)) || self.signs.contains(&Some(twin))
    }
}
