//! The Rust types that a node's fields can have.

use std::ops::Deref;
use std::path::{Path, PathBuf};

use jiff::civil::DateTime;
use tenon_messages::msg;
use tenon_workflow::{Access, Shape};

use super::Values;
use crate::value::whole;
use crate::{Fault, Image, Pdf, Table, Value};

pub trait FieldType: Sized {
    const OPTIONAL: bool = false;

    fn shape() -> Shape;

    /// `value` has been checked against the shape already.
    fn from_value(value: Value) -> Option<Self>;

    fn into_value(self) -> Value;

    #[doc(hidden)]
    fn take(values: &mut Values, name: &str) -> Result<Self, Fault> {
        let value = values.swap_remove(name).unwrap_or_default();
        Self::from_value(value).ok_or_else(|| Fault::bad_value(name, msg!("value.out_of_range")))
    }
}

macro_rules! field_type {
    ($ty:ty, $shape:expr, $variant:ident($inner:ident) => $from:expr, $this:ident => $into:expr) => {
        impl FieldType for $ty {
            fn shape() -> Shape {
                $shape
            }

            fn from_value(value: Value) -> Option<Self> {
                let Value::$variant($inner) = value else { return None };
                $from
            }

            fn into_value(self) -> Value {
                let $this = self;
                Value::$variant($into)
            }
        }
    };
}

field_type!(String, Shape::Text, Text(text) => Some(text.to_string()), text => text.into());
field_type!(bool, Shape::Boolean, Boolean(value) => Some(value), value => value);
field_type!(f64, Shape::Number, Number(n) => Some(n), n => n);
field_type!(u32, Shape::Integer, Number(n) => whole(n)?.try_into().ok(), n => n.into());
field_type!(u64, Shape::Integer, Number(n) => whole(n)?.try_into().ok(), n => n as f64);
field_type!(i64, Shape::Integer, Number(n) => whole(n), n => n as f64);
field_type!(DateTime, Shape::Date, Date(date) => Some(date), date => date);
field_type!(Image, Shape::Image, Image(image) => Some(image), image => image);
field_type!(Pdf, Shape::Pdf, Pdf(pdf) => Some(pdf), pdf => pdf);
field_type!(Table, Shape::Table, Table(table) => Some(table), table => table);
field_type!(Column, Shape::Column, Text(name) => Some(Self(name.to_string())), name => name.0.into());

/// The name of a column of the node's table.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Column(pub String);

macro_rules! path_types {
    ($($(#[$meta:meta])* $name:ident: $kind:ident, $access:ident;)+) => {$(
        $(#[$meta])*
        #[derive(Debug, Clone, PartialEq, Eq)]
        pub struct $name(pub PathBuf);

        impl Deref for $name {
            type Target = Path;

            fn deref(&self) -> &Path {
                &self.0
            }
        }

        field_type!(
            $name,
            Shape::$kind { access: Access::$access },
            Path(path) => Some(Self(path)),
            path => path.0
        );
    )+};
}

path_types! {
    /// A file that is there to be read.
    SourceFile: File, Read;
    SourceFolder: Folder, Read;
    /// A file that the node writes.
    TargetFile: File, Write;
    TargetFolder: Folder, Write;
}

impl FieldType for Value {
    fn shape() -> Shape {
        Shape::Json
    }

    fn from_value(value: Value) -> Option<Self> {
        Some(value)
    }

    fn into_value(self) -> Value {
        self
    }
}

impl<T: FieldType> FieldType for Option<T> {
    const OPTIONAL: bool = true;

    fn shape() -> Shape {
        T::shape()
    }

    fn from_value(value: Value) -> Option<Self> {
        match value {
            Value::Null => Some(None),
            value => T::from_value(value).map(Some),
        }
    }

    fn into_value(self) -> Value {
        self.map_or(Value::Null, T::into_value)
    }
}

impl<T: FieldType> FieldType for Vec<T> {
    fn shape() -> Shape {
        Shape::List { item: Box::new(T::shape()) }
    }

    fn from_value(value: Value) -> Option<Self> {
        let Value::List(items) = value else { return None };
        items.iter().cloned().map(T::from_value).collect()
    }

    fn into_value(self) -> Value {
        Value::List(self.into_iter().map(T::into_value).collect())
    }
}
