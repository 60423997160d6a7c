import {
  Eye,
  Globe,
  KeyRound,
  type LucideIcon,
  Mail,
  Pencil,
  Sparkles,
  Terminal,
} from "lucide-react";
import { createElement } from "react";
import { useTranslation } from "react-i18next";

import type { PermissionKind } from "@/api";
import { Button } from "@/components/Button";
import { Dialog, DialogActions } from "@/components/Dialog";
import { Tag } from "@/components/Tag";
import { useLabel } from "@/i18n";

import styles from "./Grant.module.css";
import type { Question } from "./useConsent";

const ICONS: Record<PermissionKind, LucideIcon> = {
  read: Eye,
  write: Pencil,
  web: Globe,
  message: Mail,
  secret: KeyRound,
  command: Terminal,
  model: Sparkles,
};

interface Props {
  question: Question;
  forPreview?: boolean;
}

export function GrantDialog({ question: { review, answer }, forPreview = false }: Props) {
  const { t } = useTranslation();
  const label = useLabel();
  const { write, commands } = review.grant;
  const notes = [
    forPreview && t("grant.forPreview"),
    // Undo doesn't reach what a program changes.
    write.length > 0 && commands.length === 0 && t("grant.undoable"),
    t("grant.once"),
  ];
  return (
    <Dialog title={t("grant.title")} onClose={() => answer(false)}>
      <ul className={styles.permissions}>
        {review.permissions.map(({ kind, text, lasting }, place) => (
          <li key={place} data-lasting={lasting}>
            {createElement(ICONS[kind])}
            <p className="grow">{label(text)}</p>
            {lasting && <Tag tone="danger">{t("grant.lasting")}</Tag>}
          </li>
        ))}
      </ul>
      <div className="muted small">{notes.map((note) => note && <p key={note}>{note}</p>)}</div>
      <DialogActions>
        <Button onClick={() => answer(false)}>{t("grant.refuse")}</Button>
        <Button variant="primary" onClick={() => answer(true)}>
          {t("grant.allow")}
        </Button>
      </DialogActions>
    </Dialog>
  );
}
