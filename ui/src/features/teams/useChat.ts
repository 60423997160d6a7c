import {
  skipToken,
  useMutation,
  useMutationState,
  useQuery,
  useQueryClient,
} from "@tanstack/react-query";

import { type Args, call, type ChatId, type ChatView, keyOf, useAction } from "@/api";
import { forgetTurn } from "@/api/cache";

export type ChatSession = ReturnType<typeof useChat>;

/** What a new chat is begun with. */
export type Setup = Args<"create_chat">;

/** The messages that teams are working on. One is saved only together with its answer. */
export function usePendingMessages() {
  return useMutationState({
    filters: { mutationKey: ["send_chat"], status: "pending" },
    select: ({ state }) => state.variables as Args<"send_chat">,
  });
}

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
    mutationFn: async (args: Args<"send_chat">) => {
      forgetTurn(args.chat);
      await call("send_chat", args);
      // Read before the message stops being pending, so that it is never out of sight.
      keep(await call("chat", { chat: args.chat }));
    },
  });
  const cancel = useAction("cancel_chat");
  const setFolder = useAction("set_chat_folder");
  const pending = usePendingMessages().find(({ chat }) => chat === id)?.message;

  return {
    view: stored.data,
    /** The message that the team is working on. */
    pending,
    busy: pending !== undefined || create.isPending,
    error: stored.error ?? create.error ?? turn.error ?? setFolder.error,
    /** Resolves to whether the message was answered. */
    send: async (message: string) => {
      setFolder.reset();
      try {
        await turn.mutateAsync({ chat: id ?? (await create.mutateAsync()), message });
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
