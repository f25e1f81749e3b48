//! Users' text stays text, wherever it is written.
//!
//! A character that would steer a terminal, reorder a line or break an XML parser is spelled out, as in
//! `\u{1b}`, so that nothing is hidden and nothing is obeyed.

use std::borrow::Cow;

/// Text of several lines that is safe on a terminal, and in markup once `<` and `&` are escaped.
pub(crate) fn terminal_safe(text: &str) -> Cow<'_, str> {
    if !text.contains(is_unsafe) {
        return text.into();
    }
    let mut safe = String::with_capacity(text.len());
    for character in text.replace("\r\n", "\n").chars() {
        match character {
            '\t' => safe.push_str("    "),
            _ if is_unsafe(character) => safe.extend(character.escape_default()),
            _ => safe.push(character),
        }
    }
    safe.into()
}

/// Like [`terminal_safe`], with line breaks spelled out too, so that a name cannot forge a row.
pub(super) fn one_line(text: &str) -> String {
    terminal_safe(text).replace('\n', "\\n")
}

pub(super) fn is_unsafe(character: char) -> bool {
    let reorders = matches!(character, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    let not_in_xml = matches!(character, '\u{fffe}' | '\u{ffff}');
    (character.is_control() && character != '\n') || reorders || not_in_xml
}

/// A cell that a spreadsheet will not take for a formula. Negative numbers stay as they are.
pub(super) fn spreadsheet_safe(text: &str) -> Cow<'_, str> {
    let safe = terminal_safe(text);
    let is_formula =
        safe.trim_start().starts_with(['=', '+', '-', '@']) && !safe.parse::<f64>().is_ok_and(f64::is_finite);
    if is_formula { format!("'{safe}").into() } else { safe }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn control_characters_are_spelled_out() {
        assert_eq!(terminal_safe("\x1b[2J\u{9b}\u{202e}é\r\nb\rc"), "\\u{1b}[2J\\u{9b}\\u{202e}é\nb\\rc");
        assert_eq!(one_line("a\nb"), "a\\nb");
    }

    #[test]
    fn formulas_are_quoted_and_numbers_are_not() {
        let cells = ["=1+1", "\t@x", "-1+A1", "-2.5e3", "a=b"].map(spreadsheet_safe);
        assert_eq!(cells, ["'=1+1", "'    @x", "'-1+A1", "-2.5e3", "a=b"]);
    }
}
