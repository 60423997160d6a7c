/** Highlights a step everywhere at once: in the messages, on the cards and on the canvas. */

import { createContext, use, useState } from "react";

import type { Diagram } from "@/api";

interface Spotlight {
  /** The steps under the pointer, or else those that were last clicked. */
  lit: string[];
  pinned: string[];
  point: (steps: string[]) => void;
  pin: (steps: string[]) => void;
}

const NONE: string[] = [];
const ignore = () => undefined;
const UNLIT: Spotlight = { lit: NONE, pinned: NONE, point: ignore, pin: ignore };

export const SpotlightContext = createContext(UNLIT);

export function useSpotlight(): Spotlight {
  const [pointed, point] = useState(NONE);
  const [pinned, pin] = useState(NONE);
  return { lit: pointed.length > 0 ? pointed : pinned, pinned, point, pin };
}

/**
 * Returns a function that gives the highlighting props for an element that represents some steps.
 */
export function useHighlight() {
  const { lit, point } = use(SpotlightContext);
  return (...steps: string[]) => ({
    "data-lit": steps.some((step) => lit.includes(step)),
    onMouseEnter: () => point(steps),
    onMouseLeave: () => point(NONE),
    onFocus: () => point(steps),
    onBlur: () => point(NONE),
  });
}

/** The props that tie a `Canvas` to the spotlight, if it stands beside a conversation. */
export function useCanvasHighlight({ boxes }: Diagram) {
  const spotlight = use(SpotlightContext);
  const { lit, pinned, point, pin } = spotlight;
  // The canvas keeps its marked box in view, so marking the one under the pointer would move it away.
  const [isHovered, setHovered] = useState(false);
  if (spotlight === UNLIT) return undefined;
  const isDrawn = (step: string) => boxes.some(({ figure }) => figure.id === step);
  return {
    selected: (isHovered ? pinned : lit).find(isDrawn) ?? null,
    onSelect: (step: string | null) => pin(step === null ? NONE : [step]),
    onHover: (step: string | null) => {
      setHovered(step !== null);
      point(step === null ? NONE : [step]);
    },
  };
}
