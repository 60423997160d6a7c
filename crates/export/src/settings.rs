//! Access to a step's constant parameters.

use serde_json::{Value as Json, json};
use tenon_workflow::{Form, Param, Params};

pub struct Settings<'a> {
    pub form: &'a Form,
    pub params: &'a Params,
}

impl Settings<'_> {
    pub fn is_fixed(&self, name: &str) -> bool {
        matches!(self.params.get(name), None | Some(Param::Constant(_)))
    }

    /// The constant or the default. Null if there is neither, or the value isn't fixed.
    pub fn get(&self, name: &str) -> Json {
        let given = match self.params.get(name) {
            Some(Param::Constant(value)) => value,
            Some(_) => return Json::Null,
            None => &Json::Null,
        };
        self.form.input(name).and_then(|field| field.coerce(given).ok()).unwrap_or_default()
    }

    pub fn is(&self, name: &str, values: &[&str]) -> bool {
        self.get(name).as_str().is_some_and(|value| values.contains(&value))
    }

    /// Whether all other inputs are left at their defaults.
    pub fn only(&self, names: &[&str]) -> bool {
        let mut others = self.form.inputs.iter().filter(|field| !names.contains(&&*field.name));
        others.all(|field| {
            self.is_fixed(&field.name) && self.get(&field.name) == json!(field.default)
        })
    }

    /// The method and the number of retries of an `http.request`, with that node's defaults.
    pub fn method_and_retries(&self) -> (String, u64) {
        let usual = if self.params.contains_key("body") { "post" } else { "get" };
        let method = self.get("method").as_str().unwrap_or(usual).to_owned();
        let unasked = if matches!(&*method, "post" | "patch") { 0 } else { 2 };
        (method, self.get("retries").as_u64().unwrap_or(unasked))
    }
}
