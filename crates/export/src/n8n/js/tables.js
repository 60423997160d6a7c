// Tenon's table nodes. A table is `{ columns, rows, isFromCsv }`. Where Tenon would work out how a
// file is laid out or a number is spelled, these stop.

function notPlain(why) {
  return fail(`${why}. Set the reading step's encoding in Tenon and export it again, so that tenon reads the table.`);
}

function folded(cell) {
  return textOf(cell).trim().normalize('NFKC').toLowerCase();
}

function tableOfCsv(lines) {
  const [header, ...rows] = lines.filter((row) => row.some((cell) => cell.trim()));
  if (!header) fail('the file is empty');
  if (lines.some((row) => row.some((cell) => /[\uFFFD\0]/.test(cell)))) notPlain('the file is not in UTF-8');
  if (header.some((name) => /[;\t|]/.test(name) || name.startsWith(' '))) notPlain('the cells are not parted by commas alone');
  const columns = header.map((name) => name.trim());
  if (columns.includes('') || new Set(columns).size < columns.length) notPlain('the first row is no header');
  return { table: { columns, rows, isFromCsv: true } };
}

function tableOfJson(text) {
  const { data } = jsonParse({ text });
  if (!Array.isArray(data) || !data.every((it) => isRecord(it))) notPlain('the file is no list of objects');
  const columns = [...new Set(data.flatMap((record) => Object.keys(record)))];
  const rows = data.map((record) => columns.map((name) => childOf(record, name) ?? ''));
  const flat = rows.map((row) => row.map((cell) => (typeof cell === 'object' ? textOf(cell) : cell)));
  return { table: { columns, rows: flat, isFromCsv: false } };
}

function findColumn({ columns }, name) {
  return columns.includes(name) ? columns.indexOf(name) : columns.findIndex((it) => folded(it) === folded(name));
}

function placeOfColumn(table, name) {
  const place = findColumn(table, name);
  return place < 0 ? fail(`the table has no column "${name}". It has ${table.columns.join(', ')}.`) : place;
}

function placesOfColumns(table, names) {
  const apart = names.flatMap((name) => (findColumn(table, name) < 0 ? name.split(/[,，、]/) : name));
  return [...new Set(apart.map((name) => placeOfColumn(table, name)))];
}

function narrowed(table, places) {
  if (!places.length) fail('no column would be left');
  const pick = (row) => places.map((place) => row[place]);
  return { table: { ...table, columns: pick(table.columns), rows: table.rows.map(pick) } };
}

// NaN for a cell such as N/A, which is neither more nor less than any number.
function numberIn(cell) {
  if (/^-?\d+(\.\d+)?$/.test(cell)) return Number(cell);
  return /\d/.test(cell) ? notPlain(`"${cell}" is no plain number`) : NaN;
}

function testOf(table, { column, operator, value = '' }) {
  const [place, wanted] = [placeOfColumn(table, column), folded(value)];
  const equals = (cell) => (/\d/.test(wanted) ? numberIn(cell) === Number(wanted) : cell === wanted);
  const test = {
    equals,
    not_equals: (cell) => !equals(cell),
    greater_than: (cell) => numberIn(cell) > Number(wanted),
    at_least: (cell) => numberIn(cell) >= Number(wanted),
    less_than: (cell) => numberIn(cell) < Number(wanted),
    at_most: (cell) => numberIn(cell) <= Number(wanted),
    contains: (cell) => cell.includes(wanted),
    not_contains: (cell) => !cell.includes(wanted),
    starts_with: (cell) => cell.startsWith(wanted),
    ends_with: (cell) => cell.endsWith(wanted),
    is_empty: (cell) => !cell,
    is_not_empty: (cell) => Boolean(cell),
  }[operator];
  return (row) => test(folded(row[place]));
}

function tableFilter({ table, conditions, must_match }) {
  const tests = conditions.map((condition) => testOf(table, condition));
  const isKept = (row) => tests[must_match === 'all' ? 'every' : 'some']((test) => test(row));
  return { table: { ...table, rows: table.rows.filter(isKept) } };
}

function tableSelect({ table, columns }) {
  return narrowed(table, placesOfColumns(table, columns));
}

function tableDrop({ table, columns }) {
  const dropped = placesOfColumns(table, columns);
  return narrowed(table, [...table.columns.keys()].filter((place) => !dropped.includes(place)));
}

function tableDedupe({ table, columns = [], keep_last }) {
  const [places, seen] = [placesOfColumns(table, columns.length ? columns : table.columns), new Set()];
  const isNew = (row) => {
    const key = places.map((place) => folded(row[place]));
    return !key.join('') || (!seen.has(key.join('\0')) && seen.add(key.join('\0')));
  };
  const rows = keep_last ? table.rows.toReversed().filter(isNew).reverse() : table.rows.filter(isNew);
  return { table: { ...table, rows } };
}

function tableTop({ table, count, from_end }) {
  return { table: { ...table, rows: from_end ? table.rows.slice(-count) : table.rows.slice(0, count) } };
}

function tableRows({ table: { columns, rows } }) {
  return { items: rows.map((row) => Object.fromEntries(columns.map((name, place) => [name, row[place]]))) };
}

function tableSave({ table: { columns, rows, isFromCsv } }) {
  const wouldRun = (text) => /^\s*=/.test(text) || (/^\s*[-+@]/.test(text) && /[(|!]/.test(text) && /[a-z]/i.test(text));
  const field = (cell) => {
    const text = !isFromCsv && wouldRun(textOf(cell)) ? `'${cell}` : textOf(cell);
    return /[",\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
  };
  const text = [columns, ...rows].map((row) => `${row.map(field).join(',') || '""'}\r\n`).join('');
  return /[^\0-\x7F]/.test(text) ? `\uFEFF${text}` : text;
}
