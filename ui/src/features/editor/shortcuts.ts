import { useEffect, useEffectEvent } from "react";

import type { DraftEdit, Inspection } from "@/api";
import { holdsMod } from "@/components/Keys";
import { isStep } from "@/features/canvas/flow";

import type { DraftStore } from "./store";

export interface Actions {
  add: () => void;
  save: () => void;
  close: () => void;
}

export const STEP_EDITS = {
  up: ({ step }) => ({ kind: "nudge", step, up: true }),
  down: ({ step }) => ({ kind: "nudge", step, up: false }),
  duplicate: ({ step }) => ({ kind: "duplicate", step }),
  toggle: ({ step, disabled }) => ({ kind: "disable", step, disabled: !disabled }),
  delete: ({ step }) => ({ kind: "delete", step }),
} satisfies Record<string, (inspection: Inspection) => DraftEdit>;

export const KEYS = {
  add: "Mod+I",
  select: "↑+↓",
  settings: "Enter",
  up: "Alt+↑",
  down: "Alt+↓",
  duplicate: "Mod+D",
  toggle: "Mod+E",
  delete: "Delete",
  undo: "Mod+Z",
  redo: "Mod+Shift+Z",
  save: "Mod+S",
};

const focusSettings = () =>
  document
    .querySelector<HTMLElement>("[data-settings] :is(input, textarea, select, button)")
    ?.focus();

export function useShortcuts(store: DraftStore, { add, save }: Actions) {
  const onKeyDown = useEffectEvent((event: KeyboardEvent) => {
    const hasMod = holdsMod(event);
    // The window's own shortcuts would leave the editor, and lose its changes without asking.
    if (hasMod) event.stopPropagation();
    const target = event.target instanceof Element ? event.target : document.body;
    if (target.closest("dialog")) return;

    const held = [hasMod && "mod", event.altKey && "alt", event.shiftKey && "shift"];
    const chord = [...held.filter(Boolean), event.key.toLowerCase()].join("+");
    const { inspection, selected } = store.read();
    const hasStep = inspection?.step === selected && isStep(inspection);
    const onStep = (name: keyof typeof STEP_EDITS) =>
      hasStep && !target.closest("input, textarea, select")
        ? () => store.editSelected(STEP_EDITS[name])
        : undefined;

    const action = new Map([
      ["mod+i", add],
      ["mod+s", save],
      ["enter", target.matches("[role=figure]") ? focusSettings : undefined],
      ["mod+z", store.undo],
      ["mod+shift+z", store.redo],
      ["mod+y", store.redo],
      ["alt+arrowup", onStep("up")],
      ["alt+arrowdown", onStep("down")],
      ["mod+d", onStep("duplicate")],
      ["mod+e", onStep("toggle")],
      ["delete", onStep("delete")],
      ["backspace", target.closest("aside") ? undefined : onStep("delete")],
    ]).get(chord);
    if (!action) return;
    event.preventDefault();
    action();
  });

  useEffect(() => {
    const listener = (event: KeyboardEvent) => onKeyDown(event);
    window.addEventListener("keydown", listener, true);
    return () => window.removeEventListener("keydown", listener, true);
  }, []);
}
