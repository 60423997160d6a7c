import { expect, test } from "vitest";

import { explain } from "./errors";
import { CHINESE } from "./errors.zh";
import { MESSAGES } from "./messages.zh";

/** The terminal has errors of its own, which no window shows. */
const RUST = Object.values(
  import.meta.glob<string>(
    ["../../../{crates/*,src-tauri}/src/**/*.rs", "!../../../crates/{cli,scripted}/**"],
    { query: "?raw", import: "default", eager: true },
  ),
).join("\n");

/** The engine starts the pass again. */
const NEVER_SHOWN = ["run.stale"];

/** A code is the first argument, the start of a tuple, an arm's value or a constant. */
function codesIn(source: string): string[] {
  const constants = [...source.matchAll(/(?:Fault|AppError|Self)::new\(\s*([A-Z_]+),/g)].map(
    ([, name]) => name,
  );
  const places = [
    String.raw`(?:Fault|AppError|Self)::new\(\s*`,
    String.raw`(?:refusal|allow)\((?:[^\n"]*, )?`,
    String.raw`=> (?:{\s*)?\(?\s*`,
    String.raw`const (?:${constants.join("|")}): &str = `,
  ];
  const code = new RegExp(`(?:${places.join("|")})"([a-z]+\\.[a-z_0-9]+)"(?!\\.)`, "g");
  return [...new Set([...source.matchAll(code)].map(([, found = ""]) => found))];
}

test("every code that can reach the window has Chinese text", () => {
  const missing = codesIn(RUST).filter((code) => !CHINESE.has(code));
  expect(missing).toEqual(NEVER_SHOWN);
});

test("every code with Chinese text is found in the source", () => {
  const found = codesIn(RUST);
  const known = [...CHINESE.keys()].filter((code) => code.includes("."));
  expect(known.filter((code) => !found.includes(code))).toEqual([]);
});

test("every translated message is still one of Rust's", () => {
  const bare = (text: string) => text.replace(/{[\w:?]*}/g, "{}");
  const source = bare(RUST.replace(/\\\n\s*/g, "").replaceAll('\\"', '"'));
  expect(Object.keys(MESSAGES).filter((it) => !source.includes(`"${bare(it)}"`))).toEqual([]);
});

test.each([
  ["file.not_found", '"照片/a.jpg" doesn\'t exist', "“照片/a.jpg”不存在"],
  ["table.unknown_column", 'the table has no column "date"', "表格里没有“date”这一列"],
  ["table.bad_cell", '"n/a" in row 7 of "金额" is no number', "“金额”列第 7 行的“n/a”不是数字"],
  ["bad_value", "it must be at least 1, not 0", "这个值不能小于 1，现在是 0"],
  ["wrong_type", "it takes image, and is given list of path", "这里需要图片，得到的却是路径列表"],
  ["file.bad_name", '"$& {1}" is no file name', "“$& {1}”不是有效的文件名"],
  [
    "shop.bad_import",
    'nothing was imported: in row 2, the column "价格" is empty',
    "没有导入任何内容：第 2 行的“价格”是空的",
  ],
  [
    "model.unreachable",
    "localhost:9 can't be reached: Connection refused (os error 111)",
    "连不上模型服务 localhost:9：连接被拒绝",
  ],
])("%s keeps its specifics in Chinese", (code, message, what) => {
  expect(explain({ code, message, hint: "Do this." }, "zh")).toEqual({
    what,
    hint: CHINESE.get(code)?.[1],
  });
});

test("a hint's suggestions are kept", () => {
  const error = { code: "table.unknown_column", message: "", hint: "It has: 名称, 价格." };
  expect(explain(error, "zh").hint).toBe("请对照表头检查列名。现有：名称, 价格。");
});

test("a message without a translation still names its files", () => {
  const error = { code: "file.failed", message: '"a.txt" ran into "b.txt"', hint: "Wait." };
  expect(explain(error, "zh")).toMatchObject({
    what: "这个文件无法使用",
    detail: "涉及“a.txt”、“b.txt”",
    original: '"a.txt" ran into "b.txt". Wait.',
  });
});

test("the window's advice names no environment variable", () => {
  const hint = "Set TENON_MODEL.";
  const english = ["model.timeout", "model.unauthorized", "library.refused", "key.no_keychain"].map(
    (code) => explain({ code, message: "", hint }, "en").hint,
  );
  const advice = [...english, ...[...CHINESE.values()].flat()];
  expect(advice.filter((text) => /TENON_|HF_ENDPOINT/.test(text))).toEqual([]);
});
