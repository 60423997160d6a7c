/// Declares a node's inputs or outputs, or a record inside them. Each field has its English and
/// Chinese title, then any of [`Field`](tenon_workflow::Field)'s builder methods.
///
/// ```text
/// fields! {
///     pub struct Blur {
///         image: Image => ("Image", "图片"),
///         radius: u32 => ("Radius", "半径").help(("In pixels.", "单位是像素。")).min(1).default(4),
///     }
/// }
/// ```
#[macro_export]
macro_rules! fields {
    ($(
        $(#[$meta:meta])*
        $vis:vis struct $name:ident {
            $($field:ident: $ty:ty => ($en:literal, $zh:literal) $(.$method:ident($($arg:expr)?))*),+ $(,)?
        }
    )+) => {$(
        $(#[$meta])*
        $vis struct $name {
            $(pub $field: $ty),+
        }

        impl $crate::Fields for $name {
            fn fields() -> Vec<$crate::__workflow::Field> {
                use $crate::__workflow::{Field, Label};
                vec![$(
                    Field::new(stringify!($field), Label::new($en, $zh), <$ty as $crate::FieldType>::shape())
                        .optional(<$ty as $crate::FieldType>::OPTIONAL)
                        $(.$method($($arg)?))*
                ),+]
            }

            fn from_values(mut values: $crate::Values) -> Result<Self, $crate::Fault> {
                Ok(Self { $($field: $crate::FieldType::take(&mut values, stringify!($field))?),+ })
            }

            fn into_values(self) -> $crate::Values {
                [$((stringify!($field).to_owned(), $crate::FieldType::into_value(self.$field))),+].into()
            }
        }

        impl $crate::FieldType for $name {
            fn shape() -> $crate::__workflow::Shape {
                $crate::__workflow::Shape::Record { fields: <Self as $crate::Fields>::fields() }
            }

            fn from_value(value: $crate::Value) -> Option<Self> {
                let $crate::Value::Record(values) = value else { return None };
                $crate::Fields::from_values(::std::sync::Arc::unwrap_or_clone(values)).ok()
            }

            fn into_value(self) -> $crate::Value {
                $crate::Value::Record($crate::Fields::into_values(self).into())
            }
        }
    )+};
}

/// Declares the options of a field: for each, the saved value and its English and Chinese title.
#[macro_export]
macro_rules! choices {
    ($(
        $(#[$meta:meta])*
        $vis:vis enum $name:ident {
            $($variant:ident = ($value:literal, $en:literal, $zh:literal)),+ $(,)?
        }
    )+) => {$(
        $(#[$meta])*
        #[derive(Debug, Clone, Copy, PartialEq, Eq)]
        $vis enum $name {
            $($variant),+
        }

        impl $crate::FieldType for $name {
            fn shape() -> $crate::__workflow::Shape {
                use $crate::__workflow::{Choice, Label, Shape};
                let options = vec![$(Choice { value: $value.to_owned(), title: Label::new($en, $zh) }),+];
                Shape::Choice { options }
            }

            fn from_value(value: $crate::Value) -> Option<Self> {
                match value {
                    $($crate::Value::Text(text) if &*text == $value => Some(Self::$variant),)+
                    _ => None,
                }
            }

            fn into_value(self) -> $crate::Value {
                $crate::Value::Text(match self { $(Self::$variant => $value),+ }.into())
            }
        }
    )+};
}
