import { TriangleAlert } from "lucide-react";
import { Component, type ReactNode } from "react";
import { useTranslation } from "react-i18next";

import styles from "./ErrorBoundary.module.css";
import { Button } from "./Button";

interface State {
  report: string | null;
}

/** Keeps a rendering error in its children from blanking the rest of the window. */
export class ErrorBoundary extends Component<{ children: ReactNode }, State> {
  override state: State = { report: null };

  static getDerivedStateFromError(thrown: unknown): State {
    return { report: [String(thrown), thrown instanceof Error ? thrown.stack : ""].join("\n") };
  }

  override render() {
    const { report } = this.state;
    if (report === null) return this.props.children;
    return <Crash report={report} onRetry={() => this.setState({ report: null })} />;
  }
}

function Crash({ report, onRetry }: { report: string; onRetry: () => void }) {
  const { t } = useTranslation();
  return (
    <div className={styles.crash} role="alert">
      <TriangleAlert />
      <h1>{t("crash.title")}</h1>
      <p className="muted">{t("crash.text")}</p>
      <div className="row">
        <Button variant="primary" onClick={onRetry}>
          {t("tryAgain")}
        </Button>
        <Button onClick={() => location.reload()}>{t("crash.reload")}</Button>
      </div>
      <details>
        <summary className="muted small">{t("crash.details")}</summary>
        <pre lang="en" tabIndex={0}>
          {report}
        </pre>
      </details>
    </div>
  );
}
