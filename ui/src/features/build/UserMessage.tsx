import { use } from "react";

import { SpotlightContext, useHighlight } from "@/features/canvas/spotlight";

import styles from "./Build.module.css";
import { splitByQuotes, type Quote } from "./quotes";

/** A longer request would leave the cards too little room. */
const LONGEST_IN_SIGHT = 160;

interface Props {
  text: string;
  quotes: Quote[];
  /** The request stays pinned above the cards, so that its highlighted words are visible. */
  isRequest: boolean;
}

/**
 * A message of the user's. Words that led to a step are marked, and clicking them highlights that
 * step.
 */
export function UserMessage({ text, quotes, isRequest }: Props) {
  const { pinned, pin } = use(SpotlightContext);
  const spot = useHighlight();
  return (
    <div className={styles.said} data-stays={isRequest && text.length <= LONGEST_IN_SIGHT}>
      <p>
        {splitByQuotes(text, quotes).map(({ text, steps }, place) => {
          if (steps.length === 0) return text;
          const isPinned = steps.join() === pinned.join();
          const toggle = () => pin(isPinned ? [] : steps);
          // A real button can't break across lines.
          return (
            <mark
              key={place}
              role="button"
              tabIndex={text.trim() ? 0 : undefined}
              aria-pressed={isPinned}
              onClick={toggle}
              onKeyDown={(event) => {
                if (event.key !== "Enter" && event.key !== " ") return;
                event.preventDefault();
                toggle();
              }}
              {...spot(...steps)}
            >
              {text}
            </mark>
          );
        })}
      </p>
    </div>
  );
}
