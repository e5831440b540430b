//! The text that a BibTeX field prints. Databases escape little, so a lone `%`, `$` or `_` is itself.

use unicode_normalization::UnicodeNormalization;

use super::fields::paired;
use crate::readers::scripts::{Position, placed};

/// Past this depth, braces are dropped and their meaning with them.
const MAX_DEPTH: usize = 32;
const ACCENTS: [(&str, &str); 14] = [
    ("`", "\u{300}"),
    ("'", "\u{301}"),
    ("^", "\u{302}"),
    ("~", "\u{303}"),
    ("=", "\u{304}"),
    ("u", "\u{306}"),
    (".", "\u{307}"),
    ("\"", "\u{308}"),
    ("r", "\u{30a}"),
    ("H", "\u{30b}"),
    ("v", "\u{30c}"),
    ("d", "\u{323}"),
    ("c", "\u{327}"),
    ("k", "\u{328}"),
];
/// Each command's name, then what it prints. Most are also known with `text` before them.
const SIGNS: &str = "alpha α beta β gamma γ delta δ epsilon ε varepsilon ε zeta ζ eta η theta θ iota ι kappa κ lambda λ \
    mu μ nu ν xi ξ pi π rho ρ sigma σ tau τ upsilon υ phi φ varphi φ chi χ psi ψ omega ω Gamma Γ Delta Δ Theta Θ \
    Lambda Λ Xi Ξ Pi Π Sigma Σ Phi Φ Psi Ψ Omega Ω ss ß ae æ AE Æ oe œ OE Œ o ø O Ø aa å AA Å l ł L Ł i ı j ȷ \
    le ≤ leq ≤ leqslant ≤ ge ≥ geq ≥ geqslant ≥ ne ≠ neq ≠ lt < gt > less < greater > pm ± times × div ÷ cdot · \
    sim ∼ approx ≈ infty ∞ circ ° degree ° minus − to → rightarrow → leftarrow ← uparrow ↑ downarrow ↓ prime ′ \
    endash – emdash — ldots … dots … ellipsis … quoteleft ‘ quoteright ’ quotesingle ' quotedblleft “ quotedblright ” \
    quotedbl \" registered ® trademark ™ copyright © S § pounds £ sterling £ euro € dollar $ percent % underscore _ \
    backslash \\ asciitilde ~ asciicircum ^ bar | bullet • dagger † onehalf ½ onequarter ¼ threequarters ¾ \
    perthousand ‰ periodcentered · lbrace { rbrace } braceleft { braceright } TeX TeX LaTeX LaTeX";
/// These only change how the text looks.
const LOOKS: &str = "emph em it bf sc rm sf tt sl textit textbf textsc textrm textsf texttt textsl textup textnormal \
    text mathrm mathit mathbf mathsf mathcal mathbb boldsymbol operatorname mbox hbox itshape bfseries scshape \
    upshape underline relax protect left right url mkbibemph mkbibquote enquote";

pub fn plain(field: &str) -> String {
    let spaced = field.split_whitespace().collect::<Vec<_>>().join(" ");
    let mut printer = Printer { rest: &spaced, is_in_math: false, depth: 0 };
    let mut text = String::new();
    while !printer.rest.is_empty() {
        printer.piece(&mut text);
    }
    text.trim().to_owned()
}

fn sign(name: &str) -> Option<&'static str> {
    let mut words = SIGNS.split(' ');
    let mut pairs = std::iter::from_fn(|| words.next().zip(words.next()));
    pairs.find(|(known, _)| *known == name || name.strip_prefix("text") == Some(known)).map(|(_, sign)| sign)
}

struct Printer<'a> {
    rest: &'a str,
    is_in_math: bool,
    depth: usize,
}

