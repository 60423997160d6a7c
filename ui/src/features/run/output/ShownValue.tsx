import { FileText, Image } from "lucide-react";
import { useTranslation } from "react-i18next";

import type { Shown, ShownOutput } from "@/api";
import { Tag } from "@/components/Tag";
import { ErrorMessage } from "@/components/ErrorMessage";
import { useLabel } from "@/i18n";

import styles from "./Output.module.css";
import { type OutputOwner, RowsView } from "./RowsView";

interface Props {
  value: Shown;
  owner: OutputOwner;
  name: string;
}

/** Renders a value according to its type. */
export function ShownValue({ value, owner, name }: Props) {
  const { t } = useTranslation();
  const label = useLabel();
  const empty = <p className="muted">{t("output.empty")}</p>;
  const leftOut = (count: number, what: "moreText" | "moreItems") =>
    count > 0 && <p className="muted small">{t(`output.${what}`, { count })}</p>;

  switch (value.kind) {
    case "nothing":
      return empty;
    case "boolean":
      return <p>{t(value.value ? "yes" : "no")}</p>;
    case "text":
      if (value.text === "") return empty;
      return (
        <>
          <p className={styles.text}>{value.text}</p>
          {leftOut(value.more, "moreText")}
        </>
      );
    case "picture": {
      const { url, width, height } = value;
      if (url === null) {
        return (
          <p className="row">
            <Image className="muted" />
            {t("run.picture", { width, height })}
          </p>
        );
      }
      return (
        <figure className={styles.picture}>
          <img src={url} alt={name} />
          <figcaption className="muted small">{t("output.pixels", { width, height })}</figcaption>
        </figure>
      );
    }
    case "pdf":
      return (
        <p className="row">
          <FileText className="muted" />
          PDF · {t("preview.pages", { count: value.page_count })}
        </p>
      );
    case "rows":
      return <RowsView rows={value} owner={owner} name={name} />;
    case "list":
      if (value.items.length + value.more === 0) return empty;
      return (
        <>
          <ul className={styles.list} data-of={value.items[0]?.kind}>
            {value.items.map((item, place) => (
              <li key={place}>
                <ShownValue value={item} owner={owner} name={`${name} ${place + 1}`} />
              </li>
            ))}
          </ul>
          {leftOut(value.more, "moreItems")}
        </>
      );
    case "record": {
      if (value.fields.length + value.more === 0) return empty;
      const failure = asFailure(value.fields);
      if (failure) {
        return (
          <ErrorMessage error={failure} past>
            <Tag>{t("run.failedItem", { item: failure.item })}</Tag>
          </ErrorMessage>
        );
      }
      return (
        <>
          <dl className={styles.record}>
            {value.fields.map((field) => (
              <div key={field.name}>
                <dt className="muted">{label(field.title)}</dt>
                <dd>
                  <ShownValue value={field.value} owner={owner} name={label(field.title)} />
                </dd>
              </div>
            ))}
          </dl>
          {leftOut(value.more, "moreItems")}
        </>
      );
    }
  }
}

/** One of the `failures` of a loop that keeps going. Its code and its step's id mean nothing to a reader. */
function asFailure(fields: ShownOutput[]) {
  if (fields.map(({ name }) => name).join() !== "item,step,code,message") return undefined;
  const [item, , code, message] = fields.map(({ value }) =>
    value.kind === "text" ? value.text : "",
  );
  return item && code && message ? { item, code, message, hint: "" } : undefined;
}
