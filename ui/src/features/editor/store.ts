/** A draft with its history. Rust makes every change; this only keeps them in order. */

import { useState } from "react";

import {
  call,
  type CommandError,
  type DefinitionId,
  type DraftEdit,
  type DraftView,
  type Inspection,
} from "@/api";

const MOST_UNDOS = 200;

export interface DraftState {
  view: DraftView;
  past: DraftView[];
  future: DraftView[];
  selected: string | null;
  inspection: Inspection | null;
  /**
   * Counts the changes that didn't come from a control, such as undo. Controls reload from the
   * draft when it changes.
   */
  epoch: number;
  error: CommandError | null;
}

export class DraftStore {
  #state: DraftState;
  #listeners = new Set<() => void>();
  #queue: Promise<unknown> = Promise.resolve();
  /** The last queued edit, if it came from a control and hasn't started yet. */
  #waiting: { control: string; edit: DraftEdit } | undefined;
  /** The control that made the last change. */
  #control: string | undefined;

  /** Undoing `resumed` leads back to `saved`. */
  constructor(saved: DraftView, resumed?: DraftView) {
    const nothing = { selected: null, inspection: null, error: null };
    const past = resumed ? [saved] : [];
    this.#state = { view: resumed ?? saved, past, future: [], epoch: 0, ...nothing };
  }

  read = () => this.#state;

  subscribe = (listener: () => void) => {
    this.#listeners.add(listener);
    return () => void this.#listeners.delete(listener);
  };

  select = (selected: string | null) =>
    this.#enqueue(() => {
      this.#control = undefined;
      return this.#show({ selected });
    });

  edit = (edit: DraftEdit) => this.#enqueue(() => this.#apply(edit));

  /** Edits the step that is selected by the time all earlier edits are done. */
  editSelected = (edit: (inspection: Inspection) => DraftEdit) =>
    this.#enqueue(async () => {
      if (this.#state.inspection) await this.#apply(edit(this.#state.inspection));
    });

  /**
   * A change that `control` already displays. Consecutive changes from one control are undone
   * together.
   */
  change = (control: string, edit: DraftEdit) => {
    if (this.#waiting?.control === control) {
      this.#waiting.edit = edit;
      return;
    }
    const waiting = { control, edit };
    this.#enqueue(() => {
      if (this.#waiting === waiting) this.#waiting = undefined;
      return this.#apply(waiting.edit, control);
    });
    this.#waiting = waiting;
  };

  undo = () =>
    this.#enqueue(() => {
      const { view, past, future } = this.#state;
      return this.#travel(past.at(-1), past.slice(0, -1), [view, ...future]);
    });

  redo = () =>
    this.#enqueue(() => {
      const { view, past, future } = this.#state;
      return this.#travel(future[0], [...past, view], future.slice(1));
    });

  /** The draft once every change so far is made. */
  async settled(): Promise<DraftView> {
    await this.#queue;
    return this.#state.view;
  }

  async save(existing: DefinitionId | null) {
    return call("save_draft", { draft: (await this.settled()).draft, existing });
  }

  #enqueue(task: () => Promise<void>) {
    this.#waiting = undefined;
    this.#queue = this.#queue.then(task).catch((error: unknown) => {
      this.#set({ error: error as CommandError, epoch: this.#state.epoch + 1 });
    });
  }

  async #apply(edit: DraftEdit, control?: string) {
    const { view: before, past, selected, epoch } = this.#state;
    const view = await call("edit_draft", { draft: before.draft, edit });
    const shown = { selected: view.focus ?? selected, epoch: control ? epoch : epoch + 1 };
    if (view.draft === before.draft) return this.#show(shown);
    const goesOn = control !== undefined && control === this.#control;
    const earlier = goesOn ? past : [...past, before].slice(-MOST_UNDOS);
    const isBack = goesOn && past.at(-1)?.draft === view.draft;
    this.#control = isBack ? undefined : control;
    return this.#show({ ...shown, view, past: isBack ? past.slice(0, -1) : earlier, future: [] });
  }

  async #travel(view: DraftView | undefined, past: DraftView[], future: DraftView[]) {
    if (!view) return;
    this.#control = undefined;
    const { selected, epoch } = this.#state;
    await this.#show({ view, past, future, selected: selected ?? view.focus, epoch: epoch + 1 });
  }

  /** The canvas and the inspector change together, so that neither is ever behind. */
  async #show(change: Partial<DraftState>) {
    const { view, selected: wanted } = { ...this.#state, ...change };
    const exists = (id: string | null) => view.diagram.boxes.some(({ figure }) => figure.id === id);
    const id = [wanted, wanted && view.focus].find(exists) ?? null;
    const inspection = id === null ? null : await call("inspect_draft", { draft: view.draft, id });
    this.#set({ ...change, selected: id, inspection, error: null });
  }

  #set(change: Partial<DraftState>) {
    this.#state = { ...this.#state, ...change };
    for (const listener of this.#listeners) listener();
  }
}

/**
 * A control's local value. It follows the user's typing, and resets when the draft changes in
 * another way.
 */
export function useControlValue<T>(given: T, epoch: number) {
  const [held, setHeld] = useState({ value: given, epoch });
  if (held.epoch !== epoch) setHeld({ value: given, epoch });
  return [held.value, (value: T) => setHeld({ value, epoch })] as const;
}
