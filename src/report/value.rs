//! One value of a fact or a cell, and a column of them.
//!
//! Numbers and names, which may come by the ten million, are stored unboxed. A float that is NaN counts
//! as missing.

use std::borrow::Cow;

use crate::model::{Fraction, Names, Status};

/// What a fact or a cell holds. `None` of any of these is missing.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Value<'a> {
    Missing,
    Text(Cow<'a, str>),
    Integer(i128),
    Float(f64),
    Bool(bool),
    /// Written by name, and coloured for people.
    Status(Status),
    /// Written out in lowest terms.
    Fraction(Cow<'a, str>),
}

impl Value<'_> {
    /// The value as a float, if it is a number.
    pub(super) fn number(&self) -> Option<f64> {
        match *self {
            Self::Integer(whole) => Some(whole as f64),
            Self::Float(float) => Some(float),
            _ => None,
        }
    }

    fn borrowed(&self) -> Value<'_> {
        match self {
            Self::Text(text) => Value::Text(Cow::Borrowed(text)),
            Self::Fraction(text) => Value::Fraction(Cow::Borrowed(text)),
            other => other.clone(),
        }
    }
}

/// The values of a column.
#[derive(Clone, Debug)]
pub(crate) enum Values {
    Floats(Vec<f64>),
    Counts(Vec<u64>),
    Integers(Vec<i64>),
    /// One name a row, for as many rows as the table has.
    Names(Names),
    /// The names at these indices.
    Picked(Names, Vec<u32>),
    Mixed(Vec<Value<'static>>),
}

impl Values {
    /// The number of values; 0 for numbered names, which never run out.
    pub(super) fn len(&self) -> usize {
        match self {
            Self::Floats(values) => values.len(),
            Self::Counts(values) => values.len(),
            Self::Integers(values) => values.len(),
            Self::Names(Names::Numbered(_)) => 0,
            Self::Names(Names::Given(names)) => names.len(),
            Self::Picked(_, indices) => indices.len(),
            Self::Mixed(values) => values.len(),
        }
    }

    /// The value in a row, which is missing past the end.
    pub(super) fn get(&self, row: usize) -> Value<'_> {
        match self {
            Self::Floats(values) => values.get(row).copied().value(),
            Self::Counts(values) => values.get(row).copied().value(),
            Self::Integers(values) => values.get(row).copied().value(),
            Self::Names(Names::Given(names)) if row >= names.len() => Value::Missing,
            Self::Names(names) => Value::Text(names.of(row)),
            Self::Picked(names, indices) => {
                indices.get(row).map_or(Value::Missing, |&index| Value::Text(names.of(index as usize)))
            }
            Self::Mixed(values) => values.get(row).map_or(Value::Missing, Value::borrowed),
        }
    }
}

/// A type that a fact or a cell can hold: text, a number, a bool, a [`Fraction`], a [`Status`], or an
/// `Option` of one.
pub(crate) trait Datum: Sized {
    fn value(self) -> Value<'static>;

    fn values(all: impl Iterator<Item = Self>) -> Values {
        Values::Mixed(all.map(Self::value).collect())
    }
}

impl Datum for Value<'static> {
    fn value(self) -> Self {
        self
    }
}

impl<T: Datum> Datum for Option<T> {
    fn value(self) -> Value<'static> {
        self.map_or(Value::Missing, T::value)
    }
}

impl<T: Datum + Clone> Datum for &T {
    fn value(self) -> Value<'static> {
        self.clone().value()
    }

    fn values(all: impl Iterator<Item = Self>) -> Values {
        T::values(all.cloned())
    }
}

impl Datum for f64 {
    fn value(self) -> Value<'static> {
        if self.is_nan() { Value::Missing } else { Value::Float(self) }
    }

    fn values(all: impl Iterator<Item = Self>) -> Values {
        Values::Floats(all.collect())
    }
}

impl Datum for bool {
    fn value(self) -> Value<'static> {
        Value::Bool(self)
    }
}

impl Datum for Status {
    fn value(self) -> Value<'static> {
        Value::Status(self)
    }
}

impl Datum for Fraction {
    fn value(self) -> Value<'static> {
        Value::Fraction(self.to_string().into())
    }
}

macro_rules! text_data {
    ($($text:ty),*) => {$(
        impl Datum for $text {
            fn value(self) -> Value<'static> {
                Value::Text(String::from(self).into())
            }
        }
    )*};
}
text_data!(String, &str, Cow<'_, str>);

macro_rules! integer_data {
    ($variant:ident: $($integer:ty),*) => {$(
        impl Datum for $integer {
            fn value(self) -> Value<'static> {
                Value::Integer(self as i128)
            }

            fn values(all: impl Iterator<Item = Self>) -> Values {
                Values::$variant(all.map(|whole| whole as _).collect())
            }
        }
    )*};
}
integer_data!(Counts: u8, u16, u32, u64, usize);
integer_data!(Integers: i32, i64);
