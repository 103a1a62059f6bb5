// The picture of the remote tab, and the pointer on it.
import { element } from "./dom.js";
import { modifiers } from "./keys.js";

/** @typedef {(kind: string, params: object) => void} SendInput */

export const screen = element("screen", HTMLCanvasElement);
const headerBytes = 8;
const buttonNames = ["left", "middle", "right", "back", "forward"];
/** The remote page's size in its own CSS pixels. */
const remote = { width: 1, height: 1 };
/** Where the last press was, in this page. */
export const lastPress = { x: 0, y: 0 };

/** @param {ArrayBuffer} frame */
export async function draw(frame) {
  const picture = await createImageBitmap(new Blob([new Uint8Array(frame, headerBytes)], { type: "image/jpeg" }));
  const header = new DataView(frame);
  remote.width = header.getUint32(0);
  remote.height = header.getUint32(4);
  if (screen.width !== picture.width || screen.height !== picture.height) {
    screen.width = picture.width;
    screen.height = picture.height;
  }
  screen.getContext("2d", { alpha: false })?.drawImage(picture, 0, 0);
  picture.close();
}

/** How many of this page's pixels show one of the remote page's. */
export function scale() {
  return screen.getBoundingClientRect().width / remote.width;
}

/** @param {MouseEvent} event */
function located(event) {
  const box = screen.getBoundingClientRect();
  return {
    x: ((event.clientX - box.left) * remote.width) / box.width,
    y: ((event.clientY - box.top) * remote.height) / box.height,
    modifiers: modifiers(event),
    buttons: event.buttons,
  };
}

/**
 * @param {SendInput} send
 * @param {() => void} onPress
 */
export function passPointer(send, onPress) {
  let held = "none";

  /** @param {string} type @param {MouseEvent} event */
  const sendButton = (type, event) => send("button", { type, ...located(event), button: buttonNames[event.button], clickCount: event.detail || 1 });

  screen.addEventListener("mousedown", (event) => {
    event.preventDefault();
    Object.assign(lastPress, { x: event.clientX, y: event.clientY });
    onPress();
    if (event.button === 2) return; // the remote menu would open unseen and swallow the next click
    held = buttonNames[event.button];
    sendButton("mousePressed", event);
  });
  addEventListener("mouseup", (event) => {
    if (held === "none") return;
    held = "none";
    sendButton("mouseReleased", event);
  });
  addEventListener("mousemove", (event) => {
    if (event.target === screen || held !== "none") send("motion", { type: "mouseMoved", ...located(event), button: held });
  });
  screen.addEventListener("contextmenu", (event) => event.preventDefault());
  screen.addEventListener(
    "wheel",
    (event) => {
      if (event.ctrlKey) return; // zooms this page
      event.preventDefault();
      const pixels = [1, 40, remote.height][event.deltaMode];
      send("motion", { type: "mouseWheel", ...located(event), deltaX: event.deltaX * pixels, deltaY: event.deltaY * pixels });
    },
    { passive: false },
  );
  screen.addEventListener("pointermove", (event) => {
    if (event.pointerType !== "touch") return; // a tap arrives as a click; a drag scrolls
    send("motion", { type: "mouseWheel", ...located(event), buttons: 0, deltaX: -event.movementX / scale(), deltaY: -event.movementY / scale() });
  });
}
