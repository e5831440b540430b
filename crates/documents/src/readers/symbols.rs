//! Fonts that draw signs at the codes of letters: in Symbol, the `m` of `mg` is a μ.
//!
//! Where a font has many weights of one arrow, tick or box, all become the plain sign that one would search for.

/// The characters of the codes from 32 on, in rows of 32. Code 32 is a space; any other space marks an unused code.
type Table = [&'static str; 7];

const SYMBOL: Table = [
    " !∀#∃%&∋()*+,−./0123456789:;<=>?",
    "≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_",
    "‾αβχδεφγηιϕκλμνοπθρστυϖωξψζ{|}~",
    "",
    "€ϒ′≤/∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…⏐⎯↵",
    "ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓",
    "◊⟨®©™∑⎛⎜⎝⎡⎢⎣⎧⎨⎩⎪ ⟩∫⌠⎮⌡⎞⎟⎠⎤⎥⎦⎫⎬⎭",
];

const WINGDINGS: Table = [
    " ✏✂✂👓🔔📖🕯☎✆✉✉📪📫📬📭📁📂📄📄📄🗄⌛⌨🖱🖲💻🖴💾💾✇✍",
    "✍✌👌👍👎☜☞☝☟🖐☺😐☹💣☠🏳🏱✈☼💧❄✝✞✝✠✡☪☯🕉☸♈♉",
    "♊♋♌♍♎♏♐♑♒♓&&●○■☐☐☐☐⬧⧫◆❖⬥☒⌂⌘❀✿❝❞▯",
    "⓪①②③④⑤⑥⑦⑧⑨⑩⓿❶❷❸❹❺❻❼❽❾❿❧❧❧❧❧❧❧❧·•",
    "▪○○○◉◎○▪☐✦✦★✶✴✹✵⌖⌖⟡⌑⯑✪✰🕐🕑🕒🕓🕔🕕🕖🕗🕘",
    "🕙🕚🕛↲↳↰↱⬑⬏⬐⬎❖❖❧❧❧❧❧❧❧❧⌫⌦⮘➢⮙⮛←→↑↓←",
    "→↑↓↖↗↙↘←→↑↓↖↗↙↘⇦⇨⇧⇩⬄⇳⬁⬀⬃⬂▭▫✗✓☒☑⊞",
];

const WINGDINGS_2: Table = [
    " 🖊🖋🖌🖍✂✂☎✆📄📄📄📄📄📄📄📄📄📋🗑🗔🖵🖨📠💿✇🖱🖱👍👎☜☞",
    "☚☛☜☞☚☛☝☟☝☟☝☟☝☟🖐✗✓☒☑☒☒⊗⊗⊘⊘&&&&‽‽‽",
    "‽❧❧❧❧❧❧❧❧⓪①②③④⑤⑥⑦⑧⑨⑩⓿❶❷❸❹❺❻❼❽❾❿",
    "☉○☽☾⸿✝✝🕜🕝🕞🕟🕠🕡🕢🕣🕤🕥🕦🕧❖❖·••●○○○○⊙◉▪",
    "▪■■☐☐☐☐▣▣▣▣▣⬩⬩⬥◇◈◈◈◈⬪⬪⬪⬧◊◊◖◗⯊⯋■◆",
    "⬟⬟⬣⬢⯃⯄+++++++×××××××************",
    "*****✦✦✦✦★★✶✶✴✴✹✹✦✦✯✶✹✦✦※⁂",
];

const WINGDINGS_3: Table = [
    " ←→↑↓↖↗↙↘⇤⇥⤒⤓↖↘⇞⇟↔↕⇠⇢⇡⇣↯↲↳↰↱⬑⬏⬐⬎",
    "↵↳↵↳⇆⇅↹⇅⇇⇉⇈⇊↶↷↶↷↻↺⎋⌤⌃⌥␣⍽⇪⇪⇦⇨⇦⇨⇦⇨",
    "⇦⇨⇦⇨⇦⇨←→↑↓↖↗↙↘↔↕▲▼△▽◀▶◁▷◣◢◤◥◀▶▲",
    "▼▲▼◀▶⮜➤⮝⮟←→↑↓←→↑↓←→↑↓←→↑↓←→↑↓←→↑",
    "↓←→↑↓←→←→←→→    →→→→←→↑↓←→↑↓←→↑↓",
    "↓←→↑↓←→↑↓↲↳↰↱⬑⬏⬐⬎←→↑↓↖↗↙↘←→↑↓↖↗↙",
    "↘←→↑↓↖↗↙↘←→↑↓←→↑↓",
];

/// Only its signs. The rest are small pictures.
const WEBDINGS: Table = ["                   ◀▶▲▼     ■●", "", " ✓ ☐   ■      ●   ✗?    ⊘⊖  |", "", "", "", ""];

const DINGBATS: Table = [
    " ✁✂✃✄☎✆✇✈✉☛☞✌✍✎✏✐✑✒✓✓✗✗✗✗✙✚✛✜✝✞✟",
    "✠✡✢✣✤✥✦✧★✩✪✫✬✭✮✯✰✱✲✳✴✵✶✷✸✹✺✻✼✽✾✿",
    "❀❁❂❃❄❅❆❇❈❉❊❋●○■☐☐☐☐▲▼◆❖◗❘❙❚❛❜❝❞",
    "❨❩❪❫❬❭❮❯❰❱❲❳❴❵",
    " ❡❢❣❤❥❦❧♣♦♥♠①②③④⑤⑥⑦⑧⑨⑩❶❷❸❹❺❻❼❽❾❿",
    "①②③④⑤⑥⑦⑧⑨⑩❶❷❸❹❺❻❼❽❾❿→→↔↕↘→↗→→→→→",
    "→→➢➢➤➥➦→→⇨⇨⇨⇨⇨⇨⇨ ⇨➲➳➴➵➶➷➸➹→→→→⇒",
];

/// Its codes from 0x80 to 0x9F, where it differs from Latin-1.
const WINDOWS_1252: &str = "€ ‚ƒ„…†‡ˆ‰Š‹Œ Ž  ‘’“”•–—˜™š›œ žŸ";

/// A PDF names a font as in `ABCDEF+Wingdings-Regular` or `SymbolMT,Bold`. Segoe UI Symbol and its like have
/// Unicode's own codes, so the whole name must match.
fn table_of(font_name: &str) -> Option<&'static Table> {
    let name = font_name.rsplit('+').next()?;
    let letters = name.chars().filter(char::is_ascii_alphanumeric);
    let name: String = letters.map(|letter| letter.to_ascii_lowercase()).collect();
    let mut family = name.as_str();
    for ending in ["identityh", "italic", "oblique", "bold", "regular", "medium", "mt", "std", "itc", "bt", "ps"] {
        family = family.strip_suffix(ending).unwrap_or(family);
    }
    match family {
        "symbol" | "symbolset" | "standardsymbols" | "standardsymbolsl" | "standardsyml" | "euclidsymbol" => {
            Some(&SYMBOL)
        }
        "wingdings" | "wingdings1" => Some(&WINGDINGS),
        "wingdings2" => Some(&WINGDINGS_2),
        "wingdings3" => Some(&WINGDINGS_3),
        "webdings" => Some(&WEBDINGS),
        "zapfdingbats" | "itczapfdingbats" | "dingbats" | "monotypesorts" | "d050000l" => Some(&DINGBATS),
        _ => None,
    }
}

