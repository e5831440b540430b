//! The pieces of an RTF file.

pub enum Token<'a> {
    Open,
    Close,
    /// A control word with its number, or a control symbol such as `~`.
    Word(&'a str, Option<i32>),
    /// A byte of text, plain or written as in `\'e9`.
    Byte(u8),
}

pub struct Tokens<'a>(pub &'a [u8]);

impl<'a> Tokens<'a> {
    fn take_bytes(&mut self, count: usize) -> &'a [u8] {
        let (taken, rest) = self.0.split_at(count.min(self.0.len()));
        self.0 = rest;
        taken
    }

    fn take_text(&mut self, count: usize) -> &'a str {
        str::from_utf8(self.take_bytes(count)).unwrap_or_default()
    }

    fn word(&mut self) -> Token<'a> {
        let name = self.take_text(self.0.iter().take_while(|byte| byte.is_ascii_alphabetic()).count());
        let sign = usize::from(self.0.starts_with(b"-"));
        let digits = self.0[sign..].iter().take_while(|byte| byte.is_ascii_digit()).count();
        let number = self.take_text(if digits > 0 { sign + digits } else { 0 }).parse().ok();
        self.0 = self.0.strip_prefix(b" ").unwrap_or(self.0);
        if name == "bin" {
            self.take_bytes(usize::try_from(number.unwrap_or(0)).unwrap_or(0));
        }
        Token::Word(name, number)
    }

    fn control(&mut self) -> Option<Token<'a>> {
        if self.0.first()?.is_ascii_alphabetic() {
            return Some(self.word());
        }
        Some(match self.take_text(1) {
            "'" => Token::Byte(u8::from_str_radix(self.take_text(2), 16).unwrap_or(b'?')),
            escaped @ ("\\" | "{" | "}") => Token::Byte(escaped.as_bytes()[0]),
            "\n" | "\r" => Token::Word("par", None),
            symbol => Token::Word(symbol, None),
        })
    }
}

impl<'a> Iterator for Tokens<'a> {
    type Item = Token<'a>;

    fn next(&mut self) -> Option<Token<'a>> {
        loop {
            match *self.take_bytes(1).first()? {
                b'\r' | b'\n' | 0 => {}
                b'{' => return Some(Token::Open),
                b'}' => return Some(Token::Close),
                b'\\' => return self.control(),
                b'\t' => return Some(Token::Word("tab", None)),
                byte => return Some(Token::Byte(byte)),
            }
        }
    }
}
