import { ArrowRight } from "lucide-react";
import { type ReactNode, useMemo } from "react";
import { useTranslation } from "react-i18next";

import type { Change, ChangeKind } from "@/api";
import { LongList } from "@/components/LongList";
import { Tag } from "@/components/Tag";
import { useFormat } from "@/i18n";

import styles from "./Changes.module.css";

export const CHANGE_TONES = {
  created: "accent",
  replaced: "waiting",
  moved: "flow",
  deleted: "danger",
} as const;
const KINDS = Object.keys(CHANGE_TONES) as ChangeKind[];
const ROW_HEIGHT = 52;

export const isFolder = ({ before, after }: Change) => before === null && after === null;

export function ChangeCounts({ changes }: { changes: Change[] }) {
  const { t } = useTranslation();
  const counts = useMemo(
    () => KINDS.map((kind) => [kind, changes.filter((it) => it.kind === kind).length] as const),
    [changes],
  );
  return counts.map(
    ([kind, count]) =>
      count > 0 && (
        <Tag key={kind} tone={CHANGE_TONES[kind]}>
          {t(`run.count.${kind}`, { count })}
        </Tag>
      ),
  );
}

interface ListProps {
  changes: Change[];
  children: (change: Change, moving: boolean) => ReactNode;
}

export function ChangeList({ changes, children }: ListProps) {
  const { t } = useTranslation();
  if (changes.length === 0) return null;
  return (
    <LongList
      label={t("run.changes")}
      items={changes}
      rowHeight={ROW_HEIGHT}
      className={styles.list}
    >
      {children}
    </LongList>
  );
}

/** A change's path, over its sizes and whatever else is `known` of it. */
export function ChangeWords({ change, known }: { change: Change; known?: string }) {
  const { t } = useTranslation();
  const format = useFormat();
  const { path, from, before, after } = change;
  const sizes = beforeAndAfter(
    ...[before, after].map((it) => (it === null ? "" : format.bytes(it))),
  );
  const facts = [known, sizes].filter(Boolean).join(" · ");
  return (
    <span className={styles.words} title={from === null ? path : `${from} → ${path}`}>
      <span className="truncate">
        {from !== null && <span className="muted">{from} → </span>}
        {path}
      </span>
      <span className="muted small truncate" title={facts}>
        {isFolder(change) ? t("run.folderItself") : facts}
      </span>
    </span>
  );
}

/** Joins with an arrow, unless one is empty or both are the same. */
export const beforeAndAfter = (...sides: string[]) =>
  [...new Set(sides)].filter(Boolean).join(" → ");

export function ChangeTag({ kind, children }: { kind: ChangeKind; children: string }) {
  return (
    <span className={styles.kind}>
      <Tag tone={CHANGE_TONES[kind]}>{children}</Tag>
    </span>
  );
}

/** A change's pictures, the earlier first. */
export function Thumbnails({ pictures: [first, second] }: { pictures: string[] }) {
  return (
    <span className={styles.thumbnails}>
      {first && <img src={first} alt="" />}
      {second && (
        <>
          <ArrowRight />
          <img src={second} alt="" />
        </>
      )}
    </span>
  );
}
