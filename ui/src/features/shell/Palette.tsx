import { useMutation } from "@tanstack/react-query";
import { Command } from "cmdk";
import { Search } from "lucide-react";
import { useEffect, useRef, useState } from "react";
import { useTranslation } from "react-i18next";

import { Dialog } from "@/components/Dialog";
import { Keys } from "@/components/Keys";
import { ErrorMessage } from "@/components/ErrorMessage";

import { search } from "./matching";
import styles from "./Palette.module.css";
import { type Entry, useEntries } from "./useEntries";

/** How many entries of each group are shown. */
const SHOWN = { atFirst: 6, found: 20 };

interface Props {
  onClose: () => void;
  onShortcuts: () => void;
}

/** Finds any screen, workflow, conversation, template or action by its name. */
export function Palette({ onClose, onShortcuts }: Props) {
  const { t } = useTranslation();
  const [query, setQuery] = useState("");
  const groups = search(useEntries(onShortcuts), query, query ? SHOWN.found : SHOWN.atFirst);
  const box = useRef<HTMLInputElement>(null);
  // The dialog would give the focus to cmdk's wrapper.
  useEffect(() => box.current?.focus(), []);
  const choose = useMutation({
    mutationFn: async ({ run }: Entry) => run(),
    onSuccess: onClose,
  });
  return (
    <Dialog title={t("commands.title")} bare className={styles.palette} onClose={onClose}>
      <Command label={t("commands.title")} shouldFilter={false} vimBindings={false} loop>
        <div className={styles.query}>
          <Search className="muted" />
          <Command.Input
            ref={box}
            placeholder={t("commands.placeholder")}
            value={query}
            onValueChange={setQuery}
          />
        </div>
        <Command.List
          className={styles.results}
          label={t("commands.results")}
          hidden={groups.length === 0}
        >
          {groups.map(({ name, entries }) => (
            <Command.Group key={name} heading={t(`commands.group.${name}`)}>
              {entries.map((entry) => (
                <Command.Item
                  key={entry.id}
                  value={`${name} ${entry.id}`}
                  disabled={choose.isPending}
                  onSelect={() => choose.mutate(entry)}
                >
                  <entry.icon />
                  <span className="grow truncate">{entry.title}</span>
                  {entry.keys && <Keys keys={entry.keys} />}
                </Command.Item>
              ))}
            </Command.Group>
          ))}
        </Command.List>
        <p className={styles.none} role="status">
          {groups.length === 0 && t("commands.none", { words: query.trim() })}
        </p>
      </Command>
      <ErrorMessage error={choose.error} />
      <footer className={styles.legend}>
        <Keys keys="↑+↓" /> {t("commands.move")}
        <Keys keys="Enter" /> {t("commands.choose")}
        <Keys keys="Esc" /> {t("close")}
      </footer>
    </Dialog>
  );
}
