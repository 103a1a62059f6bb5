// Giving files to a file input.

/** @param {Element} el */
function beginUpload(el) {
  const field = /** @type {Field} */ (el instanceof HTMLLabelElement ? (el.control ?? el) : el);
  if (field.localName !== "input" || field.type !== "file") return { direct: false };
  requireEnabled(field);
  return { direct: true, handle: held.put(field) };
}

/**
 * Gives a file input files whose bytes came over CDP.
 * @param {Field} field @param {{name: string, type: string, data: string | null}[]} files
 */
function giveFiles(field, files) {
  const transfer = new DataTransfer();
  for (const { name, type, data } of files) {
    const binary = atob(data ?? "");
    const bytes = new Uint8Array(binary.length);
    for (let i = 0; i < bytes.length; i++) bytes[i] = binary.charCodeAt(i);
    transfer.items.add(new File([bytes], name, { type }));
  }
  field.files = transfer.files;
  const count = field.files.length;
  announce(field);
  return count;
}

/** @type {WeakMap<Element, number>} */
const filesAnnounced = new WeakMap();

/** Starts to count the files that an input gets. Pages often empty it as soon as they hear of them. @param {Field} field */
function watchFiles(field) {
  filesAnnounced.delete(field);
  const note = () => filesAnnounced.set(field, field.files?.length ?? 0);
  for (const type of ["input", "cancel"]) field.addEventListener(type, note, { capture: true, once: true });
  return { multiple: field.multiple, folder: field.webkitdirectory };
}

/** @param {Field} field @param {number} wait milliseconds, for a folder, which the browser reads first */
async function countFiles(field, wait) {
  await until(() => filesAnnounced.has(field), wait);
  return filesAnnounced.get(field) ?? field.files?.length ?? 0;
}
