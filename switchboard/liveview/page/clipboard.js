// This computer's clipboard. The keys for it are in keys.js.
import { element } from "./dom.js";
import { keyboard, pressKey } from "./keys.js";
import { showDialog } from "./dialog.js";
import { showBriefly, showToast } from "./toast.js";

/**
 * Takes what the remote page copied. Some browsers allow that only within a click.
 * @param {string} text
 */
export async function takeCopied(text) {
  try {
    await navigator.clipboard.writeText(text);
    showBriefly("Copied to your clipboard.");
  } catch {
    showToast("Not copied yet: your browser wants another click.", { label: "Copy", run: () => takeCopied(text) });
  }
}

/**
 * Gives a phone, which has no shortcuts, its Copy and Paste buttons.
 * @param {import("./pointer.js").SendInput} send
 */
export function passClipboardButtons(send) {
  element("copy", HTMLButtonElement).addEventListener("click", () => {
    pressKey(send, { key: "c", code: "KeyC", windowsVirtualKeyCode: 67, modifiers: 2, commands: ["copy"] });
  });
  element("paste", HTMLButtonElement).addEventListener("click", async () => {
    try {
      send("paste", { text: await navigator.clipboard.readText() });
    } catch {
      showDialog({ id: 0, kind: "paste" }, ({ accept, text }) => {
        showDialog(null, () => {});
        keyboard.focus();
        if (accept && text) send("paste", { text });
      });
    }
  });
}
