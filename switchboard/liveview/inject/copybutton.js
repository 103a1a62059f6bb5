// Runs in the page's own world. A page's Copy button writes to the remote
// machine's clipboard with no event, so this tells clipboard.js what it wrote.
(() => {
  if (typeof Clipboard === "undefined") return; // not a secure context

  /** @param {string} detail */
  const tell = (detail) => dispatchEvent(new CustomEvent("bp-copied", { detail }));

  Clipboard.prototype.writeText = new Proxy(Clipboard.prototype.writeText, {
    apply(original, clipboard, args) {
      tell(String(args[0]));
      return Reflect.apply(original, clipboard, args);
    },
  });

  Clipboard.prototype.write = new Proxy(Clipboard.prototype.write, {
    apply(original, clipboard, args) {
      /** @type {ClipboardItem | undefined} */
      const item = args[0]?.[0];
      if (item?.types?.includes("text/plain")) {
        const text = item.getType("text/plain").then((blob) => blob.text());
        text.then(tell, () => {}); // the page hears of a failure from its own call
      }
      return Reflect.apply(original, clipboard, args);
    },
  });
})();
