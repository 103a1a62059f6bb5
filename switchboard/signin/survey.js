// Looks at a loaded page for the signs of a login that has ended.
/** @param {string} expected */
(expected) => {
  /** @type {HTMLInputElement[]} */
  const fields = [];
  /** @type {string[]} */
  const texts = [];

  /** @param {Element} element */
  const isShown = (element) => {
    const box = element.getBoundingClientRect();
    return element.checkVisibility({ visibilityProperty: true }) && box.width > 1 && box.height > 1 && box.right > 0;
  };

  /** @param {Document | ShadowRoot} root */
  function gather(root) {
    for (const child of "body" in root ? [root.body] : root.children) {
      if (child?.checkVisibility()) texts.push(/** @type {HTMLElement} */ (child).innerText ?? "");
    }
    for (const element of root.querySelectorAll("*")) {
      if (element.shadowRoot) gather(element.shadowRoot);
      if (element.localName === "input" && isShown(element)) fields.push(/** @type {HTMLInputElement} */ (element));
      const inner = /** @type {HTMLIFrameElement} */ (element).contentDocument;
      if (inner && isShown(element)) gather(inner);
    }
  }
  gather(document);

  /** @param {HTMLInputElement} field */
  const peersOf = (field) => fields.filter((other) => other.form === field.form);

  /**
   * A form that sets or changes a password is what a signed-in page shows too.
   * @param {HTMLInputElement} field
   */
  const asksForPassword = (field) =>
    field.type === "password" &&
    !field.disabled &&
    !field.readOnly &&
    !field.matches("[autocomplete~=new-password i]") &&
    peersOf(field).filter((other) => other.type === "password").length === 1;

  /**
   * The first step of a provider that asks for the password later.
   * @param {HTMLInputElement} field
   */
  const asksWhoYouAre = (field) =>
    field.matches("[autocomplete~=webauthn i]") ||
    (field.matches("[autocomplete~=username i], [type=email i]") &&
      peersOf(field).filter((other) => ["text", "email"].includes(other.type)).length === 1 &&
      /\b(sign|log)[ -]?(in|on)\b/i.test(`${document.title} ${field.form?.innerText ?? ""}`));

  /** @param {string} text */
  const plain = (text) => text.normalize().replace(/\s+/g, " ").trim();

  return {
    url: location.href,
    hasForm: fields.some((field) => asksForPassword(field) || asksWhoYouAre(field)),
    // A style may show the text in capitals.
    hasText: [document.title, ...texts].some((text) => plain(text).toLowerCase().includes(plain(expected).toLowerCase())),
  };
};
