import { building } from "./building";
import { cards } from "./cards";
import { common } from "./common";
import { editing } from "./editing";
import { library } from "./library";
import { reuse } from "./reuse";
import { running } from "./running";
import { settings } from "./settings";
import { shell } from "./shell";
import { teams } from "./teams";

export const en = {
  ...building,
  ...cards,
  ...common,
  ...editing,
  ...library,
  ...reuse,
  ...running,
  ...settings,
  ...shell,
  ...teams,
};
