import { fireEvent, render, screen } from "@testing-library/react";
import { expect, test, vi } from "vitest";

test.each([
  ["an ordinary Enter", { key: "Enter" }, true, true],
  ["Enter during a composition", { key: "Enter", isComposing: true }, false, true],
  ["the Enter that ended one", { key: "Enter", keyCode: 229 }, false, false],
  ["the Escape that ended one", { key: "Escape", keyCode: 229 }, false, false],
  ["the letter that begins one", { key: "n", keyCode: 229 }, false, true],
])("any text box treats %s as it should", (_, key, isHeard, hasItsEffect) => {
  const onKeyDown = vi.fn();
  render(<input onKeyDown={onKeyDown} />);
  expect(fireEvent.keyDown(screen.getByRole("textbox"), key)).toBe(hasItsEffect);
  expect(onKeyDown).toHaveBeenCalledTimes(Number(isHeard));
});
