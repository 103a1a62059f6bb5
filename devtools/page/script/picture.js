// Putting a picture together from screenshots, on a canvas that is in no document.

/** @typedef {{context: CanvasRenderingContext2D, scale: number}} Picture The scale is in its pixels for each CSS pixel. */
/** @type {Shelf<Picture>} */
const pictures = new Shelf();

/** @param {number} width @param {number} height @param {number} scale */
function newPicture(width, height, scale) {
  const canvas = /** @type {HTMLCanvasElement} */ (document.createElementNS("http://www.w3.org/1999/xhtml", "canvas"));
  canvas.width = width;
  canvas.height = height;
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d", { willReadFrequently: true }));
  context.fillStyle = "white";
  context.fillRect(0, 0, width, height);
  context.imageSmoothingQuality = "high";
  return pictures.put({ context, scale });
}

/**
 * Draws a part of a screenshot. The boxes are in CSS pixels from the picture's corner.
 * @param {number} handle @param {string} png in base64 @param {Box} area what it shows @param {number} ratio its pixels for each CSS pixel @param {Box} part
 */
async function drawPart(handle, png, area, ratio, part) {
  const { context, scale } = pictures.get(handle);
  const binary = atob(png);
  const bytes = new Uint8Array(binary.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = binary.charCodeAt(i);
  const shot = await createImageBitmap(new Blob([bytes]));
  // While another tool emulates a device, the screenshot does not have the ratio that the page is told.
  if (Math.abs(shot.width / (area.width * ratio) - 1) > 0.05) ratio = shot.width / area.width;
  const [left, top, right, bottom] = [part.x, part.y, part.x + part.width, part.y + part.height].map((edge) => Math.round(edge * scale));
  context.save();
  context.beginPath();
  context.rect(left, top, right - left, bottom - top);
  context.clip();
  context.drawImage(shot, Math.round(area.x * scale), Math.round(area.y * scale), (shot.width * scale) / ratio, (shot.height * scale) / ratio);
  context.restore();
  shot.close();
  return true;
}

const LABEL_COLOUR = "#d4006a";
const LABEL_HEIGHT = 14;
/** How many labels before and after its own a label keeps clear of. */
const NEIGHBOURS = 100;

/** @param {Box} box */
const areaOf = (box) => box.width * box.height;

/** Draws each ref at its element, and returns the picture in base64. @param {number} handle @param {{ref: string, box: Box}[]} labels @param {string} format */
function finishPicture(handle, labels, format) {
  const { context, scale } = pictures.get(handle);
  context.scale(scale, scale);
  context.strokeStyle = LABEL_COLOUR;
  context.font = "bold 11px sans-serif";
  context.textBaseline = "middle";
  for (const { box } of labels) context.strokeRect(box.x, box.y, box.width, box.height);
  /** @type {Box[]} */
  const taken = [];
  for (const [index, { ref, box }] of labels.entries()) {
    const width = context.measureText(ref).width + 4;
    const x = Math.max(0, Math.min(box.x, context.canvas.width / scale - width));
    // Above or below the element, a label hides none of it. Among close ones, only one on it is clearly its own.
    const [above, on, below] = [box.y - LABEL_HEIGHT, box.y, box.y + box.height].map((y) => ({ x, y, width, height: LABEL_HEIGHT }));
    const neighbours = labels.slice(Math.max(0, index - NEIGHBOURS), index + NEIGHBOURS).map((label) => label.box).filter((other) => !contains(other, box));
    const isFree = (/** @type {Box} */ place) => place.y >= 0 && ![...taken.slice(-NEIGHBOURS), ...neighbours].some((other) => areaOf(overlap(place, other)) > 20);
    const place = [above, on, below].find(isFree) ?? on;
    taken.push(place);
    context.fillStyle = LABEL_COLOUR;
    context.fillRect(place.x, place.y, width, LABEL_HEIGHT);
    context.fillStyle = "white";
    context.fillText(ref, place.x + 2, place.y + LABEL_HEIGHT / 2 + 1);
  }
  const address = context.canvas.toDataURL("image/" + format, 0.8);
  context.canvas.width = 0; // the shelf keeps the canvas for a while
  return address.slice(address.indexOf(",") + 1);
}

/** @param {Box} outer @param {Box} inner */
const contains = (outer, inner) => overlap(outer, inner).width >= inner.width - 1 && overlap(outer, inner).height >= inner.height - 1;

/** What a person could see of a control, or null. @param {Element} el @param {boolean} wholePage */
function seenBoxOf(el, wholePage) {
  const parts = [editorBoxOf(el) ?? el, ...("labels" in el ? labelsOf(el) : [])];
  for (const part of parts) {
    const box = visibleBoxes(part).find((own) => own.width > 2 && own.height > 2);
    if (!box || (!wholePage && !overlap(box, windowBox()).height)) continue;
    const seen = clippersOf(part).reduce((rest, pane) => overlap(rest, portOf(pane).box), shifted(box, 0, 0));
    const inWindow = overlap(seen, windowBox());
    if (!seen.width || !seen.height) continue;
    if (!inWindow.width || !inWindow.height) return wholePage ? seen : null;
    const hit = elementAt(inWindow.x + inWindow.width / 2, inWindow.y + inWindow.height / 2);
    // A placeholder or an icon may lie over a field, but a dialog's backdrop hides it.
    const cover = hit && climb(hit, (above) => encloses(above, part) || getComputedStyle(above).position === "fixed");
    if (!cover || encloses(cover, part)) return seen;
  }
  return null;
}

/** The lines of the controls that a picture shows and of the frames to look in, and each line's box. @param {ReadOptions} options @param {boolean} wholePage */
function linesInView(options, wholePage) {
  // Two labels on one small control would hide it.
  const isWrapper = (/** @type {Item} */ item) => !CONTROLS.has(item.role) && item.items.length === 1 && item.items[0].acts;
  const all = flatten(collect(pageRoot(), options).items).filter((item) => (item.acts && !isWrapper(item)) || item.role === "iframe");
  const seen = all.map((item) => ({ item, box: seenBoxOf(/** @type {Element} */ (item.el), wholePage) })).filter(({ box }) => box);
  return { ...numberedLines(seen.map(({ item }) => item)), boxes: seen.map(({ box }) => box) };
}

/** Carries boxes out of a frame, and cuts them to it. @param {number} slot @param {Box[]} boxes */
function boxesOutOfFrame(slot, boxes) {
  const frame = frameSlots[slot]?.deref();
  const seen = frame?.isConnected && seenBoxOf(frame, true);
  return boxes.map((box) => (seen ? overlap(boxThroughFrame(frame, box), seen) : { ...box, width: 0 }));
}
