// Draws a tab's frames on a canvas.

const headerBytes = 8;

export class Picture {
  /** The remote page's size in its own CSS pixels. */
  width = 1;
  height = 1;
  #canvas;
  #tab = "";

  /** @param {HTMLCanvasElement} canvas */
  constructor(canvas) {
    this.#canvas = canvas;
  }

  /**
   * Another tab's picture must not stand in for one that has none yet.
   * @param {string} tab
   */
  turnTo(tab) {
    if (tab !== this.#tab) this.#canvas.hidden = true;
    this.#tab = tab;
  }

  /** @param {ArrayBuffer} frame */
  async draw(frame) {
    const canvas = this.#canvas;
    const tab = this.#tab;
    const bitmap = await createImageBitmap(new Blob([new Uint8Array(frame, headerBytes)], { type: "image/jpeg" }));
    if (tab && tab === this.#tab) {
      const header = new DataView(frame);
      this.width = header.getUint32(0);
      this.height = header.getUint32(4);
      if (canvas.width !== bitmap.width || canvas.height !== bitmap.height) {
        canvas.width = bitmap.width;
        canvas.height = bitmap.height;
      }
      canvas.getContext("2d", { alpha: false })?.drawImage(bitmap, 0, 0);
      canvas.style.setProperty("--width", String(this.width));
      canvas.style.setProperty("--height", String(this.height));
      canvas.hidden = false;
    }
    bitmap.close();
  }
}
