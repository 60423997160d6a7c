/** A message is saved only together with its answer, so until then the window has to keep it. */

import { useMutationState } from "@tanstack/react-query";

import type { Args, ChatId, CommandError } from ".";

export interface SentMessage extends Args<"send_chat"> {
  /** Tells two attempts with the same text apart. */
  attempt: number;
  isPending: boolean;
  error: CommandError | null;
}

/** The last message of each chat, where that is still being answered or has failed. */
export function useUnansweredMessages(): SentMessage[] {
  const sent = useMutationState({
    filters: { mutationKey: ["send_chat"] },
    select: ({ mutationId, state }): SentMessage => ({
      ...(state.variables as Args<"send_chat">),
      attempt: mutationId,
      isPending: state.status === "pending",
      error: state.error,
    }),
  });
  const deleted = useMutationState<ChatId>({
    filters: { mutationKey: ["delete_chat"], status: "success" },
    select: ({ state }) => state.variables as ChatId,
  });
  const last = new Map(sent.map((message) => [message.chat, message]));
  return [...last.values()].filter(
    ({ chat, isPending, error }) => (isPending || error !== null) && !deleted.includes(chat),
  );
}
