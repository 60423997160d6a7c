import { useEffect, useRef, useState } from "react";
import { useTranslation } from "react-i18next";

import type { AppError, Field, JsonValue } from "@/api";
import { Labelled } from "@/components/controls";
import { PathInput } from "@/components/PathInput";
import { ErrorMessage } from "@/components/ErrorMessage";
import { useLabel } from "@/i18n";

import { FieldControl } from "./FieldControl";
import { groupByStep } from "./groups";
import styles from "./Run.module.css";
import { type FormValue, startValues, toInputs } from "./values";

/** The input that only a mail trigger fills in. */
const NEW_MAIL = "new_mail";

/** What is typed for a workflow's inputs, and the folder to run in. */
export function useInputs(inputs: Field[], offeredFolder: string) {
  const declared = inputs.filter(({ name }) => name !== NEW_MAIL);
  const [values, setValues] = useState(() => startValues(declared));
  const [chosenFolder, setFolder] = useState<string>();
  const folder = chosenFolder ?? offeredFolder;
  const fields = withFileLists(declared, values);
  const read = (now = values) => ({ folder, inputs: toInputs(withFileLists(declared, now), now) });
  /** Sets these inputs, and reads the form as it then is. */
  function fill(inputs: Record<string, JsonValue | undefined>) {
    const given = new Map(Object.entries(inputs));
    const filled = values.map((value, place) => {
      const paths = given.get(declared[place]?.name ?? "");
      if (Array.isArray(paths)) return paths.filter((path) => typeof path === "string");
      return typeof paths === "string" ? paths : value;
    });
    setValues(filled);
    return read(filled);
  }
  const isEdited = JSON.stringify(values) !== JSON.stringify(startValues(declared));
  return { fields, values, setValues, folder, setFolder, read, fill, isEdited };
}

/** Several files can stand in for a folder. */
function withFileLists(fields: Field[], values: FormValue[]): Field[] {
  return fields.map((field, place) =>
    field.shape.kind === "folder" && Array.isArray(values[place])
      ? { ...field, shape: { kind: "list", item: { kind: "file", access: "read" } } }
      : field,
  );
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
      {!shownInPlace && <ErrorMessage error={refusal} />}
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
