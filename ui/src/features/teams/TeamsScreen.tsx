import { useState } from "react";
import { useTranslation } from "react-i18next";

import { type ChatId, useCommand } from "@/api";
import { Loading, Page } from "@/components/Page";
import { ErrorMessage } from "@/components/ErrorMessage";
import { ShopScreen } from "@/features/shop/ShopScreen";

import { ChatFooter } from "./ChatFooter";
import { ChatHeader } from "./ChatHeader";
import { Messages } from "./Messages";
import { TeamAside } from "./TeamAside";
import styles from "./Teams.module.css";
import { type Setup, useChat } from "./useChat";

interface Props {
  id: ChatId | null;
  onCreated: (id: ChatId) => void;
}

export function TeamsScreen({ id, onCreated }: Props) {
  const { t } = useTranslation();
  const teams = useCommand("teams", {});
  const [chosen, setChosen] = useState<Partial<Setup>>({});
  const fresh = { team: teams.data?.teams[0]?.name ?? "", customer: null, folder: null, ...chosen };
  const chat = useChat(id, fresh, onCreated);
  const [draft, setDraft] = useState("");
  /** The trace of an earlier answer that the user wants to see. */
  const [inspected, setInspected] = useState<string | null>(null);
  const [inShop, setInShop] = useState(false);
  const [restored, setRestored] = useState<number>();
  if (chat.failed && chat.failed.attempt !== restored) {
    setRestored(chat.failed.attempt);
    setDraft(chat.failed.message + draft);
  }

  if (!teams.data || (id !== null && !chat.view)) {
    const error = teams.error ?? chat.error;
    return (
      <Page title={t("nav.teams")}>{error ? <ErrorMessage error={error} /> : <Loading />}</Page>
    );
  }

  const setup = chat.view?.chat ?? fresh;
  const team = teams.data.teams.find(({ name }) => name === setup.team);
  const change = (part: Partial<Setup>) => setChosen({ ...chosen, ...part });

  async function send(message: string) {
    setDraft("");
    setInspected(null);
    if (!(await chat.send(message))) setDraft((typed) => message + typed);
  }

  if (inShop) return <ShopScreen customer={setup.customer} onBack={() => setInShop(false)} />;
  return (
    <>
      <section className={styles.chat} aria-label={t("teams.chat")}>
        <ChatHeader
          id={id}
          teams={teams.data.teams}
          team={team}
          setup={setup}
          onChange={change}
          onOpenShop={() => setInShop(true)}
        />
        <Messages
          team={team}
          problems={teams.data.problems}
          chat={chat}
          inspected={inspected}
          onInspect={setInspected}
          onPick={setDraft}
        />
        <ChatFooter
          chat={chat}
          draft={draft}
          folder={team?.uses_folder ? setup.folder : undefined}
          onType={setDraft}
          onSend={(message) => void send(message)}
          onFolder={id === null ? (folder) => change({ folder }) : chat.setFolder}
        />
      </section>
      <TeamAside
        chat={id}
        team={team}
        busy={chat.busy}
        inspected={inspected}
        last={chat.view?.turns.at(-1)?.trace}
      />
    </>
  );
}
