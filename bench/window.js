// What window.py does inside the page.

const frame = () => new Promise(requestAnimationFrame);

const PATIENCE = 60_000;

async function until(what, find) {
  const began = performance.now();
  while (!find()) {
    if (performance.now() - began > PATIENCE)
      throw new Error(`waited in vain for ${what}. The window shows: ${document.body.innerText}`);
    await frame();
  }
  return find();
}

const visible = (selector) =>
  [...document.querySelectorAll(selector)].filter((it) => it.getClientRects().length > 0);

const shown = (selector) => until(selector, () => visible(selector)[0]);

/** When the element has been drawn, in seconds since the epoch. */
async function drawn(selector) {
  await shown(selector);
  await frame();
  return Date.now() / 1000;
}

async function click(text, within) {
  const isNamed = (button) => button.innerText.trim() === text;
  (await until(text, () => visible(`${within} button:enabled`).find(isNamed))).click();
}

const select = async (step) => (await shown(`.react-flow__node[data-id="${step}"]`)).click();

const command = (name, args) => __TAURI_INTERNALS__.invoke("dispatch", { name, arguments: args });

/**
 * The mean milliseconds of a frame while `move(pixels)` is called for each. It turns round after
 * `span` pixels, and fails unless `position()` keeps changing.
 */
async function frameTime({ frames, speed, span, move, position }) {
  const seen = new Set();
  await frame();
  const began = performance.now();
  for (let count = 0; count < frames; count++) {
    move(Math.floor((count * speed) / span) % 2 === 0 ? speed : -speed);
    await frame();
    seen.add(position());
  }
  const milliseconds = (performance.now() - began) / frames;
  if (seen.size < Math.min(frames, span / speed) / 2) throw new Error("the view didn't move");
  return milliseconds;
}

async function pan(frames, speed, span) {
  const canvas = (await shown(".react-flow__node")).closest(".react-flow");
  const pane = canvas.querySelector(".react-flow__pane");
  const { x, y } = pane.getBoundingClientRect();
  const wheel = { clientX: x + 20, clientY: y + 20, bubbles: true, cancelable: true };
  const milliseconds = await frameTime({
    frames,
    speed,
    span,
    move: (deltaY) => pane.dispatchEvent(new WheelEvent("wheel", { ...wheel, deltaY })),
    position: () => canvas.querySelector(".react-flow__viewport").style.transform,
  });
  await shown(".react-flow__node");
  return milliseconds;
}

async function scroll(frames, speed, rows) {
  const table = await shown(`[role=table][aria-rowcount="${rows + 1}"]`);
  table.scrollIntoView();
  const room = table.scrollHeight - table.clientHeight;
  const milliseconds = await frameTime({
    frames,
    speed,
    span: room - (room % speed),
    move: (pixels) => (table.scrollTop += pixels),
    position: () => table.querySelector("[role=row]:last-child").ariaRowIndex,
  });
  await shown("[role=row]:last-child > [role=cell]");
  return milliseconds;
}
