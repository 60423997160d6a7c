import "./styles/tokens.css";
import "./styles/base.css";

import { QueryClientProvider } from "@tanstack/react-query";
import { StrictMode } from "react";
import { createRoot } from "react-dom/client";

import { connect, onEvent } from "./api";
import { cache, keepCacheCurrent } from "./api/cache";
import { watchDrops } from "./api/drops";
import { applyEvent } from "./api/live";
import { ErrorBoundary } from "./components/ErrorBoundary";
import { guardComposition } from "./components/composition";
import { App } from "./features/shell/App";

const root = document.getElementById("root");
if (!root) throw new Error("index.html has no root");

guardComposition();
keepCacheCurrent();
onEvent(applyEvent);
await Promise.all([connect(), watchDrops()]);

createRoot(root).render(
  <StrictMode>
    <QueryClientProvider client={cache}>
      <ErrorBoundary>
        <App />
      </ErrorBoundary>
    </QueryClientProvider>
  </StrictMode>,
);
