//! Fields as JSON Schema, both ways. What JSON Schema can't say goes in `x-` keywords.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use serde_json::Value as Json;
use tenon_messages::msg;

use super::{Access, Choice, Field, Shape};
use crate::Label;

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Schema {
    #[serde(rename = "type", skip_serializing_if = "Option::is_none")]
    json_type: Option<String>,
    #[serde(rename = "x-type", skip_serializing_if = "Option::is_none")]
    tenon_type: Option<String>,
    #[serde(rename = "x-access", skip_serializing_if = "Option::is_none")]
    access: Option<Access>,
    #[serde(skip_serializing_if = "Option::is_none")]
    title: Option<String>,
    #[serde(rename = "x-title-zh", skip_serializing_if = "Option::is_none")]
    title_zh: Option<String>,
    #[serde(skip_serializing_if = "String::is_empty")]
    description: String,
    #[serde(rename = "x-description-zh", skip_serializing_if = "Option::is_none")]
    description_zh: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    default: Option<Json>,
    #[serde(skip_serializing_if = "Option::is_none")]
    minimum: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    maximum: Option<f64>,
    #[serde(rename = "enum", skip_serializing_if = "Vec::is_empty")]
    values: Vec<String>,
    #[serde(rename = "x-enum-titles", skip_serializing_if = "Vec::is_empty")]
    value_titles: Vec<Label>,
    #[serde(skip_serializing_if = "Option::is_none")]
    items: Option<Box<Schema>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    properties: Option<IndexMap<String, Schema>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    required: Vec<String>,
}

impl Schema {
    pub fn of_fields(fields: &[Field]) -> Self {
        let required = fields.iter().filter(|field| field.is_required());
        Self {
            required: required.map(|field| field.name.clone()).collect(),
            ..Self::object(fields, Self::of_field)
        }
    }

    /// Only the names and types of `fields`.
    pub fn outline(fields: &[Field]) -> Self {
        Self::object(fields, |field| {
            let Self { json_type, tenon_type, .. } = Self::of_shape(&field.shape);
            Self { json_type, tenon_type, ..Self::default() }
        })
    }

    fn object(fields: &[Field], describe: impl Fn(&Field) -> Self) -> Self {
        let properties = fields.iter().map(|field| (field.name.clone(), describe(field)));
        Self { properties: Some(properties.collect()), ..Self::typed("object", None) }
    }

    fn typed(json_type: &str, tenon_type: Option<&str>) -> Self {
        let tenon_type = tenon_type.map(str::to_owned);
        Self { json_type: Some(json_type.to_owned()), tenon_type, ..Self::default() }
    }

    fn of_field(field: &Field) -> Self {
        Self {
            title: Some(field.title.en.clone()),
            title_zh: Some(field.title.zh.clone()),
            description: field.help.en.clone(),
            description_zh: Some(field.help.zh.clone()).filter(|zh| *zh != field.help.en),
            default: field.default.clone(),
            minimum: field.minimum,
            maximum: field.maximum,
            ..Self::of_shape(&field.shape)
        }
    }

    fn of_shape(shape: &Shape) -> Self {
        let path =
            |kind, access| Self { access: Some(access), ..Self::typed("string", Some(kind)) };
        match shape {
            Shape::Text => Self::typed("string", None),
            Shape::Column => Self::typed("string", Some("column")),
            Shape::Integer => Self::typed("integer", None),
            Shape::Number => Self::typed("number", None),
            Shape::Boolean => Self::typed("boolean", None),
            Shape::Date => Self::typed("string", Some("date")),
            Shape::File { access } => path("file", *access),
            Shape::Folder { access } => path("folder", *access),
            Shape::Image => Self::typed("object", Some("image")),
            Shape::Table => Self::typed("object", Some("table")),
            Shape::Pdf => Self::typed("object", Some("pdf")),
            Shape::Json => Self::default(),
            Shape::Choice { options } => Self {
                values: options.iter().map(|option| option.value.clone()).collect(),
                value_titles: options.iter().map(|option| option.title.clone()).collect(),
                ..Self::typed("string", None)
            },
            Shape::List { item } => {
                Self { items: Some(Box::new(Self::of_shape(item))), ..Self::typed("array", None) }
            }
            Shape::Record { fields } => Self::of_fields(fields),
        }
    }

    pub fn to_fields(&self) -> Result<Vec<Field>, Label> {
        let properties = self.properties.iter().flatten();
        properties
            .map(|(name, schema)| schema.to_field(name, self.required.contains(name)))
            .collect()
    }

    fn to_field(&self, name: &str, required: bool) -> Result<Field, Label> {
        let en = self.title.as_deref().unwrap_or(name);
        let title = Label::new(en, self.title_zh.as_deref().unwrap_or(en));
        let help_zh = self.description_zh.as_ref().unwrap_or(&self.description);
        let shape = self.to_shape().map_err(|why| msg!("canvas.about_field", name, why))?;
        Ok(Field {
            help: Label::new(&self.description, help_zh),
            optional: !required && self.default.is_none(),
            default: self.default.clone(),
            minimum: self.minimum,
            maximum: self.maximum,
            ..Field::new(name, title, shape)
        })
    }

    fn to_shape(&self) -> Result<Shape, Label> {
        let access = self.access.unwrap_or(Access::Read);
        let Some(kind) = self.tenon_type.as_deref().or(self.json_type.as_deref()) else {
            return Ok(Shape::Json);
        };
        Ok(match kind {
            "string" if self.values.is_empty() => Shape::Text,
            "string" => Shape::Choice { options: self.choices() },
            "column" => Shape::Column,
            "integer" => Shape::Integer,
            "number" => Shape::Number,
            "boolean" => Shape::Boolean,
            "date" => Shape::Date,
            "file" => Shape::File { access },
            "folder" => Shape::Folder { access },
            "image" => Shape::Image,
            "table" => Shape::Table,
            "pdf" => Shape::Pdf,
            "array" => {
                let item = self.items.as_deref().map_or(Ok(Shape::Json), Self::to_shape)?;
                Shape::List { item: Box::new(item) }
            }
            "object" if self.properties.is_none() => Shape::Json,
            "object" => Shape::Record { fields: self.to_fields()? },
            unknown => return Err(msg!("canvas.unknown_type", unknown)),
        })
    }

    fn choices(&self) -> Vec<Choice> {
        let choice = |(place, value): (usize, &String)| Choice {
            value: value.clone(),
            title: self.value_titles.get(place).cloned().unwrap_or_else(|| Label::verbatim(value)),
        };
        self.values.iter().enumerate().map(choice).collect()
    }
}

/// For `#[serde(with)]`: a list of fields as one JSON Schema.
pub mod as_schema {
    use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

    use super::{Field, Schema};

    pub fn serialize<S: Serializer>(fields: &[Field], serializer: S) -> Result<S::Ok, S::Error> {
        Schema::of_fields(fields).serialize(serializer)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<Field>, D::Error> {
        Schema::deserialize(deserializer)?.to_fields().map_err(|why| de::Error::custom(why.en))
    }
}
