//! One printed number: its value, and what its spelling says about its precision.

/// A mark before three last digits, which may group thousands or set off decimals.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Mark {
    #[default]
    None,
    /// `62,454`, taken as thousands until its column says otherwise.
    DoubtfulComma,
    /// `62.454`, taken as decimals until its column says otherwise.
    DoubtfulPoint,
    /// `0,62`
    DecimalComma,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Numeral {
    pub(super) value: f64,
    /// The last digit counts in units of 10 to the minus this.
    pub(super) decimals: i16,
    /// Significant digits.
    pub(super) digits: u8,
    pub(super) percent: bool,
    pub(super) mark: Mark,
    /// It stands alone in round brackets, as an accountant writes a loss.
    pub(super) bracketed: bool,
    /// Its place in its record, where a run of words counts as one field.
    pub(super) field: u16,
}

impl Numeral {
    pub(super) fn integer(value: u32, digits: usize) -> Self {
        Self { value: value.into(), digits: digits as u8, ..Self::default() }
    }

    pub(super) fn parse(text: &str) -> Option<Self> {
        let (text, percent) = text.strip_suffix('%').map_or((text, false), |text| (text, true));
        let unsigned = text.trim_start_matches(['-', '−', '+', '$']);
        let negative = text[..text.len() - unsigned.len()].contains(['-', '−']);
        let unsigned = unsigned.trim_end_matches(['.', 'L']);
        let numeral = match unsigned.bytes().next()? {
            b'0'..=b'9' | b'.' => Self::fraction(unsigned).or_else(|| Self::decimal(unsigned))?,
            _ => Self::not_finite(unsigned)?,
        };
        Some(Self { value: if negative { -numeral.value } else { numeral.value }, percent, ..numeral })
    }

    fn not_finite(text: &str) -> Option<Self> {
        let is_any = |words: &[&str]| words.iter().any(|word| text.eq_ignore_ascii_case(word));
        let value = match () {
            () if is_any(&["nan", "na", "null"]) => f64::NAN,
            () if is_any(&["inf", "infinity"]) => f64::INFINITY,
            () => return None,
        };
        Some(Self { value, ..Self::default() })
    }

    fn fraction(text: &str) -> Option<Self> {
        let (above, below) = text.split_once('/')?;
        let value = above.parse::<u64>().ok()? as f64 / below.parse::<u64>().ok()? as f64;
        Some(Self { value, decimals: 17, digits: 17, ..Self::default() })
    }

    fn decimal(text: &str) -> Option<Self> {
        let (mantissa, exponent) = match text.split_once(['e', 'E']) {
            Some((mantissa, exponent)) => (mantissa, exponent.parse::<i16>().ok()?),
            None => (text, 0),
        };
        let (whole, fraction, mark) = split_at_point(mantissa)?;
        let digits: String = whole.chars().filter(char::is_ascii_digit).chain(fraction.chars()).collect();
        let decimals = (fraction.len() as i16).checked_sub(exponent)?;
        Some(Self {
            value: format!("{digits}e{}", -i32::from(decimals)).parse().ok()?,
            decimals,
            digits: digits.trim_start_matches('0').len().min(17) as u8,
            mark,
            ..Self::default()
        })
    }

    /// The value, if it is a whole number that could be an outcome or a count.
    pub(super) fn whole(&self) -> Option<i64> {
        let whole = self.value as i64;
        (whole as f64 == self.value && whole.unsigned_abs() < 1 << 53 && !self.percent).then_some(whole)
    }

    /// The other reading of a doubtful mark.
    pub(super) fn reread(self) -> Self {
        match self.mark {
            Mark::DoubtfulComma => Self { value: self.value / 1000.0, decimals: 3, ..self },
            Mark::DoubtfulPoint => Self { value: (self.value * 1000.0).round(), decimals: 0, ..self },
            Mark::None | Mark::DecimalComma => self,
        }
    }
}

/// The digits before and after the decimal mark, whichever mark that is.
fn split_at_point(text: &str) -> Option<(&str, &str, Mark)> {
    let Some((whole, fraction)) = text.rsplit_once(['.', ',']) else {
        return is_grouped(text).then_some((text, "", Mark::None));
    };
    let mark = char::from(text.as_bytes()[whole.len()]);
    if !is_digits(fraction) {
        return None;
    }
    if whole.contains(mark) {
        return is_grouped(text).then_some((text, "", Mark::None));
    }
    match (mark, is_digits(whole) && is_grouped(text)) {
        (',', true) => Some((text, "", Mark::DoubtfulComma)),
        (_, true) => Some((whole, fraction, Mark::DoubtfulPoint)),
        _ if !whole.is_empty() && !is_grouped(whole) => None,
        (',', _) => Some((whole, fraction, Mark::DecimalComma)),
        _ => Some((whole, fraction, Mark::None)),
    }
}

fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// Whether this is a whole number, plain or in groups of three.
fn is_grouped(text: &str) -> bool {
    let mut groups = text.split([',', '.', '\'', '_', '\u{a0}', '\u{202f}']);
    let first = groups.next().unwrap_or_default();
    is_digits(text)
        || (is_digits(first) && first.len() <= 3 && !first.starts_with('0'))
            && groups.all(|group| group.len() == 3 && is_digits(group))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_gives_its_value_and_decimals() {
        for (text, value, decimals) in [
            ("0.0310", 0.031, 4),
            ("0,031", 0.031, 3),
            (".5", 0.5, 1),
            ("5.", 5.0, 0),
            ("1,234,567", 1_234_567.0, 0),
            ("1.234.567", 1_234_567.0, 0),
            ("1.234,5", 1234.5, 1),
            ("1'234", 1234.0, 0),
            ("6.25e-02", 0.0625, 4),
            ("1e+05", 1e5, -5),
            ("-$2,000", -2000.0, 0),
            ("−3", -3.0, 0),
            ("62.5%", 62.5, 1),
            ("1/4", 0.25, 17),
        ] {
            let numeral = Numeral::parse(text).unwrap();
            assert_eq!((numeral.value, numeral.decimals), (value, decimals), "{text}");
        }
        for text in ["", "-", "e5", "12ms", "0,5,8", "1.2.3", "2024-01-01", "1e99999", "..."] {
            assert_eq!(Numeral::parse(text), None, "{text}");
        }
    }
}
