/** Between a form's controls and a run's inputs. Rust checks the values. */

import type { Field, JsonValue, Label, Shape } from "@/api";

/** A list holds its items, and a record the values of its fields in their order. */
export type FormValue = string | boolean | FormValue[];

export const partsOf = (value: FormValue | undefined) => (Array.isArray(value) ? value : []);

export const startValues = (fields: Field[]) =>
  fields.map((field) => startValue(field.shape, field.default));

export function startValue(shape: Shape, given: JsonValue | undefined): FormValue {
  switch (shape.kind) {
    case "boolean":
      return given === true;
    case "list":
      return (Array.isArray(given) ? given : [null]).map((item) => startValue(shape.item, item));
    case "record": {
      const values = new Map<string, JsonValue | undefined>(Object.entries(given ?? {}));
      return shape.fields.map((field) =>
        startValue(field.shape, values.get(field.name) ?? field.default),
      );
    }
    default:
      return typeof given === "string" || typeof given === "number" ? String(given) : "";
  }
}

/** A value as the user would type it, such as a colour by its Chinese name. */
export function spelled(field: Field, value: JsonValue, label: (title: Label) => string) {
  const known = field.known_values?.find((it) => it.value === value);
  return known ? label(known.title) : value;
}

/** What was left empty is left out, so that it takes its default or is reported as missing. */
export function toInputs(fields: Field[], values: FormValue[]): Record<string, JsonValue> {
  return Object.fromEntries(
    fields.flatMap((field, place) => {
      const value = toJson(field.shape, values[place] ?? "");
      return value === null ? [] : [[field.name, value]];
    }),
  );
}

function toJson(shape: Shape, value: FormValue): JsonValue {
  if (shape.kind === "list") {
    const items = partsOf(value).flatMap((item) => {
      const json = toJson(shape.item, item);
      return json === null ? [] : [json];
    });
    return items.length ? items : null;
  }
  if (shape.kind === "record") {
    const record = toInputs(shape.fields, partsOf(value));
    return Object.keys(record).length ? record : null;
  }
  return value === "" ? null : value;
}
