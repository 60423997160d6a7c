import { use } from "react";

import { SpotlightContext, useSpot } from "@/features/canvas/spotlight";

import styles from "./Build.module.css";
import { lightUp, type Quote } from "./quotes";

/** A longer request would leave the cards too little room. */
const LONGEST_IN_SIGHT = 160;

interface Props {
  text: string;
  quotes: Quote[];
  /** It stays in sight above the cards, so that its words are seen to light up. */
  isRequest: boolean;
}

/** A message of the user's. Words that caused a step are marked, and a click keeps both lit. */
export function Said({ text, quotes, isRequest }: Props) {
  const { pinned, pin } = use(SpotlightContext);
  const spot = useSpot();
  return (
    <div className={styles.said} data-stays={isRequest && text.length <= LONGEST_IN_SIGHT}>
      <p>
        {lightUp(text, quotes).map(({ text, steps }, place) => {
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
