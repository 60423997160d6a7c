import { useQuery } from "@tanstack/react-query";
import { Info, Maximize2 } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useTranslation } from "react-i18next";

import { type Account, call, keyOf, type RunId, type ShownOutput } from "@/api";
import { Button } from "@/components/Button";
import { Dialog, DialogActions } from "@/components/Dialog";
import { Loading } from "@/components/Page";
import { ErrorMessage } from "@/components/ErrorMessage";
import { useLabel } from "@/i18n";

import styles from "./Output.module.css";
import type { OutputOwner } from "./RowsView";
import { ShownValue } from "./ShownValue";
import { mayBeCut } from "./stored";

/** The outputs of a run that its summary and its list of changes don't already show. */
export function RunOutputs({ run, account }: { run: RunId; account: Account }) {
  const names = account.outputs.map(({ name }) => name);
  return names.length > 0 && <Outputs owner={{ run, step: null }} only={names} />;
}

interface Props {
  owner: OutputOwner;
  only?: string[];
  /** Shown if there are no outputs. */
  children?: ReactNode;
}

export function Outputs({ owner, only, children }: Props) {
  const { t } = useTranslation();
  const { data, error } = useQuery({
    queryKey: keyOf("step_outputs", owner),
    queryFn: () => call("step_outputs", owner),
    staleTime: Infinity,
    gcTime: 0,
  });
  if (error) return <ErrorMessage error={error} past={error.code === "run.values_gone"} />;
  if (!data) return <Loading />;
  const outputs = data.outputs.filter(({ name }) => only?.includes(name) ?? true);
  if (outputs.length === 0) return children;
  const isPlain = ({ value }: ShownOutput) =>
    value.kind === "boolean" || value.kind === "nothing" || isShortText(value);
  return (
    <>
      {data.is_stored && outputs.some(({ value }) => mayBeCut(value)) && (
        <p className={styles.stored}>
          <Info />
          {t("output.stored")}
        </p>
      )}
      <div className={styles.outputs}>
        {outputs.map((output) => (
          <Output key={output.name} output={output} owner={owner} isPlain={isPlain(output)} />
        ))}
      </div>
    </>
  );
}

const isShortText = (value: ShownOutput["value"]) =>
  value.kind === "text" && value.text.length < 60;

function Output(props: { output: ShownOutput; owner: OutputOwner; isPlain: boolean }) {
  const { output, owner, isPlain } = props;
  const { t } = useTranslation();
  const name = useLabel()(output.title);
  const [isLarge, setLarge] = useState(false);
  const value = <ShownValue value={output.value} owner={owner} name={name} />;
  return (
    <section className={styles.output} data-plain={isPlain}>
      <header className="row">
        <h3 className="muted small">{name}</h3>
        {!isPlain && (
          <Button
            variant="quiet"
            aria-label={t("output.enlarge", { name })}
            title={t("output.enlarge", { name })}
            onClick={() => setLarge(true)}
          >
            <Maximize2 />
          </Button>
        )}
      </header>
      {value}
      {isLarge && (
        <Dialog title={name} wide onClose={() => setLarge(false)}>
          <div className={styles.large}>{value}</div>
          <DialogActions>
            <Button onClick={() => setLarge(false)}>{t("close")}</Button>
          </DialogActions>
        </Dialog>
      )}
    </section>
  );
}
