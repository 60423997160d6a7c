import { ArrowUp } from "lucide-react";
import { type KeyboardEvent, useEffect, useRef } from "react";
import { useTranslation } from "react-i18next";

import { Button } from "./Button";
import styles from "./Composer.module.css";

interface Props {
  label: string;
  placeholder: string;
  value: string;
  /** Disables only sending. The user can still type. */
  disabled: boolean;
  onChange: (text: string) => void;
  onSend: (text: string) => void;
  onEscape?: () => void;
}

export function Composer({
  label,
  placeholder,
  value,
  disabled,
  onChange,
  onSend,
  onEscape,
}: Props) {
  const { t } = useTranslation();
  const box = useRef<HTMLTextAreaElement>(null);
  const canSend = !disabled && value.trim() !== "";

  // Text that is put here, such as an example or a refused message, is ready to be edited.
  useEffect(() => box.current?.focus(), [value]);

  // The button that began a turn disappears during it, so the focus has to be restored.
  useEffect(() => {
    if (!disabled && document.activeElement === document.body) box.current?.focus();
  }, [disabled]);

  function onKeyDown(event: KeyboardEvent) {
    if (event.key === "Escape") onEscape?.();
    if (event.key === "Enter" && !event.shiftKey) {
      event.preventDefault();
      if (canSend) onSend(value);
    }
  }

  return (
    <div className={styles.composer}>
      <div className={styles.box} data-text={value}>
        <textarea
          ref={box}
          rows={1}
          aria-label={label}
          placeholder={placeholder}
          value={value}
          onChange={(event) => onChange(event.target.value)}
          onKeyDown={onKeyDown}
        />
      </div>
      <Button
        variant="primary"
        className={styles.send}
        aria-label={t("build.send")}
        disabled={!canSend}
        onClick={() => onSend(value)}
      >
        <ArrowUp />
      </Button>
    </div>
  );
}
