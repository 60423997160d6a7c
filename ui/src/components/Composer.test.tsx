import { fireEvent, render, screen } from "@testing-library/react";
import { expect, test, vi } from "vitest";

import { Composer } from "./Composer";

function press(key: object, { value = "合理", disabled = false } = {}) {
  const onSend = vi.fn();
  render(
    <Composer label="Message" placeholder="" {...{ value, disabled, onSend }} onChange={vi.fn()} />,
  );
  fireEvent.keyDown(screen.getByRole("textbox", { name: "Message" }), { key: "Enter", ...key });
  return onSend;
}

test("Enter sends", () => {
  expect(press({})).toHaveBeenCalledExactlyOnceWith("合理");
});

test.each([
  ["during a composition", { isComposing: true }, {}],
  ["when WebKit has just ended a composition", { keyCode: 229 }, {}],
  ["with Shift", { shiftKey: true }, {}],
  ["a blank message", {}, { value: " \n" }],
  ["while a turn is under way", {}, { disabled: true }],
])("Enter doesn't send %s", (_, key, state) => {
  expect(press(key, state)).not.toHaveBeenCalled();
});
