import { useTranslation } from "react-i18next";

import { Button } from "@/components/Button";
import { Logo } from "@/components/Logo";

import { LanguageSelect } from "./LanguageSelect";
import { ModelPicker } from "./ModelPicker";
import styles from "./Settings.module.css";
import { changeSettings } from "./useSettings";

/** The first start. It ends as soon as a model is chosen. */
export function Welcome({ onSkip }: { onSkip: () => void }) {
  const { t } = useTranslation();
  return (
    <main className={styles.welcome}>
      <div className={styles.corner}>
        <LanguageSelect />
      </div>
      <div className={styles.greeting}>
        <header>
          <Logo size={52} />
          <h1>{t("welcome.title")}</h1>
          <p className="muted">{t("welcome.text")}</p>
        </header>
        <ModelPicker
          current={null}
          onChoose={(model) => changeSettings(() => ({ model, is_welcomed: true }))}
        />
        <Button variant="quiet" onClick={onSkip}>
          {t("welcome.skip")}
        </Button>
      </div>
    </main>
  );
}
