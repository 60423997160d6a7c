import { expect, test } from "vitest";

import type { TranscriptEntry } from "@/api";

import { shownEntries } from "./entries";

const said: TranscriptEntry = { kind: "user", text: "into web instead" };
const card: TranscriptEntry = { kind: "card", stage: "selection" };
const lost: TranscriptEntry = { kind: "notice", notice: { kind: "changes_set_aside" } };
const undone: TranscriptEntry = { kind: "notice", notice: { kind: "undone" } };

const places = (transcript: TranscriptEntry[], finished = false) =>
  shownEntries({ transcript, finished }).map(({ place }) => place);

test("a loss stands below the card that waits, and in its own place once that is confirmed", () => {
  expect(places([said, lost, card, said])).toEqual([0, 2, 1, 3]);
  expect(places([said, lost, card], true)).toEqual([0, 1, 2]);
});

test("a loss that was undone stays where it was, and a repeated notice is shown once", () => {
  expect(places([said, said, lost, undone, undone, card])).toEqual([0, 1, 2, 3, 5]);
});
