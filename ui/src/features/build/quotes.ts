import type { Diagram, Session } from "@/api";

import { allBlocks } from "./stages";

/** The user's words that caused an action, a block, a branch or a step. */
export interface Quote {
  step: string;
  words: string;
}

export function quotesOf({ stages }: Session, { boxes }: Diagram): Quote[] {
  const planned = stages.flatMap(({ output }): Quote[] => {
    if (output.kind === "requirement") {
      return output.value.actions.map(({ id, words }) => ({ step: id, words }));
    }
    if (output.kind !== "skeleton") return [];
    return allBlocks(output.value.blocks).flatMap((block) => {
      if (block.kind === "slot") return [];
      const cases = block.kind === "if" ? [block, ...(block.else_if ?? [])] : [];
      const branches = cases.map(({ words }, place) => ({
        step: branchId(block.id, place),
        words,
      }));
      return [{ step: block.id, words: block.words }, ...branches];
    });
  });
  const drawn = boxes.flatMap(({ figure: { id, origin } }) =>
    origin?.kind === "asked" ? { step: id, words: origin.words } : [],
  );
  return [...planned, ...drawn];
}

/** As in the diagram. */
export const branchId = (block: string, place: number) => `${block}.${place + 1}`;

export interface Piece {
  text: string;
  /** The steps that quote this text, shortest quote first. */
  steps: string[];
}

/** Cuts `text` wherever a quote begins or ends. */
export function splitByQuotes(text: string, quotes: Quote[]): Piece[] {
  // Of steps with the same words, the first only opens the file.
  const ranges = quotes
    .toReversed()
    .toSorted((a, b) => a.words.length - b.words.length)
    .flatMap(({ step, words }) =>
      words.split(/…|\.\.\./).flatMap((part) => find(text, part.trim(), step)),
    );
  const cuts = [...new Set([0, ...ranges.flatMap(({ start, end }) => [start, end]), text.length])];
  cuts.sort((a, b) => a - b);
  return cuts.slice(0, -1).map((cut, place) => {
    const quoting = ranges.filter(({ start, end }) => start <= cut && cut < end);
    return {
      text: text.slice(cut, cuts[place + 1]),
      steps: [...new Set(quoting.map(({ step }) => step))],
    };
  });
}

function find(text: string, words: string, step: string) {
  const pattern = words.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&").replace(/\s+/g, "\\s+");
  const match = words && new RegExp(pattern, "i").exec(text);
  return match ? [{ step, start: match.index, end: match.index + match[0].length }] : [];
}
