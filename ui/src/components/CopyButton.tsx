import { useMutation } from "@tanstack/react-query";
import { Check, Copy } from "lucide-react";
import { useTranslation } from "react-i18next";

import { Button } from "./Button";

export function CopyButton({ name, text }: { name: string; text: string }) {
  const { t } = useTranslation();
  const copy = useMutation({ mutationFn: () => navigator.clipboard.writeText(text) });
  return (
    <Button
      variant="quiet"
      aria-label={t("copyNamed", { name })}
      onClick={() => copy.mutate()}
      onBlur={copy.reset}
    >
      {copy.isSuccess ? <Check /> : <Copy />}
      {t(copy.isSuccess ? "copied" : "copy")}
    </Button>
  );
}
