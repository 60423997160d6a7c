// Formulas, control blocks and calls, as Tenon's engine has them. A Code node gets the functions
// that it calls, so an empty line parts each two, and none has one inside.

function fail(message) {
  throw new Error(message);
}

function isRecord(value) {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

function holds(value) {
  return typeof value === 'object' && value !== null ? Object.keys(value).length > 0 : Boolean(value);
}

function compose(...pieces) {
  const words = new Map([[true, 'True'], [false, 'False'], [null, 'None']]);
  return pieces.map((piece) => words.get(piece) ?? textOf(piece)).join('');
}

function textOf(value) {
  return typeof value === 'string' ? value : value === null ? '' : JSON.stringify(value);
}

function asText(value) {
  return typeof value === 'object' ? fail(`${JSON.stringify(value)} is no text`) : String(value);
}

function asList(value) {
  const spelled = typeof value === 'string' ? (jsonIn(value) ?? value) : value;
  return Array.isArray(spelled) ? spelled : [spelled ?? fail('a list is missing')];
}

// The list or record that a text spells.
function jsonIn(text) {
  try {
    return /^\s*[[{]/.test(text) ? JSON.parse(text) : undefined;
  } catch {
    return undefined;
  }
}

function sizeOf(value) {
  if (typeof value === 'string') return [...value].length;
  return typeof value === 'object' && value !== null ? Object.keys(value).length : fail(`${value} has no length`);
}

function escapeForUrl(value) {
  const percent = (sign) => `%${sign.charCodeAt(0).toString(16).toUpperCase()}`;
  return encodeURIComponent(compose(value)).replace(/[!'()*]/g, percent);
}

function isSame(left, right) {
  if (typeof left !== 'object' || typeof right !== 'object' || !left || !right) return left === right;
  const keys = Object.keys(left);
  const isAlike = Array.isArray(left) === Array.isArray(right) && keys.length === Object.keys(right).length;
  return isAlike && keys.every((key) => isSame(left[key], right[key]));
}

function order(left, right) {
  if (typeof left !== typeof right || typeof left === 'object') fail(`${left} and ${right} can't be compared`);
  return left < right ? -1 : Number(left > right);
}

function calculate(left, sign, right) {
  if (sign === '+' && Array.isArray(left) && Array.isArray(right)) return [...left, ...right];
  if (sign === '+' && typeof left === 'string' && typeof right === 'string') return left + right;
  const floor = Math.floor(left / right);
  const results = { '+': left + right, '-': left - right, '*': left * right, '/': left / right, '//': floor, '%': left - floor * right };
  const isSound = typeof left === 'number' && typeof right === 'number' && Number.isFinite(results[sign]);
  return isSound ? results[sign] : fail(`${left} ${sign} ${right} is no number`);
}

function isIn(part, whole) {
  if (typeof whole === 'string') return whole.includes(compose(part));
  return Array.isArray(whole) ? whole.some((it) => isSame(it, part)) : Object.hasOwn(whole, part);
}

function childOf(parent, key) {
  if (Array.isArray(parent)) return /^-?\d+$/.test(key) ? parent.at(Number(key)) : undefined;
  return isRecord(parent) && Object.hasOwn(parent, key) ? parent[key] : undefined;
}

function itemOf(parent, key) {
  const found = childOf(typeof parent === 'string' ? [...parent] : parent, key);
  return found === undefined ? fail(`the data has no "${key}"`) : found;
}

function passesOver(items, batch) {
  if (!Array.isArray(items)) fail(`${JSON.stringify(items)} is no list`);
  const pass = (_, index) => ({
    json: { item: batch ? items.slice(index * batch, (index + 1) * batch) : items[index], index },
  });
  return items.length ? Array.from({ length: Math.ceil(items.length / (batch ?? 1)) }, pass) : [{ json: { empty: true } }];
}

function gather(names, passes) {
  return Object.fromEntries(names.map((name) => [name, passes.map((pass) => pass[name])]));
}

function goesOn(condition, passes, most) {
  return holds(condition) && (passes < most || fail(`the loop was still not done after ${most} passes`));
}

function afterPass({ seen, results }, next, given) {
  return { seen: { ...seen, ...next, index: seen.index + 1 }, results: [...results, given] };
}

function afterLoop({ seen: { index, ...state }, results }, names) {
  return { ...state, ...gather(names, results), passes: index };
}

function checkInputs(rules, values, sent) {
  const checked = rules.map((rule) => {
    const given = rule.isPath ? undefined : childOf(sent, rule.name);
    const value = [given, values[rule.name]].find((it) => (it ?? '') !== '') ?? values[rule.name];
    if (value !== null) return [rule.name, checkInput(rule, value)];
    return [rule.name, rule.optional ? null : fail(`the input "${rule.name}" needs a value`)];
  });
  return Object.fromEntries(checked);
}

function checkInput({ name, kind, minimum, maximum, options }, value) {
  const refuse = () => fail(`the input "${name}" can't be ${JSON.stringify(value)}`);
  if (kind === 'list') return asList(value);
  if (kind === 'json' || kind === 'record') return value;
  const text = asText(value);
  if (kind === 'boolean') return new Map([['true', true], ['false', false]]).get(text.trim().toLowerCase()) ?? refuse();
  if (kind === 'choice') return options.find((it) => it.toLowerCase() === text.trim().toLowerCase()) ?? refuse();
  if (kind !== 'number' && kind !== 'integer') return text;
  const number = text.trim() ? Number(text) : NaN;
  const fits = kind === 'integer' ? Number.isInteger(number) : Number.isFinite(number);
  return fits && number >= (minimum ?? number) && number <= (maximum ?? number) ? number : refuse();
}

function placeOf(folder, path) {
  return { path, file: path.startsWith('/') ? path : `${folder}/${path}` };
}

// n8n takes a file's name as a pattern.
function onlyFile(folder, path) {
  return placeOf(folder, path).file.replace(/[*?!|()[\]]/g, '\\$&');
}

function fileItem(folder, path, text) {
  const data = { data: Buffer.from(text).toString('base64'), mimeType: 'text/plain' };
  return { json: placeOf(folder, path), binary: { data } };
}

// The values travel in the canvas file, so the shell sees none of them.
function prepareCall(folder, canvas, inputs, given) {
  const [start, parser] = canvas.nodes;
  for (const [name, value] of Object.entries(inputs)) {
    if (value !== null) start.data.outputs.properties[name].default = value;
  }
  if (given.length) parser.data.inputsValues.text.content = JSON.stringify(given);
  const name = `.tenon-call-${Math.random().toString(36).slice(2)}.json`;
  const item = fileItem(folder, name, JSON.stringify(canvas));
  const quoted = `'${folder.replaceAll("'", "'\\''")}'`;
  item.json.command = `cd ${quoted} && trap 'rm -f ${name}' EXIT && tenon run ${name} --yes --json`;
  return item;
}

function outputsOfCall(printed) {
  const steps = new Map();
  for (const [name, value] of Object.entries(JSON.parse(printed).outputs)) {
    const [step, ...output] = name.split('.');
    steps.set(step, { ...steps.get(step), [output.join('.')]: value });
  }
  return Object.fromEntries(steps);
}
