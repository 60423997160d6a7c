import type { Field } from "@/api";
import { useLabel } from "@/i18n";

/** Help that spells out a template is written for models: the window builds templates itself. */
const TEMPLATE = /\{\{ /;

/** A field's help in the user's language, if it has any. */
export function useHelp(field: Field) {
  const help = useLabel()(field.help);
  return help && !TEMPLATE.test(help) ? help : undefined;
}

/** For a control whose help is shown further out. */
export const withoutHelp = (field: Field): Field => ({ ...field, help: { en: "", zh: "" } });