fn look_up(table: &Table, code: u8) -> Option<char> {
    let place = usize::from(code.checked_sub(b' ')?);
    table[place / 32].chars().nth(place % 32).filter(|&sign| sign != ' ' || code == b' ')
}

/// What a font of signs draws for a code. `None` for any other font, and for a code with no known sign.
pub fn from_symbol_font(font_name: &str, code: u8) -> Option<char> {
    look_up(table_of(font_name)?, code)
}

pub fn is_symbol_font(font_name: &str) -> bool {
    table_of(font_name).is_some()
}

/// What a text shows when it is set in a font. A code is stored as itself, as the character that Windows-1252 has
/// for it, or at U+F000 plus the code. One with no known sign becomes U+FFFD, so that its neighbours stay apart.
pub fn as_drawn(font_name: &str, text: &str) -> String {
    let Some(table) = table_of(font_name) else { return text.to_owned() };
    let drawn = |character: char| match code_of(character) {
        Some(_) if character.is_whitespace() => character,
        Some(code) if character.is_alphanumeric() || character > '\u{e000}' => {
            look_up(table, code).unwrap_or(char::REPLACEMENT_CHARACTER)
        }
        Some(code) => look_up(table, code).unwrap_or(character),
        None => character,
    };
    text.chars().map(drawn).collect()
}

fn code_of(character: char) -> Option<u8> {
    match u32::from(character) {
        point @ (0..=0xff | 0xf000..=0xf0ff) => Some(point as u8),
        _ => (0x80..).zip(WINDOWS_1252.chars()).find(|&(_, known)| known == character).map(|(code, _)| code),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn signs_that_carry_meaning_are_named() {
        let cases = [
            ("Symbol", b'm', 'μ'),
            ("ABCDEF+SymbolMT,Bold", 0xb3, '≥'),
            ("Symbol", 0xf2, '∫'),
            ("Wingdings-Regular", 0xe0, '→'),
            ("Wingdings", 0xa8, '☐'),
            ("Wingdings", 0xfc, '✓'),
            ("Wingdings", 0xfe, '☑'),
            ("Wingdings 2", b'R', '☑'),
            ("Wingdings 2", 0xa3, '☐'),
            ("Wingdings 3", b'"', '→'),
            ("Webdings", b'a', '✓'),
            ("Webdings", b'r', '✗'),
            ("ZapfDingbats", b'4', '✓'),
        ];
        for (font, code, sign) in cases {
            assert_eq!(from_symbol_font(font, code), Some(sign), "{font} {code:x}");
        }
    }

    #[test]
    fn other_fonts_and_unused_codes_have_no_sign() {
        assert_eq!(from_symbol_font("Segoe UI Symbol", b'm'), None);
        assert_eq!(from_symbol_font("Symbol", 0xf0), None);
        assert_eq!(from_symbol_font("Symbol", 9), None);
    }
}
