import { useMutation } from "@tanstack/react-query";
import { useTranslation } from "react-i18next";

import { call, type Field, type JsonValue, type Runnable, type TriggerView } from "@/api";
import { Button } from "@/components/Button";
import { CopyButton } from "@/components/CopyButton";
import { Dialog, DialogActions } from "@/components/Dialog";
import { GrantDialog } from "@/features/grant/GrantDialog";
import { useConsent } from "@/features/grant/useConsent";
import { Inputs, useInputs } from "@/features/run/Inputs";
import { Panel } from "@/features/run/Panel";
import { Autostart } from "@/features/settings/Autostart";

/** The input that a watched folder fills in itself. */
const NEW_FILE = "new_file";

interface Props {
  definition: Runnable;
  trigger: TriggerView;
  folder: string;
  onClose: () => void;
}

/** The values that a trigger's runs get, and then the same question as before a run. */
export function ArmPanel({ definition: { id, version, inputs }, trigger, folder, onClose }: Props) {
  const { t } = useTranslation();
  const consent = useConsent();
  const { kind } = trigger.trigger;
  const armedWith = new Map<string, JsonValue>(Object.entries(trigger.armed?.inputs ?? {}));
  const fields = inputs
    .filter((field) => !isSetByTrigger(field, trigger))
    .map((field) => ({ ...field, default: armedWith.get(field.name) ?? field.default }));
  const form = useInputs(fields, trigger.armed?.folder ?? folder);
  const arm = useMutation({
    // The result may hold a token, so it isn't cached.
    gcTime: 0,
    mutationFn: async () => {
      const typed = form.read();
      // Only changed values are stored, so that the others follow the defaults of later versions.
      const changed = Object.entries(typed.inputs).filter(
        ([name, value]) => value !== inputs.find((field) => field.name === name)?.default,
      );
      const args = { id, version, folder: typed.folder, inputs: Object.fromEntries(changed) };
      if (!(await consent.obtain(await call("review_trigger", args)))) return null;
      const armed = await call("arm_trigger", { ...args, port: null });
      if (armed.token === null) onClose();
      return armed;
    },
  });

  return (
    <>
      <Panel
        label={t("trigger.form")}
        heading={t("trigger.form")}
        actions={
          <Button variant="primary" type="submit">
            {t("trigger.confirm")}
          </Button>
        }
        onSubmit={() => {
          if (!arm.isPending) arm.mutate();
        }}
        onClose={onClose}
      >
        <p className="muted">
          {t("trigger.note")} {kind === "webhook" && fields.length > 0 && t("trigger.webhookNote")}
        </p>
        <Autostart />
        <Inputs form={form} refusal={arm.error} />
      </Panel>
      {consent.question && <GrantDialog question={consent.question} />}
      {arm.data?.token && (
        <Dialog title={t("trigger.webhook.title")} onClose={onClose}>
          <p>{t("trigger.webhook.once")}</p>
          <Copyable name={t("trigger.webhook.address")} text={arm.data.trigger.armed?.url ?? ""} />
          <Copyable name={t("trigger.webhook.token")} text={arm.data.token} />
          <DialogActions>
            <Button variant="primary" onClick={onClose}>
              {t("trigger.webhook.done")}
            </Button>
          </DialogActions>
        </Dialog>
      )}
    </>
  );
}

function isSetByTrigger(field: Field, { trigger }: TriggerView) {
  if (trigger.kind !== "folder") return false;
  return (
    field.name === NEW_FILE || (field.shape.kind === "folder" && field.default === trigger.folder)
  );
}

function Copyable({ name, text }: { name: string; text: string }) {
  return (
    <section aria-label={name}>
      <header className="row">
        <h3 className="grow small">{name}</h3>
        <CopyButton name={name} text={text} />
      </header>
      <pre>{text}</pre>
    </section>
  );
}
