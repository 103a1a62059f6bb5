// A password stays masked after the page's "Show" button has turned its field into plain text.

/** Fields that were once masked. @type {WeakSet<Element>} */
const secrets = new WeakSet();
/** The latest of them, since a page may show a password by putting another field in its place. @type {Field[]} */
const recentSecrets = [];
const RECENT_SECRETS = 20;
const PASSWORD_NAME = /(password|passwd|passphrase|passcode|pwd|\bpass)[\W_\d]*(confirm(ation)?|input|field)?\W*$/i;

/** @param {Element} el */
function isSecret(el) {
  if (el.localName !== "input" && el.localName !== "textarea") return false;
  if (secrets.has(el)) return true;
  const field = /** @type {Field} */ (el);
  if (!isMasked(field) && !showsPassword(field)) return false;
  keepSecret(field);
  return true;
}

/** @param {Field} field */
function keepSecret(field) {
  if (secrets.has(field)) return;
  secrets.add(field);
  if (recentSecrets.push(field) > RECENT_SECRETS) recentSecrets.shift();
}

/** @param {Field} field */
function isMasked(field) {
  if (field.type === "password") return true;
  // A drop-down list says "new-password" only to turn the browser's own suggestions off.
  if (/-password/i.test(field.getAttribute("autocomplete") ?? "") && field.role !== "combobox") return true;
  return /disc|circle|square/.test(getComputedStyle(field).getPropertyValue("-webkit-text-security"));
}

/** Whether a plain field stands in for a masked one, or is named as a password that was shown before bp came. @param {Field} field */
function showsPassword(field) {
  if (field.type !== "text" || !field.value) return false;
  if (recentSecrets.some((secret) => secret.value === field.value && !secret.checkVisibility())) return true;
  const labels = labelsOf(field).map((label) => label.textContent);
  return [field.name, field.id, field.ariaLabel, field.placeholder, ...labels].some((name) => PASSWORD_NAME.test(name ?? ""));
}

function watchForSecrets() {
  document.querySelectorAll("input[type=password]").forEach(isSecret);
  // The observer does not reach into shadow roots, but typing there is heard.
  addEventListener("input", () => isSecret(focusedElement() ?? document.documentElement), true);
  new MutationObserver((changes) => {
    for (const { target, oldValue } of changes) {
      if (oldValue?.toLowerCase() === "password") keepSecret(/** @type {Field} */ (target));
    }
  }).observe(document, { subtree: true, attributeFilter: ["type"], attributeOldValue: true });
}

watchForSecrets();
