import react from "@vitejs/plugin-react";
import { defineConfig } from "vitest/config";

export default defineConfig({
  plugins: [react()],
  resolve: { tsconfigPaths: true },
  build: {
    chunkSizeWarningLimit: 1024,
    rolldownOptions: {
      checks: { moduleLevelDirective: false },
      // All that the start needs is one file, since each request crosses between processes.
      output: { codeSplitting: { groups: [{ name: "start", tags: ["$initial"] }] } },
    },
  },
  test: { environment: "jsdom", setupFiles: "src/testing/setup.ts" },
});
