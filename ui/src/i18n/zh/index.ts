import { building } from "./building";
import { common } from "./common";
import { running } from "./running";
import { settings } from "./settings";
import { teams } from "./teams";

export const zh = { ...building, ...common, ...running, ...settings, ...teams };
