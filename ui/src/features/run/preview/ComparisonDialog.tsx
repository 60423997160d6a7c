import { useTranslation } from "react-i18next";

import type { AppError, Change, Comparison, FileExcerpt } from "@/api";
import { Button } from "@/components/Button";
import { Dialog, DialogActions } from "@/components/Dialog";
import { Loading } from "@/components/Page";
import { ErrorMessage } from "@/components/ErrorMessage";
import { useFormat } from "@/i18n";

import { OutputValue } from "../OutputValue";
import { differences, isCut, linesOf, type Marks } from "./differences";
import styles from "./Preview.module.css";

/** How large a file's content is, in its own terms. */
export function useMeasure() {
  const { t } = useTranslation();
  return (excerpt: FileExcerpt | null): string => {
    switch (excerpt?.kind) {
      case "image":
        return `${excerpt.width} × ${excerpt.height}`;
      case "table":
        return t("preview.rows", { count: excerpt.row_count });
      case "pdf":
        return t("preview.pages", { count: excerpt.page_count });
      default:
        return "";
    }
  };
}

interface Props {
  change: Change;
  comparison: Comparison | undefined;
  error: AppError | null;
  onClose: () => void;
}

export function ComparisonDialog({ change, comparison, error, onClose }: Props) {
  const { t } = useTranslation();
  const { before = null, after = null } = comparison ?? {};
  const [gone, come] = differences(before, after);
  return (
    <Dialog title={change.path} wide onClose={onClose}>
      <ErrorMessage error={error} />
      {!comparison && !error && <Loading />}
      {comparison && (
        <div className={styles.sides}>
          <Side side="before" bytes={change.before} excerpt={before} marks={gone} />
          <Side side="after" bytes={change.after} excerpt={after} marks={come} />
        </div>
      )}
      <DialogActions>
        <p className="muted small grow">{[before, after].some(isCut) && t("preview.beginning")}</p>
        <Button onClick={onClose}>{t("close")}</Button>
      </DialogActions>
    </Dialog>
  );
}

interface SideProps {
  side: "before" | "after";
  bytes: number | null;
  excerpt: FileExcerpt | null;
  marks: Marks;
}

function Side(props: SideProps) {
  const { side, bytes, excerpt } = props;
  const { t } = useTranslation();
  const format = useFormat();
  const facts = [useMeasure()(excerpt), bytes !== null && format.bytes(bytes)];
  return (
    <section className={styles.side} aria-label={t(`preview.${side}`)}>
      <header className="row">
        <h3 className="grow">{t(`preview.${side}`)}</h3>
        <p className="muted small">{facts.filter(Boolean).join(" · ")}</p>
      </header>
      <div className={styles.content}>
        {bytes === null ? (
          <p className={styles.blank}>{t("preview.absent")}</p>
        ) : (
          <Content {...props} />
        )}
      </div>
    </section>
  );
}

function Content({ side, excerpt, marks }: SideProps) {
  const { t } = useTranslation();
  const measure = useMeasure();
  const Marked = side === "before" ? "del" : "ins";
  switch (excerpt?.kind) {
    case "image":
      return <img src={excerpt.thumbnail} alt="" />;
    case "text":
      return (
        <div className={styles.lines}>
          {linesOf(excerpt.text).map((line, place) => (
            <p key={place}>{marks.rows[place] ? <Marked>{line}</Marked> : line}</p>
          ))}
        </div>
      );
    case "table":
      return (
        <table>
          <thead>
            <tr>
              {excerpt.columns.map((name, column) => (
                <th key={column}>{marks.columns[column] ? <Marked>{name}</Marked> : name}</th>
              ))}
            </tr>
          </thead>
          <tbody>
            {excerpt.first_rows.map((cells, row) => (
              <tr key={row}>
                {cells.map((cell, column) => {
                  const Cell = marks.rows[row] || marks.columns[column] ? Marked : "span";
                  return (
                    <td key={column}>
                      <Cell>
                        <OutputValue value={cell} />
                      </Cell>
                    </td>
                  );
                })}
              </tr>
            ))}
          </tbody>
        </table>
      );
    default:
      return <p className={styles.blank}>{measure(excerpt) || t("preview.unseen")}</p>;
  }
}
