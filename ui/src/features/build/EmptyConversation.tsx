import { useTranslation } from "react-i18next";

import { useAction, useCommand } from "@/api";
import { RevealButton } from "@/components/RevealButton";
import { Spinner } from "@/components/Spinner";
import { ErrorMessage } from "@/components/ErrorMessage";
import { FigureIcon } from "@/features/canvas/FigureIcon";
import { useLabel, useLanguage } from "@/i18n";

import styles from "./Build.module.css";

/** What an empty conversation shows. An example comes with the folder of its sample files. */
export function EmptyConversation({
  onPick,
}: {
  onPick: (request: string, folder: string) => void;
}) {
  const { t } = useTranslation();
  const label = useLabel();
  const language = useLanguage();
  const examples = useCommand("examples", {});
  const samples = useAction("make_samples");
  return (
    <>
      <h1>{t("build.invitation")}</h1>
      <p className="muted">{t("build.promise")}</p>
      <h2 className="muted small">{t("start.examples")}</h2>
      <ul>
        {examples.data?.map(({ request, node }) => (
          <li key={node}>
            <button
              disabled={samples.isPending}
              onClick={() =>
                samples.mutate({ language }, { onSuccess: (made) => onPick(label(request), made) })
              }
            >
              <FigureIcon figure={{ kind: "step", node }} />
              {label(request)}
            </button>
          </li>
        ))}
      </ul>
      <div className={styles.samples} role="status">
        {samples.isPending && <Spinner />}
        <p className="grow">
          {t(samples.isPending ? "start.making" : samples.data ? "start.made" : "start.note")}
        </p>
        {samples.data && <RevealButton path={samples.data}>{t("start.show")}</RevealButton>}
      </div>
      <ErrorMessage error={examples.error ?? samples.error} />
    </>
  );
}
