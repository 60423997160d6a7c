import react from "@vitejs/plugin-react";
import { defineConfig } from "vitest/config";

export default defineConfig({
  plugins: [react()],
  resolve: { tsconfigPaths: true },
  build: {
    rolldownOptions: { checks: { moduleLevelDirective: false } },
  },
  test: { environment: "jsdom", setupFiles: "src/testing/setup.ts" },
});
