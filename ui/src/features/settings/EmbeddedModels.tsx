import { useIsMutating, useMutation, useMutationState } from "@tanstack/react-query";
import { open } from "@tauri-apps/plugin-dialog";
import { Trash2 } from "lucide-react";
import { useState } from "react";
import { useTranslation } from "react-i18next";

import { call, type ModelInfo, useAction, useCommand } from "@/api";
import { forgetPull, usePullProgress } from "@/api/live";
import { Button } from "@/components/Button";
import { ConfirmDialog } from "@/components/ConfirmDialog";
import { Rows } from "@/components/Page";
import { Tag } from "@/components/Tag";
import { ErrorMessage } from "@/components/ErrorMessage";
import { useFormat } from "@/i18n";

import type { PickerProps } from "./ModelPicker";
import { ModelsDiskUse } from "./ModelsDiskUse";
import styles from "./Settings.module.css";

const SMALLEST_USEFUL_BYTES = 500e6;

export function EmbeddedModels({ current, onChoose }: PickerProps) {
  const { t } = useTranslation();
  const { data: models = [], error } = useCommand("models", {});
  const inUse = current?.kind === "embedded" ? current.name : null;
  const file = useMutation({
    mutationFn: async () => {
      const name = await open({ filters: [{ name: "GGUF", extensions: ["gguf"] }] });
      if (name !== null) await onChoose({ kind: "embedded", name });
    },
  });
  return (
    <>
      <Rows>
        {models.map((model) => (
          <ModelRow
            key={model.name}
            model={model}
            inUse={model.name === inUse}
            onUse={() => onChoose({ kind: "embedded", name: model.name })}
          />
        ))}
      </Rows>
      <ModelsDiskUse models={models} />
      <div className="row">
        <Button variant="quiet" onClick={() => file.mutate()}>
          {t("model.useFile")}
        </Button>
        {models.every(({ name }) => name !== inUse) && (
          <span className="muted small truncate">{inUse}</span>
        )}
      </div>
      <ErrorMessage error={error ?? file.error} />
    </>
  );
}

interface RowProps {
  model: ModelInfo;
  inUse: boolean;
  onUse: () => Promise<void>;
}

function ModelRow({ model, inUse, onUse }: RowProps) {
  const { t } = useTranslation();
  const format = useFormat();
  const [asking, setAsking] = useState(false);
  const [removing, setRemoving] = useState(false);
  const remove = useAction("remove_model");
  const { name, installed } = model;

  // Read by its key, because a download goes on while another screen is open.
  const mutationKey = ["install", name];
  const install = useMutation({
    mutationKey,
    mutationFn: async () => {
      forgetPull(name);
      if (!installed) await call("pull_model", { name });
      await onUse();
    },
  });
  const busy = useIsMutating({ mutationKey }) > 0;
  const error = useMutationState({ filters: { mutationKey } }).at(-1)?.error;
  const sizes = {
    download: format.bytes(model.download_bytes),
    disk: format.bytes(model.disk_bytes),
    used: format.bytes(model.used_bytes),
  };
  const state = installed ? "installed" : model.used_bytes > 0 && !busy ? "partly" : "sizes";

  return (
    <li className="stack">
      <div className="row">
        <div className="grow">
          <p className="row">
            <strong>{model.title}</strong>
            {model.recommended && <Tag>{t("model.recommended")}</Tag>}
            {model.unmeasured && <Tag tone="waiting">{t("model.unmeasured")}</Tag>}
            {model.disk_bytes < SMALLEST_USEFUL_BYTES && (
              <Tag tone="waiting">{t("model.tiny")}</Tag>
            )}
          </p>
          <p className="muted small">{t(`model.${state}`, sizes)}</p>
        </div>
        {installed && inUse && <Tag tone="accent">{t("model.inUse")}</Tag>}
        {installed && !inUse && (
          <Button disabled={busy} onClick={() => install.mutate()}>
            {t("model.use")}
          </Button>
        )}
        {!installed && !busy && (
          <Button aria-expanded={asking} onClick={() => setAsking(!asking)}>
            {t(state === "partly" ? "model.resume" : "model.download")}
          </Button>
        )}
        {state !== "sizes" && (
          <Button
            variant="quiet"
            aria-label={t("removeNamed", { name: model.title })}
            title={t("remove")}
            disabled={busy || remove.isPending}
            onClick={() => setRemoving(true)}
          >
            <Trash2 />
          </Button>
        )}
      </div>
      {asking && (
        <div className={styles.consent}>
          <p className="grow">{t("model.consent", sizes)}</p>
          <Button
            variant="primary"
            onClick={() => {
              setAsking(false);
              install.mutate();
            }}
          >
            {t("model.agree")}
          </Button>
          <Button onClick={() => setAsking(false)}>{t("cancel")}</Button>
        </div>
      )}
      {busy && !installed && <Download name={name} />}
      {error?.code !== "library.cancelled" && <ErrorMessage error={error} />}
      <ErrorMessage error={remove.error} />
      {removing && (
        <ConfirmDialog
          title={t("model.removeTitle", { name: model.title })}
          confirm={t("remove")}
          onClose={() => setRemoving(false)}
          onConfirm={() => remove.mutate({ name })}
        >
          <p>{t("model.removeNote", sizes)}</p>
          {inUse && <p>{t("model.removeInUse")}</p>}
        </ConfirmDialog>
      )}
    </li>
  );
}

function Download({ name }: { name: string }) {
  const { t } = useTranslation();
  const format = useFormat();
  const cancel = useAction("cancel_pull");
  const { phase = "connecting", done = 0, total = 0 } = usePullProgress(name) ?? {};
  return (
    <div className="row">
      <label className={styles.download}>
        <progress value={done} max={Math.max(total, 1)} />
        <span className="muted small">
          {t(`model.phase.${phase}`, { done: format.bytes(done), total: format.bytes(total) })}
        </span>
      </label>
      <Button onClick={() => cancel.mutate({ name })}>{t("cancel")}</Button>
    </div>
  );
}
