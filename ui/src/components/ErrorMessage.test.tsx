import { render, screen } from "@testing-library/react";
import { expect, test } from "vitest";

import { setLanguage } from "@/i18n";

import { ErrorMessage } from "./ErrorMessage";

function shown(code: string, message: string) {
  render(<ErrorMessage error={{ code, message, hint: "Do this." }} />);
  return screen.getByRole("alert");
}

test("an error is explained in Chinese", () => {
  setLanguage("zh");
  const zh = { message: "“a.jpg”不存在", hint: "请检查文件名。" };
  render(
    <ErrorMessage error={{ code: "file.not_found", message: "gone", hint: "Do this.", zh }} />,
  );
  expect(screen.getByRole("alert").textContent).toBe("“a.jpg”不存在请检查文件名。");
});

test("an unknown code keeps its message and its hint", () => {
  setLanguage("zh");
  expect(shown("constructor", "it broke").textContent).toBe("It broke.Do this.");
});

test("markup stays text, and an address keeps its case", () => {
  const message = 'localhost:1 said <img src="x">';
  const alert = shown("model.rejected", message);
  expect(alert.querySelector("img")).toBeNull();
  expect(alert.textContent).toContain(message);
});
