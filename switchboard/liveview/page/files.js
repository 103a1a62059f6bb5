// Files from this computer to the remote page, and downloads the other way.
import { create, element, replaceKeepingFocus, serverAddress } from "./dom.js";

/** @typedef {{id: string, name: string, state: string, bytes: number}} Download */

const shelf = element("downloads", HTMLElement);
/** @type {Set<string>} */
const dismissed = new Set();
let drawn = "";

/** @param {number} bytes */
export function formatBytes(bytes) {
  if (bytes < 1024) return `${bytes} bytes`;
  if (bytes < 1024 ** 2) return `${Math.round(bytes / 1024)} kB`;
  return `${Number((bytes / 1024 ** 2).toFixed(1))} MB`;
}

/**
 * Returns why the files were not attached, or "" if they were.
 * @param {number} prompt
 * @param {File[]} files
 * @param {number} maxBytes
 * @param {AbortSignal} signal
 */
export async function upload(prompt, files, maxBytes, signal) {
  const total = files.reduce((sum, { size }) => sum + size, 0);
  if (total > maxBytes) return `Nothing was attached: the live view takes at most ${formatBytes(maxBytes)} at a time.`;
  const body = new FormData();
  for (const file of files) body.append("file", file);
  try {
    const response = await fetch(serverAddress("/upload", { prompt: String(prompt) }), { method: "POST", body, signal, referrerPolicy: "same-origin" });
    return response.ok ? "" : `Nothing was attached: ${(await response.text()).trim()}.`;
  } catch {
    return "Nothing was attached: the file could not be read or sent.";
  }
}

/** @param {Download} download */
function describe({ name, state, bytes }) {
  if (state === "running") return `Downloading ${name}… ${formatBytes(bytes)}`;
  if (state === "failed") return `The download of ${name} failed.`;
  if (state === "kept") return `${name} was saved on the browser's machine.`;
  return `${name} (${formatBytes(bytes)})`;
}

/** @param {Download[]} downloads */
export function showDownloads(downloads) {
  const listed = downloads.filter(({ id }) => !dismissed.has(id));
  if (JSON.stringify(listed) === drawn) return;
  drawn = JSON.stringify(listed);
  const rows = listed.map((download) => {
    const dismiss = () => {
      dismissed.add(download.id);
      showDownloads(downloads);
    };
    const href = serverAddress("/download", { id: download.id }).href;
    const save = create("a", { className: "button primary", href, download: download.name, hidden: download.state !== "ready" }, "Save");
    const close = create("button", { ariaLabel: "Dismiss", onclick: dismiss }, "×");
    save.dataset.key = `save ${download.id}`;
    close.dataset.key = `dismiss ${download.id}`;
    return create("div", {}, create("span", {}, describe(download)), save, close);
  });
  replaceKeepingFocus(shelf, rows);
}
