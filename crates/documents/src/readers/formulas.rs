//! Formulas on one line, as in `(a+b)/2`.

/// In brackets, unless it is one number or one name.
pub fn operand(text: &str) -> String {
    let text = text.trim();
    let is_one = text.chars().all(|character| character.is_alphanumeric() || ".,".contains(character));
    if is_one { text.to_owned() } else { format!("({text})") }
}

pub fn fraction(numerator: &str, denominator: &str) -> String {
    format!("{}/{}", operand(numerator), operand(denominator))
}

/// A square root has an empty `degree`.
pub fn root(degree: &str, radicand: &str) -> String {
    format!("{}√{}", super::scripts::raised(degree), operand(radicand))
}
