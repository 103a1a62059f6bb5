// Builds the files that the person attaches, from bytes that arrive in pieces.

/** @type {WeakMap<HTMLInputElement, {name: string, type: string, pieces: Blob[]}[]>} */
const arriving = new WeakMap();

/** @param {HTMLInputElement} input */
function describeFileInput(input) {
  return { accept: input.accept, unsupported: input.webkitdirectory };
}

/** @param {HTMLInputElement} input */
function beginFiles(input) {
  arriving.set(input, []);
}

/**
 * @param {HTMLInputElement} input
 * @param {string} name
 * @param {string} type
 */
function beginFile(input, name, type) {
  arriving.get(input)?.push({ name, type, pieces: [] });
}

/**
 * @param {HTMLInputElement} input
 * @param {string} base64
 */
function appendToFile(input, base64) {
  const binary = atob(base64);
  const bytes = new Uint8Array(binary.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = binary.charCodeAt(i);
  arriving.get(input)?.at(-1)?.pieces.push(new Blob([bytes]));
}

/** @param {HTMLInputElement} input */
function giveFiles(input) {
  const transfer = new DataTransfer();
  for (const { name, type, pieces } of arriving.get(input) ?? []) transfer.items.add(new File(pieces, name, { type }));
  arriving.delete(input);
  input.files = transfer.files;
  announceChange(input);
}

/** @param {HTMLInputElement} input */
function cancelFiles(input) {
  arriving.delete(input);
  input.dispatchEvent(new Event("cancel", { bubbles: true }));
}

// An agent may give the input its files while the person is still choosing.
addEventListener(
  "change",
  ({ target }) => {
    if (target instanceof HTMLInputElement && target.type === "file") report({ kind: "withdraw", text: "file" }, 0);
  },
  true,
);
