import { building } from "./building";
import { common } from "./common";
import { running } from "./running";
import { settings } from "./settings";
import { teams } from "./teams";

export const en = { ...building, ...common, ...running, ...settings, ...teams };
