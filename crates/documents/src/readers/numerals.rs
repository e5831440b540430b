//! The ways in which a list writes its numbers.

const ROMAN: [(u32, &str); 13] = [
    (1000, "m"),
    (900, "cm"),
    (500, "d"),
    (400, "cd"),
    (100, "c"),
    (90, "xc"),
    (50, "l"),
    (40, "xl"),
    (10, "x"),
    (9, "ix"),
    (5, "v"),
    (4, "iv"),
    (1, "i"),
];
const LATIN: &str = "abcdefghijklmnopqrstuvwxyz";
const CARDINALS: &str = "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen \
    sixteen seventeen eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety";
const ORDINALS: &str = "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth \
    fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth thirtieth fortieth fiftieth sixtieth \
    seventieth eightieth ninetieth";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Case {
    Lower,
    Upper,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Numeral {
    None,
    #[default]
    Decimal,
    /// 01
    TwoDigits,
    /// z, aa, ab
    Letters(Case),
    /// z, aa, bb
    RepeatedLetter(Case, &'static str),
    Roman(Case),
    /// 1st
    Ordinal,
    /// One
    Word,
    /// First
    OrdinalWord,
}

impl Numeral {
    pub const fn repeated_latin(case: Case) -> Self {
        Self::RepeatedLetter(case, LATIN)
    }

    /// By how it writes 1, as HTML and OpenDocument name it.
    pub fn of_first(first: &str) -> Self {
        match first {
            "" => Self::None,
            "a" => Self::Letters(Case::Lower),
            "A" => Self::Letters(Case::Upper),
            "i" => Self::Roman(Case::Lower),
            "I" => Self::Roman(Case::Upper),
            _ if first.starts_with("01") => Self::TwoDigits,
            _ if first.starts_with("1st") => Self::Ordinal,
            _ if first.starts_with("One") => Self::Word,
            _ if first.starts_with("First") => Self::OrdinalWord,
            _ => Self::Decimal,
        }
    }

    /// A number that it has no form for is written in digits.
    pub fn write(self, number: i64) -> String {
        let cased = |case, text: String| if case == Case::Upper { text.to_uppercase() } else { text };
        match (self, u32::try_from(number).unwrap_or(0)) {
            (Self::None, _) => String::new(),
            (Self::TwoDigits, _) => format!("{number:02}"),
            (Self::Letters(case), number @ 1..) => cased(case, letters(number)),
            (Self::RepeatedLetter(case, alphabet), number @ 1..800) => cased(case, repeated(alphabet, number)),
            (Self::Roman(case), number @ 1..4000) => cased(case, roman(number)),
            (Self::Ordinal, number @ 1..) => format!("{number}{}", ordinal_ending(number)),
            (Self::Word, number @ 1..100) => in_words(number as usize, CARDINALS),
            (Self::OrdinalWord, number @ 1..100) => in_words(number as usize, ORDINALS),
            _ => number.to_string(),
        }
    }
}

fn letters(mut number: u32) -> String {
    let mut text = String::new();
    while number > 0 {
        number -= 1;
        text.insert(0, char::from(b'a' + (number % 26) as u8));
        number /= 26;
    }
    text
}

fn repeated(alphabet: &str, number: u32) -> String {
    let letters: Vec<char> = alphabet.chars().collect();
    let index = number as usize - 1;
    letters[index % letters.len()].to_string().repeat(index / letters.len() + 1)
}

fn roman(mut number: u32) -> String {
    let mut text = String::new();
    for (value, sign) in ROMAN {
        text.push_str(&sign.repeat((number / value) as usize));
        number %= value;
    }
    text
}

fn ordinal_ending(number: u32) -> &'static str {
    match (number % 100, number % 10) {
        (11..=13, _) => "th",
        (_, 1) => "st",
        (_, 2) => "nd",
        (_, 3) => "rd",
        _ => "th",
    }
}

fn in_words(number: usize, last_words: &'static str) -> String {
    let word = |words: &'static str, index: usize| words.split(' ').nth(index).unwrap_or_default();
    let mut text = match (number / 10, number % 10) {
        (0 | 1, _) => word(last_words, number - 1).to_owned(),
        (tens, 0) => word(last_words, tens + 17).to_owned(),
        (tens, ones) => format!("{}-{}", word(CARDINALS, tens + 17), word(last_words, ones - 1)),
    };
    text[..1].make_ascii_uppercase();
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_numeral_writes_its_own_way() {
        let cases = [
            (Numeral::TwoDigits, 7, "07"),
            (Numeral::Letters(Case::Lower), 28, "ab"),
            (Numeral::repeated_latin(Case::Upper), 28, "BB"),
            (Numeral::Roman(Case::Upper), 1949, "MCMXLIX"),
            (Numeral::Roman(Case::Lower), 0, "0"),
            (Numeral::Ordinal, 112, "112th"),
            (Numeral::Word, 20, "Twenty"),
            (Numeral::OrdinalWord, 42, "Forty-second"),
        ];
        for (numeral, number, written) in cases {
            assert_eq!(numeral.write(number), written);
        }
    }
}
