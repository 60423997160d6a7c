/**
 * Text with references to earlier results in it, split so that each result has a text box before
 * and after it.
 */

import type { Pointer, TextPiece } from "@/api";

export interface Caret {
  /** The index of the text box. */
  part: number;
  offset: number;
}

export function apart(pieces: TextPiece[]) {
  const [texts, pointers] = [[""], [] as Pointer[]];
  for (const piece of pieces) {
    if (piece.kind === "text") texts.push((texts.pop() ?? "") + piece.text);
    else {
      pointers.push(piece.pointer);
      texts.push("");
    }
  }
  return { texts, pointers };
}

export function together(texts: string[], pointers: (Pointer | undefined)[]): TextPiece[] {
  return texts.flatMap((text, place): TextPiece[] => {
    const pointer = pointers[place];
    return [{ kind: "text", text }, ...(pointer ? [{ kind: "pointer" as const, pointer }] : [])];
  });
}

/** At the caret, or without one at the end. */
export function withPointer(pieces: TextPiece[], pointer: Pointer, caret?: Caret): TextPiece[] {
  const { texts, pointers } = apart(pieces);
  const part = Math.min(caret?.part ?? Infinity, texts.length - 1);
  const text = texts[part] ?? "";
  const offset = caret?.offset ?? text.length;
  return together(
    texts.toSpliced(part, 1, text.slice(0, offset), text.slice(offset)),
    pointers.toSpliced(part, 0, pointer),
  );
}
