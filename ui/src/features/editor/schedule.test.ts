import { expect, test } from "vitest";

import { fromCron, RHYTHMS, toCron } from "./schedule";

test.each(RHYTHMS)("a schedule of the rhythm %s reads back as itself", (rhythm) => {
  const cron = toCron({ rhythm, hour: 0, minute: 59, weekday: 0, day: 31, interval: 5 });
  const timing = fromCron(cron);
  expect(timing?.rhythm).toBe(rhythm);
  expect(timing && toCron(timing)).toBe(cron);
});

test.each(["", "0 8,20 * * *", "0 9 1 6 *", "*/7 * * * *", "0 0 9 * * *", "0 24 * * *"])(
  "the pattern %j stays as it is written",
  (cron) => expect(fromCron(cron)).toBeUndefined(),
);
