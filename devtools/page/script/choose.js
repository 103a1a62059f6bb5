// Choosing from a custom drop-down list: click each wanted option, drop the others, and read the choice back.

/** @param {Field} field @param {FillRequest} request @returns {Filling} */
function planDropDown(field, request) {
  const list = new DropDown(field, request);
  const isMenu = roleOf(field) === "button" && /^(true|menu)$/.test(field.getAttribute("aria-haspopup") ?? "");
  /** @type {Filling} */
  const filling = { field, input: "steps", readOnce: isMenu, holds: () => false, shown };
  /** The labels of the options that are wanted. @type {string[]} */
  const labels = [];
  let isFreeText = false;

  function shown() {
    const choices = list.shownChoices();
    return choices.length && choices.every((text) => labels.includes(text)) ? choices.join(", ") : (list.shownTexts()[0] ?? "");
  }

  /** A text in the field itself may only have been typed there. @param {string} wanted */
  const hasAlready = (wanted) => !isMenu && list.shows(wanted) && !(acceptsTyping(field) && isSameLabel(field.value, wanted));

  /** Takes the value as one label, or as several with commas between. @returns {AsyncGenerator<Step, (() => boolean)[], void>} */
  async function* chooseAll() {
    const whole = squeeze(request.value);
    const parts = whole.split(",").map(squeeze).filter(Boolean);
    if (parts.length < 2 || request.submit) return [yield* choose(whole)];
    yield* list.open();
    await list.awaitOptions();
    const knowsFirstPart = () => list.find(parts[0]) || list.shows(parts[0]);
    // A list that unfolds shows its first rows before the rest.
    await until(() => list.find(whole) || knowsFirstPart(), 300);
    if (list.find(whole) || !(list.allowsSeveral() || knowsFirstPart())) {
      try {
        return [yield* choose(whole)];
      } catch (refusal) {
        // The options may have come late, and only the search for the whole has seen them.
        if (list.labels.has(whole) || !parts.every((part) => list.labels.has(part))) throw refusal;
        labels.length = 0;
      }
    }
    const tests = [];
    for (const part of parts) tests.push(yield* choose(part));
    return tests;
  }

  /** @param {string} wanted @returns {AsyncGenerator<Step, () => boolean, void>} the test that the choice holds */
  async function* choose(wanted) {
    labels.push(wanted);
    // In a list of several choices, a click would take this one away.
    if (hasAlready(wanted)) return () => list.shows(wanted);
    const before = list.shownTexts().join();
    const found = yield* list.locate(wanted);
    if (found === null) {
      if (list.labels.size) filling.note = "no option was chosen; the field keeps the text as it was typed";
      isFreeText = true;
      return () => isSameValue(wanted, field.value);
    }
    const option = found && (await list.restingOption(wanted));
    if (!option || isDisabled(option)) {
      if (!acceptsTyping(field)) yield* list.close();
      field.blur();
      if (option) throw new Refusal(`the option ${quotedList([wanted])} of ${describe(field)} is disabled`);
      const offered = list.labels.size ? "it has " + quotedList([...list.labels]) : "it showed none";
      throw new Refusal(`${describe(field)} has no option ${quotedList([wanted])}; ${offered}`);
    }
    const label = visibleText(option);
    labels.push(label);
    const isCommand = roleOf(option) === "menuitem";
    const toggles = list.allowsSeveral() || roleOf(option) === "menuitemcheckbox";
    if (!(toggles && isChosen(option))) yield { click: held.put(option) };
    const isShownAsIs = () => list.shows(label) || list.shows(wanted);
    // The control may show its choice in another form, such as a country's code.
    const showsAnother = () => list.shownTexts().some((text) => text !== label && list.labels.has(text));
    const hasChanged = () => list.shownTexts().length > 0 && list.shownTexts().join() !== before && !showsAnother();
    const isMarked = () => (toggles || isMenu) && isChosen(option);
    const landed = await until(() => (isCommand && isMenu) || isMarked() || isShownAsIs() || hasChanged(), 500);
    if (isMenu) return () => landed || !option.isConnected;
    if (isShownAsIs() || !landed) return isShownAsIs;
    return toggles ? () => true : hasChanged;
  }

  /** Takes away the choices that were not asked for, in a list that keeps several. @returns {AsyncGenerator<Step, () => boolean, void>} */
  async function* dropOthers() {
    const others = () => list.shownChoices().filter((text) => !labels.some((label) => label.toLowerCase().split(", ").includes(text.toLowerCase()) || isSameLabel(label, text)));
    const otherOptions = () => others().filter((text) => list.labels.has(text));
    // A tag may fade out. Until it has, it would be taken for a choice that is still there.
    const awaitGone = (/** @type {string} */ label) => until(() => !others().includes(label), 500);
    for (const label of others()) {
      const remover = removerOf(field, label);
      if (!remover) continue;
      list.labels.add(label);
      yield { click: held.put(remover) };
      await awaitGone(label);
    }
    const tags = labels.flatMap((label) => tagsBeside(field, label));
    if (others().length && (!list.labels.size || acceptsTyping(field))) {
      yield* list.open();
      await list.awaitOptions();
      const unseen = others().find((text) => !list.labels.has(text));
      if (unseen) yield* list.scrollTo(unseen);
    }
    for (const label of otherOptions()) {
      const option = (yield* list.locate(label)) && (await list.restingOption(label));
      if (option) yield { click: held.put(option) };
    }
    const otherTags = () => others().filter((text) => tags.includes(text));
    for (const label of otherTags()) {
      const tag = tagOf(field, label);
      if (!tag || mayFollowLink(tag)) continue;
      yield { click: held.put(tag) };
      yield { key: "Delete" };
      await awaitGone(label);
    }
    return () => !otherOptions().length && !otherTags().length;
  }

  /** @returns {Steps} */
  async function* steps() {
    try {
      const tests = yield* chooseAll();
      const isChoice = !isMenu && !isFreeText;
      if (isChoice && tests.every((test) => test())) tests.push(yield* dropOthers());
      if (!isFreeText) yield* list.close();
      filling.holds = () => tests.every((test) => test());
    } finally {
      list.changes.stop();
    }
  }
  filling.steps = steps();
  return filling;
}
