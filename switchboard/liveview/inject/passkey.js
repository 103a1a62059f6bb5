// Runs in the page's own world, as password managers do. The browser's passkey
// prompt is outside the page and CDP says nothing of it, so this tells report.js
// of each request and lets it cancel one.
(() => {
  if (typeof CredentialsContainer === "undefined") return; // not a secure context

  for (const method of /** @type {const} */ (["get", "create"])) {
    /** @type {Record<typeof method, Function>} */
    const prototype = CredentialsContainer.prototype;
    prototype[method] = new Proxy(prototype[method], {
      apply(original, container, args) {
        /** @type {CredentialRequestOptions | undefined} */
        const options = args[0];
        // A conditional request only offers autofill, and shows no prompt.
        if (!options?.publicKey || options.mediation === "conditional") return Reflect.apply(original, container, args);

        const person = new AbortController();
        const cancel = () => person.abort(new DOMException("The operation either timed out or was not allowed.", "NotAllowedError"));
        const signal = options.signal ? AbortSignal.any([options.signal, person.signal]) : person.signal;
        addEventListener("bp-passkey-cancel", cancel);
        dispatchEvent(new Event("bp-passkey"));
        return Reflect.apply(original, container, [{ ...options, signal }]).finally(() => {
          removeEventListener("bp-passkey-cancel", cancel);
          dispatchEvent(new Event("bp-passkey-over"));
        });
      },
    });
  }
})();
