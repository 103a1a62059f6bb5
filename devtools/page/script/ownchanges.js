// What a session's own action changes about its target, it need not see before it acts again.

/** How long after an action a change to its target counts as the action's doing. */
const OWN_CHANGE_TIME = 3000;

/** The session whose call is at work. */
let session = "";
/**
 * @typedef {object} Action
 * @property {string} run
 * @property {string} session
 * @property {{el: Element, name: string, row: Element | null}[]} targets with the names that they had before it
 * @property {AbortSignal} timer
 */
/** The last action, while changes may still be its doing. @type {Action | null} */
let action = null;
/** The elements around a field that an action worked in. Such a row may have been renamed. @type {WeakSet<Element>} */
const editedRows = new WeakSet();

/** Whether the last action changed an item's name: it is the target, or one of a set with it, as a rating's stars are. @param {Sighting} sighting @param {Item} item */
function isOwnName(sighting, item) {
  const el = /** @type {Element} */ (item.el);
  if (action?.session !== session) return false;
  return action.targets.some((target) => {
    if (encloses(el, target.el) || encloses(target.el, el)) return !target.name || hasName(sighting, target.name) || target.el !== el;
    const isSibling = el.localName === target.el.localName && target.el.parentElement?.parentElement?.contains(el);
    return isSibling && [sighting.item.name, item.name].some((name) => factsOf(name).gist === factsOf(target.name).gist);
  });
}

/** @param {Element} el */
const wasActedIn = (el) => action?.session === session && action.targets.some((target) => encloses(el, target.el) || (!target.el.isConnected && el === target.row));

/** @param {Element} row */
const wasEdited = (row) => editedRows.has(row);

/** Verbs that send no input, for which an element's name may change. */
const LOOKING = words("hold expose reveal scrollPane watchWheel readTable");

/**
 * Readies an action, and takes what then becomes of its target for its doing.
 * @template T @param {Element} el @param {{run?: string}} caller @param {() => T} ready
 */
function asAction(el, { run = "" }, ready) {
  if (!refElements.size || el === document.body || el === document.documentElement) return ready();
  const name = nameOf(el, el.localName, roleOf(el)).name || squeeze(el.textContent ?? "");
  const result = ready();
  noteAction(el, run, name);
  return result;
}

/** @param {Element} el @param {string} run @param {string} name as it was before the action */
function noteAction(el, run, name) {
  const control = el instanceof HTMLLabelElement ? (el.control ?? el) : el;
  const targets = [...(action?.targets ?? []), { el: control, name, row: control.closest(ROW) }];
  // A plain timer would look like work that the page has put off.
  const timer = AbortSignal.timeout(OWN_CHANGE_TIME);
  timer.addEventListener("abort", () => action?.timer === timer && endAction());
  action = { run, session, targets, timer };
  if (!/^(textbox|combobox)$/.test(roleOf(control))) return;
  // The field that renames an item may be gone by the time that the new name shows.
  let above = parentOf(control);
  for (let depth = 0; above && depth < 6; depth++) {
    editedRows.add(above);
    above = parentOf(above);
  }
}

/** Takes what the last action has changed as seen. Later changes are the page's own. */
function endAction() {
  if (!action) return true;
  const caller = session;
  session = action.session;
  for (const target of action.targets) {
    const known = climb(target.el, (above) => sightings.has(above));
    const root = known ? surroundingsOf(/** @type {Sighting[]} */ (sightings.get(known))[0].item).el : target.row;
    if (!root?.isConnected || !refElements.size) continue;
    for (const item of itemsOf(root)) {
      if (item.acts) recognise(item);
    }
  }
  action = null;
  session = caller;
  return true;
}

/** Says whose call is at work. One that acts ends the action before it. @param {{session?: string, run?: string}} caller @param {boolean} acts */
function beginCall(caller, acts) {
  session = caller.session ?? "";
  if (acts && action?.run !== (caller.run ?? "")) endAction();
}
