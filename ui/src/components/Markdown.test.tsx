import { render } from "@testing-library/react";
import { expect, test } from "vitest";

import { Markdown } from "./Markdown";

const shown = (text: string) => render(<Markdown text={text} />).container;

test.each([
  ['<img src="x" onerror="go()">', '<img src="x" onerror="go()">'],
  ["<script>go()</script>", "<script>go()</script>"],
  ["![a cat](https://example.com/?secret)", "a cat"],
  ["[your order](https://example.com/a)", "your order (https://example.com/a)"],
  ["[click](javascript:go())", "click"],
  ["https://example.com/a", "https://example.com/a"],
])("%j loads nothing and leads nowhere", (text, expected) => {
  const page = shown(text);
  expect(page.querySelector("img, script, a, [src], [href]")).toBeNull();
  expect(page.textContent).toBe(expected);
});

test("Chinese emphasis, ranges and tables come out as meant", () => {
  const page = shown("**推荐：**AirX，3~5天或7~9天\n\n| 商品 |\n|---|\n| AirX |");
  expect(page.querySelector("strong")?.textContent).toBe("推荐：");
  expect(page.textContent).toContain("3~5天或7~9天");
  expect(page.querySelector("td")?.textContent).toBe("AirX");
});
