import type { Trial } from "@/api";

/** How a trial ended. One that passed with a warning is doubtful. */
export const verdictOf = ({ end, results }: Trial) =>
  end.kind === "passed" && results.lines.some((line) => line.is_warning) ? "doubtful" : end.kind;

/** The verdict, if it speaks against running the workflow. */
export function concernOf(trial: Trial | null | undefined) {
  const verdict = trial && verdictOf(trial);
  return verdict === "failed" || verdict === "doubtful" ? verdict : undefined;
}
