import { building } from "./building";
import { cards } from "./cards";
import { common } from "./common";
import { editing } from "./editing";
import { library } from "./library";
import { running } from "./running";
import { settings } from "./settings";
import { shell } from "./shell";
import { teams } from "./teams";

export const zh = {
  ...building,
  ...cards,
  ...common,
  ...editing,
  ...library,
  ...running,
  ...settings,
  ...shell,
  ...teams,
};
