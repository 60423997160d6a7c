//! Which nodes have an n8n equivalent, and with which settings.

use std::path::Path;

use serde_json::{Value as Json, json};
use tenon_workflow::{Field, Param, Params, Shape, Step, StepKind};

use super::split::Splitter;
use crate::settings::Settings;

/// n8n tries a node five times at most.
const MOST_RETRIES: u64 = 4;

/// The n8n equivalent of a node. A variant's text names its function in `js/`.
pub enum Native {
    Pure(&'static str),
    Read(&'static str),
    ReadCsv,
    Write(&'static str),
    Request {
        method: String,
        retries: u64,
        goes_on: bool,
    },
    Wait,
    ReadImage,
    /// The parameters of an Edit Image node.
    EditImage(Json),
    SaveImage(&'static str),
}

impl Native {
    pub fn of(node: &str, params: &Params, splitter: &Splitter) -> Option<Self> {
        let form = splitter.catalog.form(node)?;
        let can_take = |field: &Field| match (params.get(&field.name), &field.shape) {
            (None | Some(Param::Constant(_)), _) => true,
            (Some(Param::Ref(_)), Shape::Table | Shape::Image) => true,
            (Some(param), _) => conversion(field).is_some() && splitter.can_work_out(param),
        };
        let settings = Settings { form, params };
        form.inputs.iter().all(can_take).then(|| settings.native(splitter.has_only_jpegs))?
    }
}

impl Settings<'_> {
    fn native(&self, has_only_jpegs: bool) -> Option<Native> {
        use Native::{Pure, Read, Write};
        let is_plain_search = || self.get("regex") == false && self.get("ignore_case") == false;
        let reads = |extensions| self.opens("path") && self.names("path", extensions);
        let saves = |subject, extensions| {
            self.only(&[subject, "path"]) && self.replaces() && self.names("path", extensions)
        };
        Some(match self.form.id.as_str() {
            "text.template" => Pure("textTemplate"),
            "text.case" if self.is("to", &["lower", "upper"]) => Pure("textCase"),
            "text.trim" if self.is("remove", &["ends", "blank_lines"]) => Pure("textTrim"),
            "text.replace" if is_plain_search() => Pure("textReplace"),
            "text.contains" if is_plain_search() => Pure("textContains"),
            "text.filter_lines" if is_plain_search() => Pure("textFilterLines"),
            "text.lines" => Pure("textLines"),
            "text.split" => Pure("textSplit"),
            "text.join" => Pure("textJoin"),
            "json.get" => Pure("jsonGet"),
            "json.set" => Pure("jsonSet"),
            "json.stringify" => Pure("jsonStringify"),
            "json.parse" if self.only(&["text"]) => Pure("jsonParse"),
            "json.read" if self.opens("file") => Read("jsonRead"),
            "json.save" if self.replaces() => Write("jsonSave"),
            "file.read" if self.opens("file") => Read("fileRead"),
            "file.write" if self.replaces() => Write("fileWrite"),
            "table.read" if reads(&["csv"]) => Native::ReadCsv,
            "table.read" if reads(&["json"]) => Read("tableOfJson"),
            "table.save" if saves("table", &["csv"]) => Write("tableSave"),
            "table.filter"
                if self.has_plain_conditions()
                    && self.only(&["table", "conditions", "must_match"]) =>
            {
                Pure("tableFilter")
            }
            "table.select" => Pure("tableSelect"),
            "table.drop" => Pure("tableDrop"),
            "table.dedupe" => Pure("tableDedupe"),
            "table.top" if self.only(&["table", "count", "from_end"]) => Pure("tableTop"),
            "table.rows" => Pure("tableRows"),
            "image.read" if reads(&["jpg", "jpeg", "png"]) => Native::ReadImage,
            "image.resize" => self.resize()?,
            "image.rotate" => self.rotate()?,
            "image.save" if saves("image", &["png"]) => Native::SaveImage("png"),
            "image.save" if saves("image", &["jpg", "jpeg"]) && has_only_jpegs => {
                Native::SaveImage("jpeg")
            }
            "http.request" => self.request()?,
            "system.wait" => Native::Wait,
            _ => return None,
        })
    }

    fn names(&self, name: &str, extensions: &[&str]) -> bool {
        self.get(name).as_str().is_some_and(|path| has_extension(path, extensions))
    }

    /// Whether n8n can open the path in the setting `name`. It reads paths as patterns, in which
    /// some characters can't be escaped.
    fn opens(&self, name: &str) -> bool {
        self.only(&[name])
            && self.get(name).as_str().is_some_and(|path| !path.contains(['{', '}', '"', '\\']))
    }

    /// Whether n8n can do this save. It always overwrites, and creates no folders.
    fn replaces(&self) -> bool {
        self.is("if_exists", &["replace"])
            && self.get("path").as_str().is_some_and(|path| !path.contains(['/', '\\']))
    }

    /// Whether n8n compares as Tenon does: there are no dates, codes such as `007` or amounts such
    /// as `$5`, and no text is ordered.
    fn has_plain_conditions(&self) -> bool {
        let is_plain = |condition: &Json| {
            let value = condition["value"].as_str();
            let is_words = value.is_some_and(|value| !value.contains(char::is_numeric));
            let is_number = value.is_some_and(|value| {
                value.len() < 16
                    && value.parse::<f64>().is_ok_and(|n| n.is_finite() && n.to_string() == value)
            });
            match condition["operator"].as_str().unwrap_or_default() {
                "is_empty" | "is_not_empty" => true,
                "contains" | "not_contains" | "starts_with" | "ends_with" => value.is_some(),
                "equals" | "not_equals" => is_words || is_number,
                _ => is_number,
            }
        };
        self.get("conditions")
            .as_array()
            .is_some_and(|it| !it.is_empty() && it.iter().all(is_plain))
    }

    fn resize(&self) -> Option<Native> {
        const UNBOUNDED: u64 = 100_000;
        let sides = ["width", "height"].map(|side| self.get(side).as_u64());
        let (option, open_side) = match (sides, self.get("only_shrink") == true) {
            _ if !self.only(&["image", "width", "height", "only_shrink"]) => return None,
            ([None, None], _) | ([Some(_), Some(_)], false) => return None,
            (_, true) => ("onlyIfLarger", UNBOUNDED),
            (_, false) => ("minimumArea", 1),
        };
        let [width, height] = sides.map(|side| side.unwrap_or(open_side));
        let size = json!({ "operation": "resize", "width": width, "height": height, "resizeOption": option });
        Some(Native::EditImage(size))
    }

    fn rotate(&self) -> Option<Native> {
        let degrees = self.get("degrees").as_i64().filter(|degrees| degrees % 90 == 0)?;
        let clockwise = if self.is("direction", &["clockwise"]) { degrees } else { -degrees };
        Some(Native::EditImage(turn(clockwise.rem_euclid(360))))
    }

    fn request(&self) -> Option<Native> {
        let taken = ["url", "method", "query", "headers", "body", "on_error", "retries"];
        let (method, retries) = self.method_and_retries();
        let goes_on = self.is("on_error", &["continue"]);
        (self.only(&taken) && retries <= MOST_RETRIES).then_some(Native::Request {
            method,
            retries,
            goes_on,
        })
    }
}

/// The JavaScript function that converts a computed value to the type of `field`.
pub fn conversion(field: &Field) -> Option<&'static str> {
    match &field.shape {
        Shape::Json => Some(""),
        _ if field.optional => None,
        Shape::Text => Some("asText"),
        Shape::List { item } if **item == Shape::Json => Some("asList"),
        _ => None,
    }
}

pub fn turn(degrees: i64) -> Json {
    json!({ "operation": "rotate", "rotate": degrees, "backgroundColor": "transparent" })
}

fn has_extension(path: &str, extensions: &[&str]) -> bool {
    let extension = Path::new(path).extension().unwrap_or_default();
    extensions.iter().any(|known| extension.eq_ignore_ascii_case(known))
}

pub fn reads_only_jpeg(step: &Step) -> bool {
    let StepKind::Node { node, params } = &step.kind else { return true };
    let is_jpeg = |path| has_extension(path, &["jpg", "jpeg"]);
    node != "image.read"
        || matches!(params.get("path"), Some(Param::Constant(Json::String(path))) if is_jpeg(path))
}
