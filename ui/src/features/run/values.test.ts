import { expect, test } from "vitest";

import type { Field, Shape } from "@/api";

import { startValues, toInputs } from "./values";

const field = (name: string, shape: Shape, preset: Field["default"] = null): Field => ({
  name,
  title: { en: name, zh: name },
  help: { en: "", zh: "" },
  shape,
  optional: false,
  default: preset,
  minimum: null,
  maximum: null,
});

const rules = field("rules", {
  kind: "list",
  item: {
    kind: "record",
    fields: [field("column", { kind: "column" }), field("value", { kind: "text" })],
  },
});

test("an untouched form gives its defaults and nothing else", () => {
  const fields = [
    field("left", { kind: "integer" }, 0),
    field("deep", { kind: "boolean" }, false),
    field("path", { kind: "file", access: "read" }),
    rules,
  ];
  expect(toInputs(fields, startValues(fields))).toEqual({ left: "0", deep: false });
});

test("a list of records drops what is blank, and keeps text as typed", () => {
  const rows = [
    ["code", "01"],
    ["", ""],
    ["note", ""],
  ];
  expect(toInputs([rules], [rows])).toEqual({
    rules: [{ column: "code", value: "01" }, { column: "note" }],
  });
});
