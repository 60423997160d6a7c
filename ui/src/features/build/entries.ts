import type { Notice, Session, TranscriptEntry } from "@/api";

/** Notices about values that the user set, which they must see before they confirm. */
const BEFORE_CONFIRMING: Notice["kind"][] = [
  "value_kept",
  "value_changed",
  "value_replaced",
  "value_dropped",
  "step_removed",
  "newer_version",
  "changes_set_aside",
];

export interface PlacedEntry {
  entry: TranscriptEntry;
  /** Its index in the transcript. */
  place: number;
}

/**
 * The transcript in display order. A pending card can fill the screen, so the notices about its
 * values go below it, next to its buttons.
 */
export function shownEntries({
  transcript,
  finished,
}: Pick<Session, "transcript" | "finished">): PlacedEntry[] {
  const entries = transcript
    .map((entry, place) => ({ entry, place }))
    .filter(({ entry, place }) => !isRepeatedNotice(entry, transcript[place - 1]));
  if (finished) return entries;

  const end = entries.findLastIndex(isCard) + 1;
  const start = entries.slice(0, end).findLastIndex((it) => !isCard(it) && !isAboutValues(it)) + 1;
  const latest = entries.slice(start, end);
  return [
    ...entries.slice(0, start),
    ...latest.filter(isCard),
    ...latest.filter(isAboutValues),
    ...entries.slice(end),
  ];
}

const isCard = ({ entry }: PlacedEntry) => entry.kind === "card";

const isAboutValues = ({ entry }: PlacedEntry) =>
  entry.kind === "notice" && BEFORE_CONFIRMING.includes(entry.notice.kind);

const isRepeatedNotice = (entry: TranscriptEntry, before: TranscriptEntry | undefined) =>
  entry.kind === "notice" && JSON.stringify(entry) === JSON.stringify(before);
