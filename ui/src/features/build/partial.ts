import type { JsonValue } from "@/api";

const TOKEN = /"(?:[^"\\]|\\.)*(")?|[{}[\],:]|[^\s{}[\],:"]+/g;

/** The JSON object that a model has begun to write, closed after its last value so far. */
export function readSoFar(answer: string): JsonValue {
  const text = /{.*/s.exec(answer.replace(/<think>.*?(<\/think>|$)/s, ""))?.[0] ?? "";
  let [closers, previous] = ["", ""];
  let cut = { end: 0, ending: "" };
  for (const { 0: token, 1: closingQuote, index } of text.matchAll(TOKEN)) {
    const isKey = closers.startsWith("}") && (previous === "{" || previous === ",");
    const end = index + token.length;
    previous = token;
    if (token === "{" || token === "[") closers = (token === "{" ? "}" : "]") + closers;
    else if (token === "}" || token === "]") closers = closers.slice(1);
    else if (token === "," || token === ":" || isKey) continue;
    else if (token.startsWith('"') && !closingQuote) {
      const halfEscape = /\\u[\da-f]{0,3}$/i.exec(token)?.[0] ?? "";
      cut = { end: end - halfEscape.length, ending: `"${closers}` };
      break;
    } else if (!closingQuote && end === text.length) break;
    cut = { end, ending: closers };
    if (closers === "") break;
  }
  try {
    return JSON.parse(text.slice(0, cut.end) + cut.ending) as JsonValue;
  } catch {
    return null;
  }
}
