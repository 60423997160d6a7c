import { expect, test } from "vitest";

import { explain } from "./errors";

const error = { code: "file.not_found", message: "it is gone", hint: "Look again." };
const zh = { message: "它不在了", hint: "请再找找。" };

test("an error is shown in the window's language", () => {
  expect(explain({ ...error, zh }, "en")).toEqual({ what: "It is gone.", hint: "Look again." });
  expect(explain({ ...error, zh }, "zh")).toEqual({ what: "它不在了", hint: "请再找找。" });
});

test("an error that was stored without Chinese is shown in English", () => {
  expect(explain(error, "zh")).toEqual({ what: "It is gone.", hint: "Look again." });
});

test.each(["model.timeout", "model.unauthorized", "library.refused", "key.no_keychain"])(
  "the window's advice for %s names no environment variable",
  (code) => {
    const given = { code, message: "", hint: "Set TENON_MODEL." };
    for (const language of ["en", "zh"] as const) {
      expect(explain({ ...given, zh: given }, language).hint).not.toContain("TENON_");
    }
  },
);
