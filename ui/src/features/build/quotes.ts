import type { Session } from "@/api";

import { allBlocks } from "./stages";

/** The user's words that caused an action, a loop or a condition. Steps quote the same ones. */
export function quotesOf({ stages }: Session): string[] {
  return stages.flatMap(({ output }) => {
    if (output.kind === "requirement") return output.value.actions.map(({ words }) => words);
    if (output.kind !== "skeleton") return [];
    return allBlocks(output.value.blocks)
      .flatMap((block) => [block, ...((block.kind === "if" && block.else_if) || [])])
      .flatMap((part) => ("words" in part ? part.words : []));
  });
}

export interface Piece {
  text: string;
  quoted: boolean;
}

/** Cuts `text` where the quotes begin and end. Quotes that overlap become one. */
export function lightUp(text: string, quotes: string[]): Piece[] {
  const ranges = quotes
    .flatMap((quote) => quote.split(/…|\.\.\./))
    .flatMap((part) => find(text, part.trim()))
    .sort((a, b) => a.start - b.start);

  const pieces: Piece[] = [];
  let done = 0;
  for (const { start, end } of ranges) {
    const last = pieces.at(-1);
    if (last && start < done) last.text += text.slice(done, end);
    else {
      pieces.push({ text: text.slice(done, start), quoted: false });
      pieces.push({ text: text.slice(start, end), quoted: true });
    }
    done = Math.max(done, end);
  }
  return [...pieces, { text: text.slice(done), quoted: false }].filter((piece) => piece.text);
}

function find(text: string, words: string) {
  const pattern = words.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&").replace(/\s+/g, "\\s+");
  const match = words && new RegExp(pattern, "i").exec(text);
  return match ? [{ start: match.index, end: match.index + match[0].length }] : [];
}
