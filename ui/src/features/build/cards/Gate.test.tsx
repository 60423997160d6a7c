import { render, screen } from "@testing-library/react";
import { userEvent } from "@testing-library/user-event";
import { expect, test, vi } from "vitest";

import { Gate } from "./Gate";

const button = (name: string) => screen.getByRole("button", { name });

test("each button plays its move, and Back asks first", async () => {
  const play = vi.fn().mockResolvedValue(true);
  const onBack = vi.fn();
  render(
    <Gate
      stage="skeleton"
      blocked={false}
      conversation={{ id: "one", busy: false, play }}
      onBack={onBack}
    />,
  );
  for (const name of ["Confirm", "Back", "Accept all"]) await userEvent.click(button(name));
  expect(play.mock.calls).toEqual([
    [{ kind: "confirm", stage: "skeleton" }],

    [{ kind: "confirm", stage: "skeleton" }, true],
  ]);
  expect(onBack.mock.calls).toEqual([["requirement"]]);
});

test("a refused adjustment stays in its box", async () => {
  const play = vi.fn().mockResolvedValue(false);
  render(
    <Gate
      stage="requirement"
      blocked={false}
      conversation={{ id: "one", busy: false, play }}
      onBack={vi.fn()}
    />,
  );
  await userEvent.click(button("Adjust"));
  await userEvent.keyboard("smaller{Enter}");
  expect(play).toHaveBeenCalledWith({ kind: "adjust", stage: "requirement", text: "smaller" });
  expect(await screen.findByRole("textbox")).toHaveProperty("value", "smaller");
});

test("an adjustment that wasn't sent waits in its own conversation", async () => {
  const gate = (id: string) => (
    <Gate
      key={id}
      stage="selection"
      blocked={false}
      conversation={{ id, busy: false, play: vi.fn() }}
      onBack={vi.fn()}
    />
  );
  const { rerender } = render(gate("two"));
  await userEvent.click(button("Adjust"));
  await userEvent.keyboard("smaller");
  rerender(gate("three"));
  expect(screen.queryByRole("textbox")).toBeNull();
  rerender(gate("two"));
  expect(screen.getByRole("textbox")).toHaveProperty("value", "smaller");
});

test("a question can't be confirmed", () => {
  render(
    <Gate
      stage="selection"
      blocked
      conversation={{ id: "one", busy: false, play: vi.fn() }}
      onBack={vi.fn()}
    />,
  );
  expect(screen.getAllByRole("button")).toEqual([button("Back")]);
});
