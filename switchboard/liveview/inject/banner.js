/**
 * Shows an agent's request over the page, for a person at the browser's own window.
 * It runs in an isolated world, and its closed shadow root keeps the page from reading or pressing it.
 * @param {string} message
 * @param {string} binding the name of the function that tells bp the answer
 */
function showBanner(message, binding) {
  if (top !== self) return;
  /** @type {Record<string, any>} */
  const globals = globalThis;
  const host = document.createElement("div");
  const root = host.attachShadow({ mode: "closed" });
  const style = new CSSStyleSheet();
  style.replaceSync(`
    section { position: fixed; inset: auto 0 16px; display: flex; gap: 10px; align-items: center; width: max-content; max-width: 90vw; margin: 0 auto;
      padding: 10px 10px 10px 18px; border: 2px solid #2457d6; border-radius: 12px; background: #fff; color: #1b1f27;
      box-shadow: 0 8px 28px #0005; font: 15px/1.4 system-ui, sans-serif; text-align: start; }
    section.raised { inset: 16px 0 auto; }
    p { max-height: 30vh; margin: 0; overflow: auto; overflow-wrap: anywhere; white-space: pre-wrap; }
    button { flex: none; height: 36px; padding: 0 14px; border: 0; border-radius: 8px; background: #e9ecf1; color: inherit; font: inherit; cursor: pointer; }
    button:last-child { background: #2457d6; color: #fff; font-weight: 600; }`);
  root.adoptedStyleSheets = [style];
  const banner = Object.assign(document.createElement("section"), { popover: "manual", role: "alert" });
  banner.append(Object.assign(document.createElement("p"), { textContent: `An agent asks: ${message}` }));
  root.append(banner);

  /** @param {string} label @param {() => void} action */
  function addButton(label, action) {
    const button = Object.assign(document.createElement("button"), { textContent: label });
    button.addEventListener("click", (event) => {
      event.stopPropagation();
      if (event.isTrusted) action();
    });
    banner.append(button);
  }

  /** A page may replace its content, and a modal dialog disables all that is outside it. */
  function keepShown() {
    const parent = document.querySelector("dialog:modal") ?? document.documentElement;
    if (!parent || host.parentNode === parent) return;
    parent.append(host);
    banner.showPopover();
  }
  const timer = setInterval(keepShown, 300);
  keepShown();

  function remove() {
    clearInterval(timer);
    host.remove();
  }
  globals.removeBanner = remove;

  /** @param {string} ending */
  function answer(ending) {
    if (!globals[binding]) return; // bp adds it just after a document starts
    globals[binding](ending);
    remove();
  }
  addButton("Move", () => banner.classList.toggle("raised"));
  addButton("Cancel", () => answer("cancelled"));
  addButton("Done", () => answer("done"));
}