impl Printer<'_> {
    fn eat(&mut self, start: &str) -> bool {
        self.rest.strip_prefix(start).map(|rest| self.rest = rest).is_some()
    }

    fn next_character(&mut self) -> Option<char> {
        let character = self.rest.chars().next()?;
        self.rest = &self.rest[character.len_utf8()..];
        Some(character)
    }

    /// Prints a character, a command or a group.
    fn piece(&mut self, text: &mut String) {
        let Some(character) = self.next_character() else { return };
        let may_nest = self.depth < MAX_DEPTH;
        self.depth += 1;
        match character {
            '{' if may_nest => {
                while !self.rest.is_empty() && !self.eat("}") {
                    self.piece(text);
                }
            }
            '{' | '}' => {}
            '\\' if may_nest => self.command(text),
            '$' if self.is_in_math || self.opens_math() => self.is_in_math = !self.is_in_math,
            '^' if self.is_in_math && may_nest => self.script(Position::Raised, text),
            '_' if self.is_in_math && may_nest => self.script(Position::Lowered, text),
            // After a space or a bracket it means "about".
            '~' if text.ends_with(|last: char| last.is_alphanumeric() || last == '.') => text.push(' '),
            '-' if self.eat("--") => text.push('—'),
            '-' if self.eat("-") => text.push('–'),
            '`' if self.eat("`") => text.push('“'),
            '\'' if self.eat("'") => text.push('”'),
            other => text.push(other),
        }
        self.depth -= 1;
    }

    /// Two prices, as in `$5 to $10` or `US$5 or US$9`, are no formula.
    fn opens_math(&self) -> bool {
        let Some((inside, after)) = self.rest.split_once('$') else { return false };
        let is_price = inside.trim_start().starts_with(|first: char| first.is_ascii_digit())
            && after.trim_start().starts_with(|first: char| first.is_ascii_digit());
        let is_tight = !inside.starts_with(' ') && !inside.ends_with(' ');
        !inside.ends_with('\\') && (inside.contains(['^', '_']) || (!is_price && (is_tight || inside.contains('\\'))))
    }

    fn argument(&mut self) -> String {
        self.eat(" ");
        let mut argument = String::new();
        self.piece(&mut argument);
        argument
    }

    fn script(&mut self, position: Position, text: &mut String) {
        let script = self.argument();
        let script = placed(text, position, &script);
        text.push_str(&script);
    }

    fn command(&mut self, text: &mut String) {
        let letters = self.rest.find(|character: char| !character.is_ascii_alphabetic()).unwrap_or(self.rest.len());
        let (name, rest) = self.rest.split_at(letters.max(self.rest.chars().next().map_or(0, char::len_utf8)));
        self.rest = rest;
        if let Some(accent) = paired(&ACCENTS, name) {
            let letter = self.argument().replace('ı', "i");
            return if letter.is_empty() { text.push_str(name) } else { text.extend((letter + accent).nfc()) };
        }
        match name {
            "textsuperscript" => self.script(Position::Raised, text),
            "textsubscript" => self.script(Position::Lowered, text),
            "frac" | "nicefrac" | "sfrac" => {
                let space = if text.ends_with(|last: char| last.is_ascii_digit()) { " " } else { "" };
                text.extend([space, &self.argument(), "/", &self.argument()]);
            }
            "ensuremath" => {
                let was_in_math = std::mem::replace(&mut self.is_in_math, true);
                self.piece(text);
                self.is_in_math = was_in_math;
            }
            "(" | ")" => self.is_in_math = name == "(",
            "\\" | "," | ";" | ":" | "par" | "quad" | "newline" => text.push(' '),
            "-" | "/" | "!" => {}
            _ if letters == 0 => text.push_str(name),
            _ if LOOKS.split(' ').any(|look| look == name) => _ = self.eat(" "),
            _ => self.named_sign(name, text),
        }
    }

    /// A command that is not known stays as written, so that no meaning is lost unseen.
    fn named_sign(&mut self, name: &str, text: &mut String) {
        let Some(sign) = sign(name) else {
            return text.extend(["\\", name, if self.rest.starts_with('{') { " " } else { "" }]);
        };
        text.push_str(sign);
        // The space only ends the command's name.
        if name.len() <= 2 && sign.starts_with(char::is_alphabetic) {
            self.eat(" ");
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn commands_give_what_they_print() {
        let cases = [
            (r#"M{\"u}ller, Garc\'{\i}a, \v Simon, Gro\ss e"#, "Müller, García, Šimon, Große"),
            (r"{DNA} in \emph{E.~coli} \& 5\% of {\it all}", "DNA in E. coli & 5% of all"),
            (r"50 $\mu$g, $10^{-3}$, CO$_2$, m\textsuperscript{2}", "50 μg, 10⁻³, CO2, m²"),
            (r"p{\textless}0.05, $n \geq 3$, 1990--95, 1$\frac{1}{2}$", "p<0.05, n ≥ 3, 1990–95, 1 1/2"),
            (r"\unknown{word}", r"\unknown word"),
        ];
        for (written, printed) in cases {
            assert_eq!(plain(written), printed);
        }
    }

    #[test]
    fn what_a_database_did_not_escape_stays() {
        for text in ["from $5 to $10, or 50% of ~20", "US$5-US$9", "gene_name costs $3"] {
            assert_eq!(plain(text), text);
        }
    }
}
