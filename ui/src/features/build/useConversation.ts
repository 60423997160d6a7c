import { skipToken, useMutation, useQuery, useQueryClient } from "@tanstack/react-query";
import { useState } from "react";

import {
  call,
  type ConversationId,
  type ConversationView,
  keyOf,
  type Move,
  type TurnOutcome,
  useAction,
  useCommand,
} from "@/api";

export type Conversation = ReturnType<typeof useConversation>;

/** The moves before which a value that is typed on a card, but not saved yet, is applied. */
const TAKING_TYPED_VALUES: Move["kind"][] = ["confirm", "adjust", "say"];

/** One conversation and what can be done in it. Without an id, the first action creates it. */
export function useConversation(
  id: ConversationId | null,
  onCreated: (id: ConversationId) => void,
) {
  const cache = useQueryClient();
  const stored = useQuery({
    queryKey: ["conversation", { conversation: id }],
    queryFn: id === null ? skipToken : () => call("conversation", { conversation: id }),
  });
  const settings = useCommand("settings", {}).data;
  const keep = (view: ConversationView) =>
    cache.setQueryData(keyOf("conversation", { conversation: view.id }), view);

  async function ensure(): Promise<ConversationId> {
    if (id !== null) return id;
    const view = await call("create_conversation", { folder: null });
    keep(view);
    onCreated(view.id);
    return view.id;
  }

  // The turn's progress and its end arrive as events.
  const turn = useMutation({
    mutationFn: async ({ played, acceptAll }: { played: Move; acceptAll: boolean }) => {
      const conversation = await ensure();
      const outcome = await call("turn", { conversation, played, accept_all: acceptAll });
      return { ...outcome, settings };
    },
  });
  const setFolder = useMutation({
    mutationFn: async (folder: string) =>
      keep(await call("set_folder", { conversation: await ensure(), folder })),
  });
  const cancel = useAction("cancel_turn");

  const [unapplied] = useState(() => new Set<() => Promise<boolean>>());

  async function play(played: Move, acceptAll = false) {
    setFolder.reset();
    for (const apply of TAKING_TYPED_VALUES.includes(played.kind) ? [...unapplied] : []) {
      if (!(await apply())) return false;
    }
    return turn.mutateAsync({ played, acceptAll }).then(
      () => true,
      () => false,
    );
  }

  const kind = turn.variables?.played.kind;
  const isEdit = kind === "set_value" || kind === "swap";

  return {
    id,
    view: stored.data,
    /** Its workflow may have been changed elsewhere. */
    refresh: stored.refetch,
    busy: turn.isPending || stored.data?.busy === true,
    refusal:
      stored.error ?? (isEdit ? null : turn.error) ?? setFolder.error ?? unlistedFailure(turn.data),
    /** Shown on the card where the change was made. */
    editRefusal: isEdit ? turn.error : null,
    /** The error that holds back the last move until a model is set up. */
    missingModel:
      turn.data?.end.kind === "needs_model" && turn.data.settings === settings
        ? turn.data.end.error
        : null,
    /** Resolves when the turn is over, to whether the move was accepted. */
    play,
    /** Registers `apply` to run before the next move. Returns a function that unregisters it. */
    applyFirst: (apply: () => Promise<boolean>) => {
      unapplied.add(apply);
      return () => void unapplied.delete(apply);
    },
    cancel: () => {
      if (id !== null) cancel.mutate({ conversation: id });
    },
    setFolder: setFolder.mutate,
  };
}

/** A failure to register or to save comes after the transcript is written, so it isn't in it. */
function unlistedFailure(outcome: TurnOutcome | undefined) {
  const told = outcome?.conversation.session.transcript.at(-1)?.kind === "failure";
  return outcome?.end.kind === "failed" && !told ? outcome.end.error : null;
}
