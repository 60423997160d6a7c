import { ArrowLeftRight, Ellipsis, Plus, Trash2 } from "lucide-react";
import { type MouseEvent, useRef, useState } from "react";
import { useTranslation } from "react-i18next";

import type { Chip, ConversationView, Figure, Move } from "@/api";
import { Button } from "@/components/Button";
import { FigureIcon } from "@/features/canvas/FigureIcon";
import { useHighlight } from "@/features/canvas/spotlight";
import { useLabel } from "@/i18n";

import type { Conversation } from "../useConversation";
import { Alternatives } from "./Alternatives";
import cards from "./cards.module.css";
import styles from "./editing.module.css";
import { ValueEditor } from "./ValueEditor";

type Opened = { kind: "value"; input: string } | { kind: "swap" };

interface Props {
  figure: Figure;
  view: ConversationView;
  conversation: Conversation;
}

/**
 * A step with its values. Clicking a value opens its editor under the row, and Swap opens the other
 * nodes there.
 */
export function StepRow({ figure, view, conversation }: Props) {
  const { t } = useTranslation();
  const label = useLabel();
  const spot = useHighlight();
  const [opened, setOpened] = useState<Opened | null>(null);
  const [refused, setRefused] = useState(false);
  const [showsAll, setShowsAll] = useState(false);
  const opener = useRef<HTMLElement>(null);

  const { id: step, chips, origin } = figure;
  const title = label(figure.title);
  const controls = view.controls.find((it) => it.step === step);
  const values = (controls?.values ?? []).map((editable) => ({
    ...editable,
    chip: chips.find(({ name }) => name.en === editable.field.title.en),
  }));
  const fixed = chips.filter((chip) => values.every((it) => it.chip !== chip));
  const edited = values.find(
    ({ field }) => opened?.kind === "value" && opened.input === field.name,
  );
  const refusal = refused ? conversation.editRefusal : null;

  function toggle(wanted: Opened | null, event: MouseEvent<HTMLElement>) {
    opener.current = event.currentTarget;
    setRefused(false);
    setOpened(wanted);
  }

  function close() {
    setOpened(null);
    opener.current?.focus();
  }

  async function play(played: Move) {
    if (conversation.busy) return false;
    const isTaken = await conversation.play(played);
    if (isTaken) close();
    else setRefused(true);
    return isTaken;
  }

  return (
    <div
      className={styles.row}
      role="group"
      aria-label={title}
      onKeyDown={(event) => {
        if (event.key === "Escape" && opened) close();
      }}
      {...spot(step)}
    >
      <div className={cards.step}>
        <FigureIcon figure={figure} />
        <div className="grow">
          <p className={cards.title}>
            <strong>{title}</strong>
            {(figure.kind === "for_each" || figure.kind === "try") && origin?.kind === "asked" && (
              <span className="muted">{t("quoted", { words: origin.words })}</span>
            )}
            {origin?.kind === "added" && <span className="muted small">{t("nodes.added")}</span>}
            {controls?.can_swap && (
              <Button
                variant="quiet"
                className={styles.swap}
                aria-label={t("card.swapNamed", { title })}
                aria-expanded={opened?.kind === "swap"}
                onClick={(event) =>
                  toggle(opened?.kind === "swap" ? null : { kind: "swap" }, event)
                }
              >
                <ArrowLeftRight />
                {t("card.swap")}
              </Button>
            )}
            {controls?.can_remove && (
              <Button
                variant="quiet"
                className={styles.remove}
                aria-label={t("card.remove", { title })}
                title={t("card.remove", { title })}
                disabled={conversation.busy}
                onClick={() => void conversation.play({ kind: "remove", step })}
              >
                <Trash2 />
              </Button>
            )}
          </p>
          <p className={cards.chips}>
            {fixed.map(
              (chip, place) =>
                chip.source !== "linked" && (
                  <span key={place} className={styles.chip} data-source={chip.source}>
                    <ChipText chip={chip} />
                  </span>
                ),
            )}
            {values.map((value) => {
              const { field, chip } = value;
              const wanted =
                value === edited ? null : ({ kind: "value", input: field.name } as const);
              return (
                (chip !== undefined || showsAll) && (
                  <button
                    key={field.name}
                    className={styles.chip}
                    data-source={chip?.source ?? "unset"}
                    aria-expanded={value === edited}
                    onClick={(event) => toggle(wanted, event)}
                  >
                    {!chip && <Plus />}
                    {chip ? <ChipText chip={chip} /> : label(field.title)}
                  </button>
                )
              );
            })}
            {values.some(({ chip }) => !chip) && (
              <button
                className={styles.chip}
                data-source="more"
                title={t("card.more")}
                aria-label={t("card.more")}
                aria-expanded={showsAll}
                onClick={() => setShowsAll(!showsAll)}
              >
                <Ellipsis />
              </button>
            )}
          </p>
        </div>
      </div>
      {edited && (
        <ValueEditor
          key={edited.field.name}
          editable={edited}
          folder={view.folder}
          conversation={conversation}
          refusal={refusal}
          onSave={(value) => play({ kind: "set_value", step, input: edited.field.name, value })}
          onClose={close}
        />
      )}
      {opened?.kind === "swap" && (
        <Alternatives
          conversation={view.id}
          step={step}
          refusal={refusal}
          onPick={(node) => void play({ kind: "swap", step, node })}
        />
      )}
    </div>
  );
}

function ChipText({ chip: { name, value, source } }: { chip: Chip }) {
  const { t } = useTranslation();
  const label = useLabel();
  if (source === "linked") return null;
  return (
    <>
      {source === "input" ? label(name) : t("named", { name: label(name), value: label(value) })}
      <span className="visually-hidden"> ({t(`nodes.source.${source}`)})</span>
    </>
  );
}
