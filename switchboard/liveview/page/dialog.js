// Draws the dialogs that the remote browser would put outside its page.
import { element, showText, siteOf } from "./dom.js";
import { formatBytes, upload } from "./files.js";
import { typing } from "./keys.js";

/**
 * @typedef {{type: string, value: string, min: string, max: string, step: string}} Picker
 * @typedef {{multiple: boolean, accept: string, maxBytes: number, unsupported: boolean}} FileRequest
 * @typedef {{id: number, kind: string, from?: string, message?: string, text?: string, choice?: any, files?: FileRequest}} Prompt
 * @typedef {{accept: boolean, text?: string, password?: string, choice?: number}} Answer
 * @typedef {{title: string, text?: string, accept?: string, cancel?: string, field?: string}} Wording
 */

const shade = element("shade", HTMLElement);
const dialog = element("dialog", HTMLFormElement);
const explanation = element("dialog-text", HTMLElement);
const input = element("dialog-input", HTMLInputElement);
const password = element("dialog-password", HTMLInputElement);
const chooser = element("dialog-files", HTMLInputElement);
const accept = element("dialog-accept", HTMLButtonElement);
const cancel = element("dialog-cancel", HTMLButtonElement);
/** Keys that follow typing this closely were meant for the page, not for a dialog that has just opened. */
const typingPauseMs = 700;

/** @type {Prompt | null} */
let shown = null;
/** @type {(answer: Answer) => void} */
let reply = () => {};
let uploading = new AbortController();

/**
 * @param {Prompt} prompt
 * @returns {Wording}
 */
function wording({ kind, from = "", message, files }) {
  switch (kind) {
    case "alert":
      return { title: `${siteOf(from)} says`, text: message, accept: "OK" };
    case "beforeunload":
      return { title: "Leave this page?", text: "What you entered may not be saved.", accept: "Leave", cancel: "Stay" };
    case "password":
      return { title: `Sign in to ${siteOf(from)}`, text: message ?? "The site asks for a user name and password.", accept: "Sign in", cancel: "Cancel", field: "User name" };
    case "passkey":
      return {
        title: "This page asks for a passkey",
        text:
          "The browser's passkey prompt cannot be shown in the live view, and this computer's passkeys are out of its reach.\n\n" +
          "Cancel, then choose a password or another way to sign in. To use a passkey, run “bp login --headed” on a machine with a screen.",
        cancel: "Cancel the passkey request",
      };
    case "file":
      if (!files || files.unsupported) {
        return { title: "This page asks for a folder, or for access to a file", text: "The live view can attach only files, to a page's file field.", cancel: "Close" };
      }
      return { title: "This page asks for a file", text: `Attach up to ${formatBytes(files.maxBytes)} from this device.`, accept: "Choose…", cancel: "Cancel" };
    case "picker":
      return { title: "Choose a value", accept: "OK", cancel: "Cancel", field: "Value" };
    case "paste":
      return { title: "Paste", text: "Your browser keeps its clipboard from this page, so paste here.", accept: "OK", cancel: "Cancel", field: "Text to paste" };
    case "prompt":
      return { title: `${siteOf(from)} asks`, text: message, accept: "OK", cancel: "Cancel", field: "Answer" };
    default:
      return { title: `${siteOf(from)} asks`, text: message, accept: "OK", cancel: "Cancel" };
  }
}

/**
 * @param {Prompt | null} prompt
 * @param {(answer: Answer) => void} onAnswer
 */
export function showDialog(prompt, onAnswer) {
  shown = prompt;
  reply = onAnswer;
  password.value = "";
  input.value = "";
  shade.hidden = !prompt;
  dialog.hidden = !prompt;
  if (!prompt) return;

  const words = wording(prompt);
  element("dialog-title", HTMLElement).textContent = words.title;
  showText(explanation, words.text);
  showText(accept, words.accept);
  showText(cancel, words.cancel);
  accept.disabled = false;
  password.hidden = prompt.kind !== "password";
  /** @type {Picker} */
  const field = prompt.kind === "picker" ? prompt.choice : { type: "text", value: prompt.text ?? "", min: "", max: "", step: "" };
  Object.assign(input, { type: field.type, min: field.min, max: field.max, step: field.step, value: field.value });
  input.hidden = !words.field;
  input.placeholder = words.field ?? "";
  input.ariaLabel = input.placeholder;
  // No button has the focus at first, or a stray space would press it.
  (input.hidden ? dialog : input).focus();
  if (!input.hidden) input.select();
  if (prompt.files && !prompt.files.unsupported) {
    Object.assign(chooser, { multiple: prompt.files.multiple, accept: prompt.files.accept, value: "" });
    if (navigator.userActivation.isActive) chooser.click();
  }
}

chooser.addEventListener("change", async () => {
  const prompt = shown;
  const files = [...(chooser.files ?? [])];
  chooser.value = "";
  if (!prompt?.files || files.length === 0) return;
  accept.disabled = true;
  showText(explanation, `Sending ${files.map(({ name }) => name).join(", ")}…`);
  uploading = new AbortController();
  const failure = await upload(prompt.id, files, prompt.files.maxBytes, uploading.signal);
  if (shown !== prompt) return;
  accept.disabled = false;
  showText(explanation, failure);
});

function dismiss() {
  uploading.abort();
  reply({ accept: false });
}

dialog.addEventListener("submit", (event) => {
  event.preventDefault();
  if (shown?.files) chooser.click();
  else reply({ accept: true, text: input.value, password: password.value });
});
cancel.addEventListener("click", dismiss);
shade.addEventListener("mousedown", (event) => {
  typing.at = -Infinity;
  if (event.target === shade) event.preventDefault();
});
dialog.addEventListener("keydown", (event) => {
  if (event.key === "Escape") {
    dismiss();
  } else if (performance.now() - typing.at < typingPauseMs) {
    typing.at = performance.now();
    event.preventDefault();
  } else if (event.key === "Enter" && event.target === dialog && shown?.kind === "alert") {
    dismiss();
  }
});
