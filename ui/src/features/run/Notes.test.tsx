import { render, screen } from "@testing-library/react";
import { expect, test } from "vitest";

import { Notes } from "./Notes";

test("a note shows with its item and the number of those like it", () => {
  const message = { en: "Left out <b>Total</b>.", zh: "略过了合计行。" };
  render(<Notes notes={[{ step: "a", code: "x", message, item: "jan.xlsx", more: 3 }]} />);
  expect(screen.getByRole("listitem").textContent).toBe(
    "Left out <b>Total</b>. jan.xlsx · 3 more like it",
  );
});
