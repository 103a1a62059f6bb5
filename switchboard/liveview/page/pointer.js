// The mouse and the finger on the picture.
import { element } from "./dom.js";
import { modifiers } from "./keys.js";
import { Picture } from "./picture.js";

/** @typedef {(kind: string, params: object) => void} SendInput */

export const screen = element("screen", HTMLCanvasElement);
export const picture = new Picture(screen);
/** Where the last press was, in this page. */
export const lastPress = { x: 0, y: 0 };

const buttonNames = ["left", "middle", "right", "back", "forward"];
/** A finger that rests this long holds the mouse button down, to drag or to select. */
const holdMs = 450;
const slopPixels = 8;

/** How many of this page's pixels show one of the remote page's. */
export function scale() {
  return screen.getBoundingClientRect().width / picture.width;
}

/** @param {MouseEvent} event */
function located(event) {
  const box = screen.getBoundingClientRect();
  return {
    x: ((event.clientX - box.left) * picture.width) / box.width,
    y: ((event.clientY - box.top) * picture.height) / box.height,
    modifiers: modifiers(event),
    buttons: event.buttons,
  };
}

/**
 * @param {SendInput} send
 * @param {() => void} onPress
 */
export function passPointer(send, onPress) {
  /** @param {MouseEvent} event */
  const notePress = (event) => {
    lastPress.x = event.clientX;
    lastPress.y = event.clientY;
    onPress();
  };
  passMouse(send, notePress);
  passFinger(send, notePress);
}

/**
 * A tap arrives here too, as a click.
 * @param {SendInput} send
 * @param {(event: MouseEvent) => void} notePress
 */
function passMouse(send, notePress) {
  let held = "none";

  /** @param {string} type @param {MouseEvent} event */
  const sendButton = (type, event) => send("button", { type, ...located(event), button: buttonNames[event.button], clickCount: event.detail || 1 });

  screen.addEventListener("mousedown", (event) => {
    event.preventDefault();
    notePress(event);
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
      const pixels = [1, 40, picture.height][event.deltaMode];
      send("motion", { type: "mouseWheel", ...located(event), deltaX: event.deltaX * pixels, deltaY: event.deltaY * pixels });
    },
    { passive: false },
  );
}

/**
 * A finger that moves scrolls. One that first rests drags.
 * @param {SendInput} send
 * @param {(event: MouseEvent) => void} notePress
 */
function passFinger(send, notePress) {
  /** @type {{start: PointerEvent, last: PointerEvent, doing: "resting" | "scrolling" | "dragging", timer: number} | undefined} */
  let finger;
  let dragged = false;

  /** @param {string} type @param {PointerEvent} event */
  const sendButton = (type, event) => send("button", { type, ...located(event), button: "left", clickCount: 1 });

  const beginDrag = () => {
    if (finger?.doing !== "resting") return;
    finger.doing = "dragging";
    notePress(finger.start);
    sendButton("mousePressed", finger.start);
  };

  const lift = () => {
    dragged = finger?.doing === "dragging";
    if (finger && dragged) sendButton("mouseReleased", finger.last);
    clearTimeout(finger?.timer);
    finger = undefined;
  };

  screen.addEventListener("pointerdown", (event) => {
    if (event.pointerType !== "touch") return;
    lift(); // a second finger zooms this page
    if (event.isPrimary) finger = { start: event, last: event, doing: "resting", timer: setTimeout(beginDrag, holdMs) };
  });
  screen.addEventListener("pointermove", (event) => {
    if (event.pointerId !== finger?.start.pointerId) return;
    const { start, last } = finger;
    if (finger.doing === "resting" && Math.hypot(event.clientX - start.clientX, event.clientY - start.clientY) < slopPixels) return;
    finger.last = event;
    if (finger.doing === "dragging") return send("motion", { type: "mouseMoved", ...located(event), button: "left" });
    finger.doing = "scrolling";
    const deltaX = (last.clientX - event.clientX) / scale();
    const deltaY = (last.clientY - event.clientY) / scale();
    send("motion", { type: "mouseWheel", ...located(start), buttons: 0, deltaX, deltaY });
  });
  screen.addEventListener("pointerup", lift);
  screen.addEventListener("pointercancel", lift);
  screen.addEventListener("touchend", (event) => {
    if (dragged && event.cancelable) event.preventDefault(); // or it would be a tap as well
  });
}
