/** WebKit ends a composition before it reports the key that ended it, and marks that key so. */
const IME_KEY_CODE = 229;

/**
 * Stops key events that belong to an input method from reaching the page's handlers, forms and
 * dialogs.
 */
export function guardComposition() {
  window.addEventListener(
    "keydown",
    (event) => {
      // eslint-disable-next-line @typescript-eslint/no-deprecated -- see IME_KEY_CODE
      if (!event.isComposing && event.keyCode !== IME_KEY_CODE) return;
      event.stopImmediatePropagation();
      if (!event.isComposing && ["Enter", "Escape"].includes(event.key)) event.preventDefault();
    },
    { capture: true },
  );
}
