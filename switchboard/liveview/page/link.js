// The connection to bp. It reconnects by itself, and notices when it stalls.

/** @typedef {"connecting" | "live" | "stalled" | "stale"} LinkStatus */

const retryMs = 700;
const checkMs = 1000;
/** After this long with no message, the page asks for an empty one. */
const quietMs = 4000;
const stalledMs = 3000;
const giveUpMs = 20000;

/** @type {Record<string, string>} */
export const linkTroubles = {
  connecting: "Reconnecting… If this lasts, check that bp and the SSH tunnel are still running.",
  stalled: "The connection has stalled, so this picture may be old. What you do now is not passed on.",
};

export class Link {
  /** @type {LinkStatus} */
  status = "connecting";
  /** @type {WebSocket | undefined} */
  #socket;
  #address;
  #listeners;
  #timer;
  #heardAt = 0;
  #askedAt = 0;
  #closed = false;

  /**
   * @param {URL} address
   * @param {{onMessage(message: any): void, onFrame?(frame: ArrayBuffer): Promise<void>, onStatus?(status: LinkStatus): void, onOpen?(): void}} listeners
   */
  constructor(address, listeners) {
    this.#address = address;
    this.#listeners = listeners;
    this.#timer = setInterval(() => this.#check(), checkMs);
    this.#connect();
  }

  /**
   * Nothing is kept for later: a click that arrives after a gap would land on another picture.
   * @param {object} message
   */
  send(message) {
    if (this.status !== "stalled" && this.#socket?.readyState === WebSocket.OPEN) this.#socket.send(JSON.stringify(message));
  }

  close() {
    this.#closed = true;
    clearInterval(this.#timer);
    this.#drop();
  }

  #drop() {
    if (!this.#socket) return;
    this.#socket.onmessage = null;
    this.#socket.onclose = null;
    this.#socket.close();
    this.#socket = undefined;
  }

  /** @param {LinkStatus} status */
  #setStatus(status) {
    if (status === this.status) return;
    this.status = status;
    this.#listeners.onStatus?.(status);
  }

  #connect() {
    if (this.#closed) return;
    const socket = new WebSocket(this.#address.href.replace("http", "ws"));
    this.#socket = socket;
    this.#askedAt = performance.now();
    socket.binaryType = "arraybuffer";
    socket.onopen = () => this.#listeners.onOpen?.();
    socket.onclose = () => this.#reconnect();
    socket.onmessage = async ({ data }) => {
      this.#heardAt = performance.now();
      this.#askedAt = 0;
      this.#setStatus("live");
      if (typeof data === "string") return data && this.#listeners.onMessage(JSON.parse(data));
      try {
        await this.#listeners.onFrame?.(data);
      } finally {
        if (socket.readyState === WebSocket.OPEN) socket.send(JSON.stringify({ type: "drawn" }));
      }
    };
  }

  async #reconnect() {
    this.#drop();
    this.#setStatus("connecting");
    const probe = await fetch(location.href, { method: "HEAD", signal: AbortSignal.timeout(stalledMs) }).catch(() => undefined);
    if (probe?.status === 403) this.#setStatus("stale");
    else setTimeout(() => this.#connect(), retryMs);
  }

  #check() {
    const now = performance.now();
    if (!this.#socket) return;
    if (this.#askedAt && now - this.#askedAt > giveUpMs) {
      this.#reconnect();
    } else if (this.#askedAt && now - this.#askedAt > stalledMs && this.status === "live") {
      this.#setStatus("stalled");
    } else if (!this.#askedAt && now - this.#heardAt > quietMs) {
      this.#askedAt = now;
      this.#socket.send("");
    }
  }
}
