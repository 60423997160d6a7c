// Runs a form's calculations with the part of Acrobat's API that they commonly use.
const number = (value) => (typeof value === "number" ? value : 0);
const values = new Map(Object.entries(input.values));
// The name of a group stands for all the fields in it.
const named = (name) => [...values.keys()].filter((it) => it === name || it.startsWith(name + "."));
const sum = (numbers) => numbers.reduce((a, b) => a + b, 0);
const FUNCTIONS = {
  SUM: sum,
  PRD: (numbers) => numbers.reduce((a, b) => a * b, 1),
  AVG: (numbers) => sum(numbers) / numbers.length,
  MIN: (numbers) => Math.min(...numbers),
  MAX: (numbers) => Math.max(...numbers),
};
// Acrobat's five styles: the thousands separator, and the decimal mark.
const SEPARATORS = [[",", "."], ["", "."], [".", ","], ["", ","], ["'", "."]];
const unknown = new Set();

function read(name) {
  if (unknown.has(name)) throw new Error(`${name} has no result`);
  return values.get(name);
}

function digits(amount, decimals, style) {
  const [thousands, mark] = SEPARATORS[style] ?? SEPARATORS[0];
  const scaled = Math.round(Number((Math.abs(amount) * 10 ** decimals).toPrecision(15)));
  const [whole, fraction] = (scaled / 10 ** decimals).toFixed(decimals).split(".");
  return whole.replace(/\B(?=(\d{3})+$)/g, thousands) + (fraction ? mark + fraction : "");
}

const api = {
  AFMakeNumber: number,
  getField: (name) =>
    values.has(name) ? Object.freeze({ value: read(name), valueAsString: String(read(name)) }) : null,
  AFSimple_Calculate(kind, names) {
    const list = typeof names === "string" ? names.split(",").map((it) => it.trim()) : names;
    event.value = FUNCTIONS[kind](list.flatMap(named).map((name) => number(read(name))));
  },
  AFNumber_Format(decimals, style, _negative, _unused, currency = "", comesFirst = true) {
    if (typeof event.value !== "number") return;
    const text = digits(event.value, decimals, style);
    event.value = (event.value < 0 ? "-" : "") + (comesFirst ? currency + text : text + currency);
  },
  AFPercent_Format(decimals, style) {
    if (typeof event.value !== "number") return;
    event.value = (event.value < 0 ? "-" : "") + digits(event.value * 100, decimals, style) + "%";
  },
};
Object.assign(globalThis, api);

// What the script makes of the value, or null if it fails.
function run(script, value) {
  globalThis.event = { value };
  try {
    new Function(script).call(api);
  } catch {
    return null;
  }
  if (typeof event.value !== "number") return String(event.value ?? "");
  return Number.isFinite(event.value) ? Number(event.value.toPrecision(15)) : null;
}

return input.calculated.map(({ name, calculate, format }) => {
  const value = run(calculate, values.get(name));
  if (value === null) {
    unknown.add(name);
    return null;
  }
  values.set(name, value);
  return [String(value), String(run(format, value) ?? value)];
});
