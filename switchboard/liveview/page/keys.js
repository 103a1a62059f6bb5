// The keyboard. An unseen field holds the focus, because only a field gets
// pastes and composed text.
import { element, isTouchScreen } from "./dom.js";

export const keyboard = element("keys", HTMLInputElement);

/**
 * Shortcuts go by name as well, since the two machines may disagree on which key is Command.
 * @type {Record<string, string>}
 */
const shortcuts = { a: "selectAll", c: "copy", x: "cut", z: "undo", Z: "redo", y: "redo" };
/** @type {Record<string, string>} */
const macMoves = {
  "Meta ArrowLeft": "moveToBeginningOfLine",
  "Meta ArrowRight": "moveToEndOfLine",
  "Meta Backspace": "deleteToBeginningOfLine",
  "Alt ArrowLeft": "moveWordLeft",
  "Alt ArrowRight": "moveWordRight",
  "Alt Backspace": "deleteWordBackward",
};
const onMac = /Mac|iPhone|iPad/.test(navigator.userAgent);
const composing = 229;
/**
 * A phone's keyboard sends no keys, only what it wants done.
 * @type {Record<string, object>}
 */
const editKeys = {
  deleteContentBackward: { key: "Backspace", code: "Backspace", windowsVirtualKeyCode: 8 },
  deleteContentForward: { key: "Delete", code: "Delete", windowsVirtualKeyCode: 46 },
  deleteWordBackward: { key: "Backspace", code: "Backspace", windowsVirtualKeyCode: 8, commands: ["deleteWordBackward"] },
  insertLineBreak: { key: "Enter", code: "Enter", windowsVirtualKeyCode: 13, text: "\r" },
  insertParagraph: { key: "Enter", code: "Enter", windowsVirtualKeyCode: 13, text: "\r" },
};

/** When the person last typed a character into the remote page. */
export const typing = { at: -Infinity };

/**
 * Gives a phone the keyboard that the remote field wants, and none while no field has the focus.
 * @param {string} field an inputmode, "password" or ""
 */
export function matchKeyboard(field) {
  if (!isTouchScreen()) return;
  const isPassword = field === "password";
  keyboard.type = isPassword ? "password" : "text"; // so that the keyboard does not learn it
  keyboard.inputMode = isPassword ? "text" : field || "none";
}

/**
 * @param {import("./pointer.js").SendInput} send
 * @param {object} key
 */
export function pressKey(send, key) {
  send("key", { type: "text" in key ? "keyDown" : "rawKeyDown", ...key });
  send("key", { ...key, type: "keyUp", text: undefined, commands: undefined });
}

/**
 * Passes on text that came with no key.
 * @param {import("./pointer.js").SendInput} send
 * @param {string} text
 */
function insert(send, text) {
  typing.at = performance.now();
  if (/^[a-z0-9 ]$/i.test(text)) pressKey(send, { key: text, text, windowsVirtualKeyCode: text.toUpperCase().charCodeAt(0) });
  else if (/^\d{4,}$/.test(text)) send("paste", { text }); // a code that the keyboard offered, perhaps for a row of boxes
  else send("text", { text });
}

/**
 * CDP's bit field of the modifier keys.
 * @param {MouseEvent | KeyboardEvent} event
 */
export function modifiers(event) {
  return Number(event.altKey) | (Number(event.ctrlKey) << 1) | (Number(event.metaKey) << 2) | (Number(event.shiftKey) << 3);
}

/** @param {KeyboardEvent} event */
function typedText(event) {
  if (event.key === "Enter") return "\r";
  const thirdLevel = event.getModifierState("AltGraph") || (event.altKey && (onMac || event.ctrlKey));
  const shortcut = event.metaKey || ((event.ctrlKey || event.altKey) && !thirdLevel);
  const named = /^[A-Z][A-Za-z0-9]+$/.test(event.key);
  return shortcut || named ? "" : event.key;
}

/** @param {KeyboardEvent} event */
function editingCommand(event) {
  const move = onMac && macMoves[`${event.metaKey ? "Meta" : event.altKey ? "Alt" : ""} ${event.key}`];
  if (move) return event.shiftKey && move.startsWith("move") ? `${move}AndModifySelection` : move;
  if (event.ctrlKey || event.metaKey) return shortcuts[event.shiftKey ? event.key.toUpperCase() : event.key.toLowerCase()];
}

/**
 * Keys that must keep their meaning here: this machine's clipboard and input method.
 * @param {KeyboardEvent} event
 */
function staysLocal(event) {
  const pastes = ((event.ctrlKey || event.metaKey) && !event.altKey && event.keyCode === 86) || (event.shiftKey && event.key === "Insert");
  return pastes || event.isComposing || event.keyCode === composing || ["Dead", "Compose", "Process", "Unidentified"].includes(event.key);
}

/** @param {import("./pointer.js").SendInput} send */
export function passKeyboard(send) {
  /** @param {KeyboardEvent} event */
  const described = (event) => ({
    key: event.key,
    code: event.code,
    windowsVirtualKeyCode: event.keyCode,
    location: event.location,
    autoRepeat: event.repeat,
    modifiers: modifiers(event),
  });

  keyboard.addEventListener("keydown", (event) => {
    if (staysLocal(event)) return;
    event.preventDefault();
    const text = typedText(event);
    typing.at = text && text !== "\r" ? performance.now() : -Infinity;
    const key = described(event);
    if (!text) {
      const command = editingCommand(event);
      send("key", { type: "rawKeyDown", ...key, commands: command ? [command] : [] });
    } else if (text.length > 2) {
      send("text", { text }); // more than a key event can carry
    } else {
      // AltGr and Option only chose the character; passed on, they would make it a shortcut.
      send("key", { type: "keyDown", ...key, text, modifiers: text === "\r" ? key.modifiers : key.modifiers & 8 });
    }
  });
  keyboard.addEventListener("keyup", (event) => {
    if (!staysLocal(event)) send("key", { type: "keyUp", ...described(event) });
  });
  keyboard.addEventListener("paste", (event) => {
    event.preventDefault();
    const text = event.clipboardData?.getData("text/plain");
    if (text) send("paste", { text });
  });
  keyboard.addEventListener("compositionupdate", ({ data }) => {
    typing.at = performance.now();
    send("composition", { text: data, selectionStart: data.length, selectionEnd: data.length });
  });
  keyboard.addEventListener("compositionend", ({ data }) => {
    if (data) send("text", { text: data });
    keyboard.value = "";
  });
  // Emoji pickers, dictation and phone keyboards insert text with no key.
  keyboard.addEventListener("beforeinput", (event) => {
    if (event.isComposing || event.inputType.includes("Composition")) return;
    event.preventDefault();
    if (editKeys[event.inputType]) pressKey(send, editKeys[event.inputType]);
    else if (event.data && event.inputType === "insertFromPaste") send("paste", { text: event.data });
    else if (event.data) insert(send, event.data);
  });
}
