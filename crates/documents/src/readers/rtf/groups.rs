//! What the text of an RTF group is for, and how it looks.

use crate::readers::scripts::Position;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Purpose {
    /// Whatever the group around it is for.
    #[default]
    Text,
    Skipped,
    /// Its own text is no text, but groups within it may be.
    Wrapper,
    Fonts,
    Field,
    Gathered(Part),
}

/// Text that is gathered apart, and put in its place when its group ends.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Part {
    Title,
    Note,
    Margin,
    TextBox,
    ListLabel,
    Instruction,
    ListEntry,
    Numerator,
    Denominator,
    Bracketed,
    Radicand,
}

const SKIPPED: &str = "colortbl stylesheet listtable listoverridetable revtbl rsidtbl filetbl pict nonshppict objdata \
    shprslt sp xe tc txe rxe annotation atnid atnauthor nonesttables pn pnseclvl ftnsep ftnsepc ftncn aftnsep aftnsepc \
    aftncn mmathPict mmathPr mfPr mdPr mradPr mctrlPr msSupPr msSubPr msSubSupPr mfuncPr moMathParaPr mmPr maccPr \
    mlimLoc msubHide msupHide mgrow";

/// That of the group which starts with this word, if the word gives it one.
pub fn purpose_of(word: &str) -> Option<Purpose> {
    Some(Purpose::Gathered(match word {
        "fonttbl" => return Some(Purpose::Fonts),
        "field" => return Some(Purpose::Field),
        "info" | "shpinst" | "do" | "formfield" | "nesttableprops" => return Some(Purpose::Wrapper),
        "moMath" | "moMathPara" | "fldrslt" => return Some(Purpose::Text),
        "title" => Part::Title,
        "footnote" => Part::Note,
        "header" | "headerl" | "headerr" | "headerf" | "footer" | "footerl" | "footerr" | "footerf" => Part::Margin,
        "shptxt" | "dptxbxtext" => Part::TextBox,
        "listtext" | "pntext" => Part::ListLabel,
        "fldinst" => Part::Instruction,
        "ffl" => Part::ListEntry,
        "mnum" => Part::Numerator,
        "mden" => Part::Denominator,
        "md" => Part::Bracketed,
        "mrad" => Part::Radicand,
        _ => return SKIPPED.split(' ').any(|skipped| skipped == word).then_some(Purpose::Skipped),
    }))
}

#[derive(Clone, Copy, Default)]
pub struct Look {
    pub font: Option<i32>,
    pub is_hidden: bool,
    pub is_deleted: bool,
    pub position: Position,
}

impl Look {
    /// Takes a word that sets how text looks, and ignores any other.
    pub fn set(&mut self, word: &str, number: Option<i32>) {
        let is_on = number != Some(0);
        // In half points. Smaller shifts only align fonts.
        let is_shifted = number.unwrap_or(6) >= 4;
        match word {
            "plain" => *self = Self::default(),
            "f" => self.font = number,
            "v" => self.is_hidden = is_on,
            "deleted" | "mvf" => self.is_deleted = is_on,
            "super" | "msup" if is_on => self.position = Position::Raised,
            "sub" | "msub" if is_on => self.position = Position::Lowered,
            "up" if is_shifted => self.position = Position::Raised,
            "dn" if is_shifted => self.position = Position::Lowered,
            "nosupersub" | "super" | "sub" => self.position = Position::Level,
            "up" | "dn" if !is_on => self.position = Position::Level,
            _ => {}
        }
    }

    pub fn is_shown(self) -> bool {
        !self.is_hidden && !self.is_deleted
    }
}

/// The character that a control word stands for.
pub fn sign_of(word: &str) -> Option<&'static str> {
    Some(match word {
        "~" => "\u{a0}",
        "_" => "-",
        "emdash" => "—",
        "endash" => "–",
        "emspace" | "enspace" | "qmspace" => " ",
        "bullet" => "•",
        "lquote" => "‘",
        "rquote" => "’",
        "ldblquote" => "“",
        "rdblquote" => "”",
        "zwj" => "\u{200d}",
        "zwnj" => "\u{200c}",
        _ => return None,
    })
}
