import { beforeEach, expect, test, vi } from "vitest";

import { type Args, call, type DraftView } from "@/api";

import { DraftStore } from "./store";

vi.mock("@/api", () => ({ call: vi.fn() }));

const viewOf = (name: string): DraftView => ({
  draft: name,
  name,
  diagram: { boxes: [], links: [] },
  gaps: [],
  problems: [],
  focus: null,
});

let store: DraftStore;
const type = (name: string, control = "name") => store.change(control, { kind: "rename", name });
const name = async () => (await store.settled()).name;

beforeEach(() => {
  store = new DraftStore(viewOf(""));
  vi.mocked(call).mockReset();
  vi.mocked(call).mockImplementation((_, args) => {
    const { edit } = args as Args<"edit_draft">;
    return edit.kind === "rename"
      ? Promise.resolve(viewOf(edit.name))
      : Promise.reject(new Error("refused"));
  });
});

test("keys that come faster than the answers are sent as one edit", async () => {
  for (const typed of ["a", "ab", "abc"]) type(typed);
  expect(await name()).toBe("abc");
  expect(call).toHaveBeenCalledOnce();
});

test("a run of typing in one control is undone and redone as one", async () => {
  type("a");
  await name();
  type("ab");
  type("abc", "another");
  store.undo();
  expect(await name()).toBe("ab");
  store.undo();
  expect(await name()).toBe("");
  store.redo();
  expect(await name()).toBe("ab");
  type("new");
  store.redo();
  expect(await name()).toBe("new");
});

test("a refused edit changes nothing, and later ones still go through", async () => {
  store.edit({ kind: "delete", step: "gone" });
  await name();
  expect(store.read()).toMatchObject({ past: [], error: { message: "refused" } });
  type("a");
  expect(await name()).toBe("a");
  expect(store.read().error).toBeNull();
});

test("a resumed draft is undone to the saved one", async () => {
  store = new DraftStore(viewOf("saved"), viewOf("resumed"));
  expect(await name()).toBe("resumed");
  store.undo();
  expect(await name()).toBe("saved");
});
