/** The window's interface to Rust: the commands and events of `tenon_app`, with their types. */

import { useMutation, useQuery } from "@tanstack/react-query";
import { invoke, type InvokeArgs } from "@tauri-apps/api/core";
import { listen } from "@tauri-apps/api/event";

import type { AppError, AppEvent, Commands, Language } from "@/generated";

export type * from "@/generated";

export type Name = keyof Commands;
export type Args<N extends Name> = Commands[N]["args"];
export type Result<N extends Name> = Commands[N]["result"];

export class CommandError extends Error implements AppError {
  readonly code: string;
  readonly hint: string;
  readonly zh: AppError["zh"];
  readonly problems: AppError["problems"];

  constructor({ code, message, hint, zh, problems }: AppError) {
    super(message);
    this.code = code;
    this.hint = hint;
    this.zh = zh;
    this.problems = problems;
  }
}

declare module "@tanstack/react-query" {
  interface Register {
    defaultError: CommandError;
  }
}

async function invokeShell<T>(command: string, args: InvokeArgs): Promise<T> {
  try {
    return await invoke(command, args);
  } catch (thrown) {
    // Only Tauri itself fails with a bare string.
    throw new CommandError(
      typeof thrown === "string"
        ? { code: "app.internal", message: thrown, hint: "Please report this.", problems: [] }
        : (thrown as AppError),
    );
  }
}

const callListeners = new Set<(name: Name) => void>();

/**
 * Calls `listener` when any command ends. That includes failures, which may have done part of their
 * work.
 */
export function onCallEnded(listener: (name: Name) => void) {
  callListeners.add(listener);
}

export async function call<N extends Name>(name: N, args: Args<N>) {
  try {
    return await invokeShell<Result<N>>("dispatch", { name, arguments: args });
  } finally {
    for (const listener of callListeners) listener(name);
  }
}

/** Shows where a file or folder is, in the system's file manager. */
export const reveal = (path: string) => invokeShell<null>("reveal", { path });

/** Tells Rust the window's language, for the tray's menu. */
export const tellLanguage = (language: Language) => invokeShell<null>("set_language", { language });

export const keyOf = <N extends Name>(name: N, args: Args<N>) => [name, args] as const;

/** The result of a command that changes nothing. */
export function useCommand<N extends Name>(name: N, args: Args<N>) {
  return useQuery({ queryKey: keyOf(name, args), queryFn: () => call(name, args) });
}

/** A command that the user triggers, as a mutation. */
export function useAction<N extends Name>(name: N) {
  return useMutation({ mutationKey: [name], mutationFn: (args: Args<N>) => call(name, args) });
}

const listeners = new Set<(event: AppEvent) => void>();

/** Returns the function that ends the subscription. */
export function onEvent(listener: (event: AppEvent) => void): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

/** Awaited before the first command, so that no event is missed. */
export async function connect() {
  await listen<AppEvent>("tenon", ({ payload }) => {
    for (const listener of listeners) listener(payload);
  });
}
