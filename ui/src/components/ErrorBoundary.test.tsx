import { fireEvent, render, screen } from "@testing-library/react";
import { expect, test, vi } from "vitest";

import { ErrorBoundary } from "./ErrorBoundary";

test("a fault stays inside, is explained, and can be tried again", () => {
  const draw = vi.fn<() => string>(() => {
    throw new Error("no such step");
  });
  const Screen = () => draw();
  const { container } = render(
    <>
      sidebar
      <ErrorBoundary>
        <Screen />
      </ErrorBoundary>
    </>,
    { onCaughtError: vi.fn() },
  );
  expect(container.textContent).toMatch(/^sidebar.*ran into a problem.*no such step/);

  draw.mockReturnValue(" and screen");
  fireEvent.click(screen.getByRole("button", { name: "Try again" }));
  expect(container.textContent).toBe("sidebar and screen");
});
