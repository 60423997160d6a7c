/** The everyday schedules, as a form shows them. Rust checks the pattern and puts it in words. */

export const RHYTHMS = ["minutes", "hourly", "daily", "weekdays", "weekly", "monthly"] as const;

export interface Timing {
  rhythm: (typeof RHYTHMS)[number];
  hour: number;
  minute: number;
  /** From 0 for Sunday. */
  weekday: number;
  day: number;
  /** Minutes between runs. */
  interval: number;
}

export const INTERVALS = [1, 2, 5, 10, 15, 20, 30];

export const FIRST_TIMING: Timing = {
  rhythm: "daily",
  hour: 9,
  minute: 0,
  weekday: 1,
  day: 1,
  interval: 15,
};

export function toCron({ rhythm, hour, minute, weekday, day, interval }: Timing): string {
  return {
    minutes: `*/${interval} * * * *`,
    hourly: `${minute} * * * *`,
    daily: `${minute} ${hour} * * *`,
    weekdays: `${minute} ${hour} * * 1-5`,
    weekly: `${minute} ${hour} * * ${weekday}`,
    monthly: `${minute} ${hour} ${day} * *`,
  }[rhythm];
}

/** Nothing for a pattern that the form can't show. */
export function fromCron(cron: string): Timing | undefined {
  const [minute = "", hour, day, , weekday] = cron.split(" ");
  const read = (text: string | undefined, name: Exclude<keyof Timing, "rhythm">, limit: number) =>
    Number(text) < limit ? Number(text) : FIRST_TIMING[name];
  const interval = INTERVALS.find((it) => minute === `*/${it}`) ?? FIRST_TIMING.interval;
  const numbers = {
    minute: read(minute, "minute", 60),
    hour: read(hour, "hour", 24),
    day: read(day, "day", 32),
    weekday: read(weekday, "weekday", 7),
    interval,
  };
  return RHYTHMS.map((rhythm) => ({ rhythm, ...numbers })).find((it) => toCron(it) === cron);
}
