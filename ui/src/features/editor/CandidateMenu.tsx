import { useQuery } from "@tanstack/react-query";
import { Command } from "cmdk";
import type { LucideIcon } from "lucide-react";
import { useState } from "react";
import { useTranslation } from "react-i18next";

import { call, type Pointer, type LinkCandidate, type SettingKey } from "@/api";
import { matches } from "@/components/matches";
import { ErrorMessage } from "@/components/ErrorMessage";
import { useLabel } from "@/i18n";

import { useEditing } from "./context";
import styles from "./Inspector.module.css";
import { Menu, MenuNote } from "./Menu";

export interface MenuAction {
  icon: LucideIcon;
  label: string;
  run: () => void;
}

/** What a menu was opened for. */
export interface Asking {
  anchor: DOMRect | undefined;
  comparedWith?: Pointer;
  onPick: (candidate: LinkCandidate) => void;
}

interface Props extends Asking {
  step: string;
  setting: SettingKey;
  /** Other ways to give the value. */
  actions: MenuAction[];
  onClose: () => void;
}

/** The earlier results that fit a setting, under the titles of their steps. */
export function CandidateMenu({
  step,
  setting,
  anchor,
  comparedWith,
  actions,
  onPick,
  onClose,
}: Props) {
  const { t } = useTranslation();
  const label = useLabel();
  const { store } = useEditing();
  const [search, setSearch] = useState("");
  const candidates = useQuery({
    queryKey: ["draft_candidates", step, setting, comparedWith],
    queryFn: async () => {
      const { draft } = await store.settled();
      return call("draft_candidates", {
        draft,
        step,
        key: setting,
        compared_with: comparedWith ?? null,
      });
    },
    gcTime: 0,
  });
  const found = (candidates.data ?? []).filter((it) =>
    matches(search, label(it.name), label(it.step)),
  );
  const steps = new Map(found.map((candidate) => [candidate.pointer.step, candidate.step]));
  const closing = (run: () => void) => () => {
    onClose();
    run();
  };

  return (
    <Menu
      title={t("editor.candidates.title")}
      placeholder={t("editor.candidates.search")}
      anchor={anchor}
      search={search}
      onSearch={setSearch}
      onClose={onClose}
    >
      {[...steps].map(([id, title]) => (
        <Command.Group key={id} value={id} heading={label(title)}>
          {found
            .filter(({ pointer }) => pointer.step === id)
            .map((candidate) => (
              <Command.Item
                key={candidate.source}
                value={candidate.source}
                onSelect={closing(() => onPick(candidate))}
              >
                <span className={styles.capital}>{label(candidate.name)}</span>
              </Command.Item>
            ))}
        </Command.Group>
      ))}
      <ErrorMessage error={candidates.error} />
      {candidates.isSuccess && found.length === 0 && (
        <MenuNote>{t("editor.candidates.none")}</MenuNote>
      )}
      {!candidates.isPending && actions.length > 0 && (
        <Command.Group heading={t("editor.candidates.other")}>
          {actions.map(({ icon: Icon, label, run }) => (
            <Command.Item key={label} value={label} onSelect={closing(run)}>
              <Icon />
              {label}
            </Command.Item>
          ))}
        </Command.Group>
      )}
    </Menu>
  );
}
