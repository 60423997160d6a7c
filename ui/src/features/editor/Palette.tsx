import { Command } from "cmdk";
import { useState } from "react";
import { useTranslation } from "react-i18next";

import { type Figure, type Label, type NewStep, type NodeSummary, useCommand } from "@/api";
import { matches } from "@/components/matches";
import { Loading } from "@/components/Page";
import { ErrorMessage } from "@/components/ErrorMessage";
import { FigureIcon } from "@/features/canvas/FigureIcon";
import { useLabel } from "@/i18n";
import { editing as en } from "@/i18n/en/editing";
import { editing as zh } from "@/i18n/zh/editing";

import { Menu, MenuNote } from "./Menu";

interface Choice {
  id: string;
  step: NewStep;
  figure: Pick<Figure, "kind" | "node">;
  title: Label;
  description: Label;
  /** What a search is matched against. */
  words: string[];
}

const BLOCKS = (["for_each", "if", "batch", "while", "parallel", "try"] as const).map(
  (kind): Choice => {
    const [english, chinese] = [en.editor.blocks[kind], zh.editor.blocks[kind]];
    return {
      id: kind,
      step: { kind },
      figure: { kind: kind === "batch" ? "for_each" : kind, node: null },
      title: { en: english.title, zh: chinese.title },
      description: { en: english.about, zh: chinese.about },
      words: [english.title, english.words, chinese.title, chinese.words],
    };
  },
);

/** By the first half of a node's id. Any other family is under `other`. */
const GROUPS = {
  files: ["file", "zip"],
  pictures: ["image", "qr", "chart"],
  tables: ["table", "workbook", "sqlite"],
  text: ["text"],
  documents: ["pdf", "word"],
  data: ["list", "number", "date", "json", "yaml", "xml"],
  web: ["http", "html", "feed", "mail", "mailbox", "chat"],
  ai: ["ai"],
  other: [],
};
const GROUP_NAMES = Object.keys(GROUPS) as (keyof typeof GROUPS)[];

const groupOf = ({ id }: Choice) =>
  GROUP_NAMES.find((name) => GROUPS[name].some((family) => id.startsWith(`${family}.`))) ?? "other";

const asChoice = ({ id, title, description }: NodeSummary): Choice => ({
  id,
  step: { kind: "node", node: id },
  figure: { kind: "step", node: id },
  title,
  description,
  words: [title.en, title.zh],
});

interface Props {
  onPick: (step: NewStep) => void;
  onClose: () => void;
}

/** Every step that can be added, found by words of either language. */
export function Palette({ onPick, onClose }: Props) {
  const { t } = useTranslation();
  const label = useLabel();
  const [search, setSearch] = useState("");
  const words = search.trim();
  const all = useCommand("nodes", {});
  const ranked = useCommand("search_nodes", { words });
  const nodes = all.data?.map(asChoice) ?? [];

  // The search knows other words for a node, but only whole ones.
  const named = [...BLOCKS, ...nodes].filter((choice) => matches(words, ...choice.words));
  const found = [...named, ...(ranked.data?.map(asChoice) ?? [])];

  const item = ({ id, step, figure, title, description }: Choice) => (
    <Command.Item
      key={id}
      value={id}
      onSelect={() => {
        onClose();
        onPick(step);
      }}
    >
      <FigureIcon figure={figure} />
      <div className="grow">
        <strong>{label(title)}</strong>
        <p className="muted small truncate">{label(description)}</p>
      </div>
    </Command.Item>
  );

  return (
    <Menu
      title={t("editor.add")}
      placeholder={t("editor.palette.search")}
      search={search}
      onSearch={setSearch}
      onClose={onClose}
    >
      {words ? (
        [...new Map(found.map((choice) => [choice.id, choice])).values()].map(item)
      ) : (
        <>
          <Command.Group heading={t("editor.palette.groups.flow")}>
            {BLOCKS.map(item)}
          </Command.Group>
          {all.data &&
            GROUP_NAMES.map((name) => (
              <Command.Group key={name} heading={t(`editor.palette.groups.${name}`)}>
                {nodes.filter((node) => groupOf(node) === name).map(item)}
              </Command.Group>
            ))}
        </>
      )}
      {all.isPending && <Loading />}
      <ErrorMessage error={all.error ?? ranked.error} />
      {ranked.isSuccess && found.length === 0 && <MenuNote>{t("editor.palette.none")}</MenuNote>}
    </Menu>
  );
}
