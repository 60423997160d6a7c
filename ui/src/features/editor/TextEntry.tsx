import { Fragment, type KeyboardEvent } from "react";

import type { Field, TextPiece } from "@/api";
import type { ControlProps } from "@/components/controls";
import { PathInput } from "@/components/PathInput";
import { spelled } from "@/features/run/values";
import { useLabel } from "@/i18n";

import { useEditing } from "./context";
import styles from "./Inspector.module.css";
import { apart, together } from "./pieces";
import { Token } from "./pointers";

interface Props {
  field: Field;
  title: string;
  control: ControlProps;
  pieces: TextPiece[];
  onChange: (pieces: TextPiece[]) => void;
}

/** A box for text, in which earlier results stand as tokens. */
export function TextEntry({ field, title, control, pieces, onChange }: Props) {
  const { folder } = useEditing();
  const label = useLabel();
  const { shape } = field;
  const { texts, pointers } = apart(pieces);
  const isPath = shape.kind === "file" || shape.kind === "folder";
  const preset = spelled(field, field.default, label);
  const placeholder = typeof preset === "string" ? preset : "";
  const type = (part: number, text: string) => onChange(together(texts.with(part, text), pointers));

  if (isPath && pointers.length === 0) {
    return (
      <PathInput
        {...control}
        pick={shape.kind === "file" && shape.access === "write" ? "new-file" : shape.kind}
        folder={folder}
        placeholder={placeholder}
        value={texts[0] ?? ""}
        onChange={(path) => type(0, path)}
      />
    );
  }

  function remove(place: number) {
    onChange(
      together(
        texts,
        pointers.map((it, at) => (at === place ? undefined : it)),
      ),
    );
    requestAnimationFrame(() => document.getElementById(control.id)?.focus());
  }

  function onKeyDown(event: KeyboardEvent<HTMLTextAreaElement>, part: number) {
    if (event.key === "Enter" && (isPath || shape.kind === "column")) event.preventDefault();
    if (event.key === "Backspace" && part > 0 && event.currentTarget.selectionEnd === 0) {
      event.preventDefault();
      remove(part - 1);
    }
  }

  return (
    <div className={styles.pieces}>
      {texts.map((text, part) => {
        const pointer = pointers[part];
        const shown = text === field.default && pointers.length === 0 ? placeholder : text;
        return (
          <Fragment key={part}>
            <span className={styles.text} data-text={shown} data-lines={text.includes("\n")}>
              <textarea
                {...(pointer ? { "aria-label": title } : control)}
                rows={1}
                spellCheck={false}
                data-part={part}
                placeholder={pointers.length ? "" : placeholder}
                value={shown}
                onChange={({ target }) => type(part, target.value)}
                onKeyDown={(event) => onKeyDown(event, part)}
              />
            </span>
            {pointer && (
              <Token
                pointer={pointer}
                onChange={(changed) => onChange(together(texts, pointers.with(part, changed)))}
                onRemove={() => remove(part)}
              />
            )}
          </Fragment>
        );
      })}
    </div>
  );
}
