/** @param {Element} el @param {{count: number}} how */
function beginUpload(el, { count }) {
  const field = /** @type {Field} */ (el instanceof HTMLLabelElement ? (el.control ?? el) : el);
  if (field.localName !== "input" || field.type !== "file") return { direct: false };
  requireEnabled(field);
  if (count > 1 && !field.multiple) throw new Refusal(describe(field) + " takes one file");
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

/** How many files an input got. Pages often empty it as soon as they hear of them. @param {Field} field @param {boolean} start */
function countFiles(field, start) {
  if (!start) return filesAnnounced.get(field) ?? field.files?.length ?? 0;
  filesAnnounced.delete(field);
  const note = () => filesAnnounced.set(field, field.files?.length ?? 0);
  field.addEventListener("input", note, { capture: true, once: true });
  return 0;
}
