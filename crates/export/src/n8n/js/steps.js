// Tenon's text, JSON and web nodes. Each takes a step's inputs and gives its outputs.

function linesOf(text) {
  return text.match(/[^\r\n]*(?:\r\n|[\r\n])|[^\r\n]+/g) ?? [];
}

function withoutBreak(line) {
  return line.replace(/[\r\n]+$/, '');
}

function sought(find) {
  return find || fail('there is nothing to find');
}

function typedSeparator(separator) {
  return new Map([['\\t', '\t'], ['\\n', '\n'], ['\\n\\n', '\n\n']]).get(separator) ?? separator;
}

function piecesOf(pieces, { trim, keep_blank }) {
  const items = pieces.filter((it) => keep_blank || it.trim()).map((it) => (trim ? it.trim() : it));
  return { items, count: items.length };
}

function textTemplate({ text }) {
  return { text };
}

function textCase({ text, to }) {
  return { text: to === 'lower' ? text.toLowerCase() : text.toUpperCase() };
}

function textTrim({ text, remove }) {
  return { text: remove === 'ends' ? text.trim() : linesOf(text).filter((line) => line.trim()).join('') };
}

function textReplace({ text, find, with: replacement }) {
  const parts = text.split(sought(find));
  return { text: parts.join(replacement), count: parts.length - 1 };
}

function textContains({ text, find }) {
  return { found: text.includes(sought(find)) };
}

function textFilterLines({ text, find, action }) {
  const kept = linesOf(text).filter((line) => withoutBreak(line).includes(sought(find)) === (action === 'keep'));
  return { text: kept.join(''), count: kept.length };
}

function textLines(step) {
  return piecesOf(linesOf(step.text).map((line) => withoutBreak(line)), step);
}

function textSplit(step) {
  return piecesOf(step.text.split(typedSeparator(step.separator) || /[,;\t\n，；、]/), step);
}

function textJoin({ items, separator = '\n' }) {
  const [texts, gap] = [items.map((it) => textOf(it)), typedSeparator(separator)];
  const after = (text) => (text.endsWith('\n') ? gap.replace(/^\n/, '') : gap);
  return { text: texts.map((it, place) => (place ? after(texts[place - 1]) : '') + it).join('') };
}

function partsOfKey(data, key) {
  if (isRecord(data) && Object.hasOwn(data, key)) return [key];
  const source = key.trim().replace(/^\$\./, '');
  const found = [...source.matchAll(/\.?(?:\["([^"]*)"\]|\[(-?\d+)\]|([^.[]+))/gy)];
  if (!source || found.map((it) => it[0]).join('') !== source) fail(`"${key}" is no key`);
  return found.map((it) => it[1] ?? it[2] ?? it[3]);
}

function jsonGet({ data, key, default: fallback }) {
  const found = partsOfKey(data, key).reduce((parent, part) => childOf(parent, part), data);
  const value = found === undefined ? (fallback ?? fail(`the data has nothing for the key "${key}"`)) : found;
  return { value, text: textOf(value) };
}

function jsonSet({ data, key, value = null }) {
  const put = (parent, [part, ...rest]) => {
    if (part === undefined) return value;
    const inner = put(childOf(parent, part) ?? null, rest);
    if (parent === null && part === '0') return [inner];
    if (parent === null || isRecord(parent)) return { ...parent, [part]: inner };
    if (!Array.isArray(parent) || !/^-?\d+$/.test(part)) fail(`the data has no "${part}" for the key "${key}"`);
    return Number(part) === parent.length ? [...parent, inner] : parent.with(Number(part), inner);
  };
  return { data: put(data, partsOfKey(data, key)) };
}

function jsonStringify({ data, compact }) {
  return { text: JSON.stringify(data, null, compact ? 0 : 2) };
}

// `onLong` gets each whole number that is too long to be held exactly, as it is written.
function parseExactly(text, onLong) {
  const isLong = (value, source) => typeof value === 'number' && !Number.isSafeInteger(value) && /^-?\d+$/.test(source);
  return JSON.parse(text, (_, value, { source }) => (isLong(value, source) ? onLong(source) : value));
}

function jsonParse({ text }) {
  const parse = (part) => parseExactly(part, (number) => fail(`the number ${number} is too long to be held exactly`));
  const lines = linesOf(text.trim()).filter((line) => line.trim());
  const isRecordPerLine = lines.length > 1 && lines.every((line) => isRecord(jsonIn(line)));
  return { data: isRecordPerLine ? lines.map(parse) : parse(text.trim()) };
}

function jsonRead(text) {
  return jsonParse({ text });
}

function jsonSave(step) {
  return `${jsonStringify(step).text}\n`;
}

function fileRead(text) {
  return { text };
}

function fileWrite({ text }) {
  return text;
}

async function textOfFile(helpers, encoding = 'utf-8') {
  const bytes = Buffer.from(await helpers.getBinaryDataBuffer(0, 'data'));
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch {
    return fail(`the text is not in ${encoding}. Set the step's encoding in Tenon, and export it again.`);
  }
}

function pairsOf(given) {
  const record = typeof given === 'string' ? JSON.parse(given.trim() || '{}') : (given ?? {});
  const pairs = Object.entries(record).flatMap(([name, value]) => [value].flat().map((it) => [name, it]));
  return pairs.filter(([, value]) => value !== null).map(([name, value]) => [name, textOf(value)]);
}

function prepareRequest({ url, query, headers, body = null }) {
  const [address] = url.trim().replace(/^(?![a-z]+:\/\/)/i, 'https://').split('#');
  const added = pairsOf(query).map((pair) => pair.map((it) => escapeForUrl(it)).join('=')).join('&');
  const sent = new Map();
  for (const [name, value] of pairsOf(headers)) {
    sent.set(name.toLowerCase(), [sent.get(name.toLowerCase()) ?? [], value].flat().join(', '));
  }
  if (body !== null && !sent.has('content-type')) {
    const isText = typeof body === 'string' && !jsonIn(body);
    sent.set('content-type', isText ? 'text/plain; charset=utf-8' : 'application/json');
  }
  const whole = added ? `${address}${address.includes('?') ? '&' : '?'}${added}` : address;
  return { url: whole, headers: Object.fromEntries(sent), body: textOf(body) };
}

async function answerOf({ statusCode, headers }, helpers) {
  const text = await textOfFile(helpers, /charset="?([\w-]+)/i.exec(headers['content-type'])?.[1]);
  const answer = { text, status: statusCode, ok: statusCode >= 200 && statusCode < 300, headers };
  try {
    return { ...answer, data: parseExactly(text, (number) => number) };
  } catch {
    return { ...answer, data: null };
  }
}
