// Usage: node shapes.mjs FILE...
// Prints what FlowGram finds wrong with each .json file, and Mermaid with each .mmd file.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { pathToFileURL } from "node:url";

const { resolve } = createRequire(`${process.env.PEERS}/flowgram/`);
const load = (name) => import(pathToFileURL(resolve(name)));

// Its CommonJS build is marked as a module, and so doesn't load.
const { TaskValidateAPI } = await import(
  pathToFileURL(`${process.env.PEERS}/flowgram/node_modules/@flowgram.ai/runtime-js/dist/esm/index.js`)
);
const { JSDOM } = await load("jsdom");
globalThis.window = new JSDOM("").window;
globalThis.document = window.document;
const { default: mermaid } = await load("mermaid");

const SAMPLES = { string: "a", number: 1, integer: 1, boolean: true, array: [], object: {} };

async function canvasFaults(schema) {
  const { properties = {}, required = [] } = JSON.parse(schema).nodes[0].data.outputs ?? {};
  const sample = ({ type, enum: options, minimum }) => options?.[0] ?? minimum ?? SAMPLES[type] ?? "a";
  const inputs = Object.fromEntries(required.map((name) => [name, sample(properties[name])]));
  const { valid, errors } = await TaskValidateAPI({ schema, inputs });
  return valid ? "" : errors.join("; ");
}

// FlowGram logs each call.
console.log = () => {};
const faults = {};
for (const path of process.argv.slice(2)) {
  const text = readFileSync(path, "utf8");
  const check = path.endsWith(".json") ? canvasFaults(text) : mermaid.parse(text).then(() => "");
  faults[path] = await check.catch(String);
}
process.stdout.write(JSON.stringify(faults));
