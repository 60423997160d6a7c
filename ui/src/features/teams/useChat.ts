import { skipToken, useMutation, useQuery, useQueryClient } from "@tanstack/react-query";

import { type Args, call, type ChatId, type ChatView, keyOf, useAction } from "@/api";
import { forgetTurn } from "@/api/live";
import { useUnansweredMessages } from "@/api/sent";

export type ChatSession = ReturnType<typeof useChat>;

/** What a new chat is begun with. */
export type Setup = Args<"create_chat">;

/** One chat and what can be done in it. Without an id, the first message creates it. */
export function useChat(id: ChatId | null, setup: Setup, onCreated: (id: ChatId) => void) {
  const cache = useQueryClient();
  const stored = useQuery({
    queryKey: ["chat", { chat: id }],
    queryFn: id === null ? skipToken : () => call("chat", { chat: id }),
  });
  const keep = (view: ChatView) => cache.setQueryData(keyOf("chat", { chat: view.chat.id }), view);

  const create = useMutation({
    mutationFn: async () => {
      const view = await call("create_chat", setup);
      keep(view);
      onCreated(view.chat.id);
      return view.chat.id;
    },
  });
  const turn = useMutation({
    mutationKey: ["send_chat"],
    gcTime: Infinity,
    mutationFn: async (args: Args<"send_chat">) => {
      forgetTurn(args.chat);
      await call("send_chat", args);
      // Fetched before the message stops being pending, so that it never disappears from the
      // screen.
      keep(await call("chat", { chat: args.chat }));
    },
  });
  const cancel = useAction("cancel_chat");
  const setFolder = useAction("set_chat_folder");
  const unanswered = useUnansweredMessages().find(({ chat }) => chat === id);
  const pending = unanswered?.isPending ? unanswered.message : undefined;

  return {
    view: stored.data,
    /** The message that the team is working on. */
    pending,
    busy: pending !== undefined || create.isPending,
    error: stored.error ?? create.error ?? unanswered?.error ?? setFolder.error,
    /** The last message, if it failed. That may have been while another chat was open. */
    failed: unanswered?.error ? unanswered : undefined,
    /** Resolves to whether there is a chat to take the message. */
    send: async (message: string) => {
      setFolder.reset();
      try {
        turn.mutate({ chat: id ?? (await create.mutateAsync()), message });
        return true;
      } catch {
        return false;
      }
    },
    cancel: () => {
      if (id !== null) cancel.mutate({ chat: id });
    },
    setFolder: (folder: string | null) => {
      if (id !== null) setFolder.mutate({ chat: id, folder });
    },
  };
}
