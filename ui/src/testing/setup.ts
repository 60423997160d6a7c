import { cleanup } from "@testing-library/react";
import { afterEach } from "vitest";

import { guardComposition } from "@/components/composition";
import { setLanguage } from "@/i18n";

guardComposition();

afterEach(() => {
  cleanup();
  setLanguage("en");
});
