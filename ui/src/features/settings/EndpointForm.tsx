import { useMutation } from "@tanstack/react-query";
import { Check, List } from "lucide-react";
import { useState } from "react";
import { useTranslation } from "react-i18next";

import { call, type EndpointChoice, type Provider, useAction, useCommand } from "@/api";
import { Button } from "@/components/Button";
import { Input, Labelled, Select } from "@/components/controls";
import { Spinner } from "@/components/Spinner";
import { ErrorMessage } from "@/components/ErrorMessage";
import { ElapsedTime } from "@/components/ElapsedTime";

import { LocalServers } from "./LocalServers";
import type { PickerProps } from "./ModelPicker";
import { SampleConsent } from "./SampleConsent";
import styles from "./Settings.module.css";

const BLANK: EndpointChoice = { provider: "dashscope", base_url: "", model: "" };

interface Attempt {
  endpoint: EndpointChoice;
  key: string | null;
  isTested: boolean;
}

export function EndpointForm({ current, onChoose }: PickerProps) {
  const { t } = useTranslation();
  const { data: providers = [] } = useCommand("providers", {});
  const [endpoint, setEndpoint] = useState(current?.kind === "endpoint" ? current : BLANK);
  const [key, setKey] = useState("");

  const provider = providers.find(({ id }) => id === endpoint.provider);
  const service = { provider: endpoint.provider, base_url: endpoint.base_url.trim() };
  const chosen = { ...service, model: endpoint.model.trim() };
  const address = service.base_url || (provider?.default_base_url ?? "");
  const hasAddress = address !== "";
  const complete = hasAddress && chosen.model !== "";
  const { data: keySource } = useCommand("has_api_key", { service });

  const test = useAction("test_endpoint");
  const list = useAction("endpoint_models");
  const forget = useAction("clear_api_key");
  const save = useMutation({
    // The model and the key are saved only after a successful test.
    mutationFn: async ({ endpoint, key, isTested }: Attempt) => {
      const { provider, base_url } = endpoint;
      if (!isTested) await call("test_endpoint", { endpoint, key });
      if (key) await call("set_api_key", { service: { provider, base_url }, key });
      setKey("");
      await onChoose({ kind: "endpoint", ...endpoint });
    },
  });
  const clearOutcome = () => {
    for (const action of [test, save, forget]) action.reset();
    if (list.isError) list.reset();
  };
  const change = (part: Partial<EndpointChoice>) => setEndpoint({ ...endpoint, ...part });

  return (
    <form
      className={styles.endpoint}
      onChange={clearOutcome}
      onSubmit={(event) => {
        event.preventDefault();
        clearOutcome();
        save.mutate({ endpoint: chosen, key: key.trim() || null, isTested: test.isSuccess });
      }}
    >
      <LocalServers
        disabled={save.isPending}
        onUse={(found, model) => {
          const endpoint = { ...BLANK, ...found, model };
          clearOutcome();
          list.reset();
          setEndpoint(endpoint);
          setKey("");
          save.mutate({ endpoint, key: null, isTested: false });
        }}
      />
      {/* Another server or key has another list. */}
      <div className={styles.service} onChange={list.reset}>
        <Labelled label={t("endpoint.provider")}>
          {(control) => (
            <Select
              {...control}
              value={endpoint.provider}
              onChange={(event) => {
                // What was typed for one provider must not be sent to another.
                setEndpoint({ ...BLANK, provider: event.target.value as Provider });
                setKey("");
              }}
            >
              {providers.map(({ id, title }) => (
                <option key={id} value={id}>
                  {id === "custom" ? t("endpoint.custom") : title}
                </option>
              ))}
            </Select>
          )}
        </Labelled>
        <Labelled label={t("endpoint.address")}>
          {(control) => (
            <Input
              {...control}
              value={endpoint.base_url}
              placeholder={provider?.default_base_url ?? "https://…/v1"}
              onChange={(event) => change({ base_url: event.target.value })}
            />
          )}
        </Labelled>
        {provider && provider.regions.length > 0 && (
          <Labelled label={t("endpoint.region")} note={t("endpoint.regionNote")}>
            {(control) => (
              <Select
                {...control}
                value={provider.regions.some(([, it]) => it === address) ? address : ""}
                onChange={(event) => change({ base_url: event.target.value })}
              >
                <option value="" disabled>
                  {t("endpoint.ownRegion")}
                </option>
                {provider.regions.map(([name, url]) => (
                  <option key={name} value={url}>
                    {t(`endpoint.regions.${name}`, name)}
                  </option>
                ))}
              </Select>
            )}
          </Labelled>
        )}
        <Labelled label={t("endpoint.key")} note={t(`endpoint.keyNote.${keySource ?? "none"}`)}>
          {(control) => (
            <Input
              {...control}
              type="password"
              value={key}
              disabled={keySource === "environment"}
              placeholder={keySource ? "••••••••" : provider?.needs_key ? "" : t("run.optional")}
              onChange={(event) => setKey(event.target.value)}
            />
          )}
        </Labelled>
      </div>
      <div className={styles.pairs}>
        <Labelled label={t("endpoint.model")} note={t("endpoint.modelNote")}>
          {(control) => (
            <Input
              {...control}
              value={endpoint.model}
              onChange={(event) => change({ model: event.target.value })}
            />
          )}
        </Labelled>
        {list.data?.length ? (
          <Labelled label={t("endpoint.offered")}>
            {(control) => (
              <Select
                {...control}
                autoFocus
                value={list.data.includes(chosen.model) ? chosen.model : ""}
                onChange={(event) => change({ model: event.target.value })}
              >
                <option value="" disabled>
                  {t("endpoint.listed", { count: list.data.length })}
                </option>
                {list.data.map((name) => (
                  <option key={name}>{name}</option>
                ))}
              </Select>
            )}
          </Labelled>
        ) : (
          <div className={styles.offered}>
            <Button
              disabled={!hasAddress || list.isPending}
              onClick={() => {
                clearOutcome();
                list.mutate({ service, key: key.trim() || null });
              }}
            >
              {list.isPending ? <Spinner /> : <List />}
              {t("endpoint.list")}
            </Button>
            {list.data?.length === 0 && (
              <p className="muted small" role="status">
                {t("endpoint.listedNone")}
              </p>
            )}
          </div>
        )}
      </div>
      <SampleConsent service={service} />
      <div className="row wrap">
        <Button variant="primary" type="submit" disabled={!complete || save.isPending}>
          {t("endpoint.use")}
        </Button>
        <Button
          disabled={!complete || test.isPending}
          onClick={() => {
            clearOutcome();
            test.mutate({ endpoint: chosen, key: key.trim() || null });
          }}
        >
          {t("endpoint.test")}
        </Button>
        <p className={styles.verdict} role="status">
          {(test.isPending || save.isPending) && (
            <>
              <Spinner />
              <ElapsedTime />
            </>
          )}
          {(test.isSuccess || save.isSuccess) && <Check />}
          {test.isSuccess && t("endpoint.works")}
          {save.isSuccess && t("endpoint.saved")}
        </p>
        {keySource === "keychain" && (
          <Button variant="quiet" onClick={() => forget.mutate({ service })}>
            {t("endpoint.forgetKey")}
          </Button>
        )}
      </div>
      <ErrorMessage error={list.error ?? test.error ?? save.error ?? forget.error} />
    </form>
  );
}
