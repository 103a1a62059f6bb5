// The keyboard. An unseen text area holds the focus, because only a field gets
// pastes and composed text.
import { element } from "./dom.js";

export const keyboard = element("keys", HTMLTextAreaElement);

/**
 * Shortcuts go by name as well, since the two machines may disagree on which key is Command.
 * @type {Record<string, string>}
 */
const shortcuts = { a: "selectAll", z: "undo", Z: "redo", y: "redo" };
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

/** @param {import("./screen.js").SendInput} send */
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
    if (text) send("text", { text });
  });
  keyboard.addEventListener("compositionupdate", ({ data }) => {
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
    if (event.data) send("text", { text: event.data });
  });
}
