import { ChevronDown, X } from "lucide-react";
import { createContext, use } from "react";
import { useTranslation } from "react-i18next";

import type { Pointer, LinkCandidate } from "@/api";
import { type ControlProps, Input } from "@/components/controls";
import { useLabel } from "@/i18n";

import styles from "./Inspector.module.css";
import type { Asking } from "./CandidateMenu";

interface Picking {
  /** The display names of the pointers in a setting. */
  named: LinkCandidate[];
  ask: (asking: Omit<Asking, "anchor">) => void;
}

export const PickingContext = createContext<Picking>({ named: [], ask: () => undefined });

export function candidateFor(named: LinkCandidate[], { step, output, part, count }: Pointer) {
  return named.find(
    ({ pointer, has_fields }) =>
      pointer.step === step &&
      pointer.output === output &&
      pointer.count === count &&
      (has_fields || pointer.part === part),
  );
}

interface Props {
  pointer: Pointer;
  onChange: (pointer: Pointer) => void;
}

/** An earlier result inside a text or a list. */
export function Token({ pointer, onChange, onRemove }: Props & { onRemove: () => void }) {
  const { t } = useTranslation();
  const label = useLabel();
  const candidate = candidateFor(use(PickingContext).named, pointer);
  const name = candidate ? label(candidate.name) : pointer.output;
  return (
    <span className={styles.token} title={candidate && label(candidate.step)}>
      <span className="truncate">{name}</span>
      {candidate?.has_fields && <FieldName pointer={pointer} onChange={onChange} />}
      <button type="button" aria-label={t("removeNamed", { name })} onClick={onRemove}>
        <X />
      </button>
    </span>
  );
}

interface ChooserProps extends Partial<ControlProps> {
  pointer?: Pointer;
  onChange?: (pointer: Pointer) => void;
  onClick: () => void;
}

/** Looks like a drop-down, and shows one earlier result with its step. */
export function Chooser({ pointer, onChange, onClick, ...control }: ChooserProps) {
  const { t } = useTranslation();
  const label = useLabel();
  const { named } = use(PickingContext);
  const candidate = pointer && candidateFor(named, pointer);
  return (
    <div className="row">
      <button
        type="button"
        className={styles.chooser}
        aria-haspopup="dialog"
        id={control.id}
        aria-describedby={control["aria-describedby"]}
        onClick={onClick}
      >
        {candidate && <strong className={styles.capital}>{label(candidate.name)}</strong>}
        <span className="grow muted truncate">
          {candidate ? label(candidate.step) : t("editor.candidates.choose")}
        </span>
        <ChevronDown />
      </button>
      {pointer && onChange && candidate?.has_fields && (
        <FieldName pointer={pointer} onChange={onChange} />
      )}
    </div>
  );
}

/**
 * The name of a field in untyped data, such as a row's column. The user has to type it, since it
 * isn't known before the run.
 */
function FieldName({ pointer, onChange }: Props) {
  const { t } = useTranslation();
  return (
    <span className={styles.field}>
      <Input
        aria-label={t("editor.fieldName")}
        title={t("editor.fieldNote")}
        placeholder={t("editor.fieldName")}
        value={pointer.part ?? ""}
        onChange={({ target }) => onChange({ ...pointer, part: target.value || null })}
      />
    </span>
  );
}
