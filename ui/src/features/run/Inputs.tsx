import { useEffect, useRef, useState } from "react";
import { useTranslation } from "react-i18next";

import type { AppError, Field } from "@/api";
import { Labelled } from "@/components/controls";
import { PathInput } from "@/components/PathInput";
import { Trouble } from "@/components/Trouble";
import { useLabel } from "@/i18n";

import { FieldControl } from "./FieldControl";
import { groupByStep } from "./groups";
import styles from "./Run.module.css";
import { startValues, toInputs } from "./values";

/** The input that only a mail trigger fills in. */
const NEW_MAIL = "new_mail";

/** What is typed for a workflow's inputs, and the folder to run in. */
export function useInputs(inputs: Field[], offeredFolder: string) {
  const fields = inputs.filter(({ name }) => name !== NEW_MAIL);
  const [values, setValues] = useState(() => startValues(fields));
  const [chosenFolder, setFolder] = useState<string>();
  const folder = chosenFolder ?? offeredFolder;
  const read = () => ({ folder, inputs: toInputs(fields, values) });
  return { fields, values, setValues, folder, setFolder, read };
}

interface Props {
  form: ReturnType<typeof useInputs>;
  /** Its problems are shown at their fields. */
  refusal: AppError | null;
}

export function Inputs({ form: { fields, values, setValues, folder, setFolder }, refusal }: Props) {
  const { t } = useTranslation();
  const label = useLabel();

  const boxes = useRef<HTMLDivElement>(null);
  useEffect(() => {
    const find = (selector: string) => boxes.current?.querySelector<HTMLElement>(selector);
    (find("[aria-invalid=true]") ?? find("input, select"))?.focus();
  }, [refusal]);

  const problemOf = (name: string) => refusal?.problems.find(({ field }) => field === name);
  const shownInPlace = fields.some(({ name }) => problemOf(name));

  return (
    <div ref={boxes} className={styles.inputs}>
      {!shownInPlace && <Trouble error={refusal} />}
      {groupByStep(fields).map(({ step, members }, group) => (
        <fieldset key={group} className={styles.step}>
          {step && <legend>{label(step)}</legend>}
          <div className={styles.fields}>
            {members.map(({ field, place }) => (
              <FieldControl
                key={field.name}
                field={field}
                value={values[place]}
                folder={folder}
                problem={problemOf(field.name)}
                onChange={(value) => setValues((now) => now.with(place, value))}
              />
            ))}
          </div>
        </fieldset>
      ))}
      <Labelled label={t("run.folder")} note={t("build.folderNote")}>
        {(control) => (
          <PathInput
            {...control}
            pick="folder"
            folder={folder}
            value={folder}
            onChange={setFolder}
          />
        )}
      </Labelled>
    </div>
  );
}
