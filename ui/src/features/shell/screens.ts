import { Activity, Hammer, History, Settings, Users, Workflow } from "lucide-react";

import type { Screen } from "@/navigation";

export const SCREEN_ICONS = {
  build: Hammer,
  workflows: Workflow,
  runs: History,
  teams: Users,
  activity: Activity,
  settings: Settings,
} satisfies Record<Screen, unknown>;

export const SCREENS = Object.keys(SCREEN_ICONS) as Screen[];
