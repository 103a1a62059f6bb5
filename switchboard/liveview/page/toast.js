// A line at the foot of the picture, with at most one thing to do about it.
import { element, showText } from "./dom.js";
import { keyboard } from "./keys.js";

const toast = element("toast", HTMLElement);
const button = element("toast-action", HTMLButtonElement);
const briefMs = 2500;
let timer = 0;

/**
 * @param {string} text
 * @param {{label: string, run(): void}} [action]
 */
export function showToast(text, action) {
  clearTimeout(timer);
  element("toast-text", HTMLElement).textContent = text;
  showText(button, action?.label);
  button.onclick = () => {
    hideToast();
    action?.run();
  };
  toast.hidden = false;
}

/** @param {string} text */
export function showBriefly(text) {
  showToast(text);
  timer = setTimeout(hideToast, briefMs);
}

export function hideToast() {
  if (toast.contains(document.activeElement)) keyboard.focus();
  toast.hidden = true;
}

element("toast-close", HTMLButtonElement).addEventListener("click", hideToast);
