// Runs in an isolated world of every frame of a viewed tab. It reports what a
// screencast cannot show: drop-down lists, passkey requests and the cursor.
(() => {
  /**
   * @typedef {{heard(): void, choose(index: number): void, cancelPasskey(): void}} Watcher
   * @type {typeof globalThis & {bpView?: Watcher, bpViewReport?: (payload: string) => void}}
   */
  const world = globalThis;
  if (world.bpView) return world.bpView.heard(); // left by an earlier view

  const answerMs = 2000;
  let viewed = true;
  let unanswered = 0;
  let cursor = "";
  /** @type {{select: HTMLSelectElement, options: HTMLOptionElement[]} | undefined} */
  let open;

  /**
   * @param {object} message
   * @param {number} tries bp adds the binding just after a document starts
   */
  function report(message, tries = 100) {
    if (world.bpViewReport) world.bpViewReport(JSON.stringify(message));
    else if (tries > 0) setTimeout(report, 50, message, tries - 1);
  }

  /** @param {Event} event */
  function dropDownAt(event) {
    const select = event.composedPath()[0];
    if (!viewed || !event.isTrusted || event.defaultPrevented || !(select instanceof HTMLSelectElement)) return;
    const drawnInPage = select.multiple || select.size > 1 || getComputedStyle(select).appearance === "base-select";
    return select.disabled || drawnInPage ? undefined : select;
  }

  /**
   * @param {HTMLSelectElement} select
   * @param {MouseEvent | KeyboardEvent} event
   */
  function openList(select, event) {
    event.preventDefault();
    select.focus();
    const options = [...select.options].filter((option) => getComputedStyle(option).display !== "none");
    open = { select, options };
    const box = select.getBoundingClientRect();
    // A frame cannot know where it lies in the tab, but the view knows where it clicked.
    const click = event instanceof MouseEvent ? event : undefined;
    report({
      kind: "list",
      list: {
        fromPointer: Boolean(click),
        left: box.left - (click?.clientX ?? 0),
        top: box.top - (click?.clientY ?? 0),
        width: box.width,
        height: box.height,
        options: options.map((option) => ({
          label: option.label,
          group: option.closest("optgroup")?.label ?? "",
          disabled: option.matches(":disabled"),
          selected: option.selected,
        })),
      },
    });
    // This script outlives the view. With nobody there, give the browser's own lists back.
    clearTimeout(unanswered);
    unanswered = setTimeout(() => {
      viewed = false;
      select.showPicker();
    }, answerMs);
  }

  addEventListener("mousedown", (event) => {
    const select = dropDownAt(event);
    if (select && event.button === 0) openList(select, event);
  });

  addEventListener("keydown", (event) => {
    const select = dropDownAt(event);
    const opens = [" ", "F4"].includes(event.key) || (event.key === "Enter" && !select?.form) || (event.altKey && event.key.startsWith("Arrow"));
    if (select && opens) openList(select, event);
  });

  addEventListener("mouseover", (event) => {
    const element = event.composedPath()[0];
    if (!viewed || !(element instanceof Element)) return;
    let shape = getComputedStyle(element).cursor.split(",").at(-1)?.trim() ?? "";
    if (shape === "auto") shape = element.matches(":read-write") ? "text" : "default";
    if (shape !== cursor || top !== self) report({ kind: "cursor", cursor: (cursor = shape) }, 0);
  });

  addEventListener("bp-passkey", () => report({ kind: "passkey" }));
  addEventListener("bp-passkey-over", () => report({ kind: "passkey-over" }));

  world.bpView = {
    heard() {
      clearTimeout(unanswered);
      viewed = true;
    },
    choose(index) {
      const option = open?.options[index];
      if (!open || !option || option.selected) return;
      option.selected = true;
      open.select.dispatchEvent(new Event("input", { bubbles: true, composed: true }));
      open.select.dispatchEvent(new Event("change", { bubbles: true }));
    },
    cancelPasskey() {
      dispatchEvent(new Event("bp-passkey-cancel"));
    },
  };
})();
