/**
 * Reports uncaught errors as console lines, since the browser tells of them only through
 * the Runtime domain, which a page can detect. Errors reach no isolated world, so this runs
 * in the page's own, ahead of its scripts. It leaves nothing there to find, and runs none of
 * the page's getters, proxies or hooks.
 */
(/** @param {string} marker @param {string} kind */ (marker, kind) => {
  const { apply, getOwnPropertyDescriptor: describe, getPrototypeOf } = Reflect;
  const { hasOwn } = Object;
  const say = console.debug;
  const quote = JSON.stringify;
  const NativeError = Error;
  /** @type {(value: unknown) => value is Error} */
  const isError = /** @type {any} */ (Error).isError ?? ((/** @type {unknown} */ value) => value instanceof NativeError);
  const builtIn = [Error, TypeError, RangeError, ReferenceError, SyntaxError, URIError, EvalError, AggregateError].map((type) => type.prototype);
  const errorPrototype = Error.prototype;
  const exceptionPrototype = DOMException.prototype;

  /** @param {object} owner @param {string} name @returns {(from: object) => any} */
  const getter = (owner, name) => {
    const get = describe(owner, name)?.get;
    return (from) => get && apply(get, from, []);
  };
  const timeOf = getter(Event.prototype, "timeStamp");
  const messageOf = getter(ErrorEvent.prototype, "message");
  const fileOf = getter(ErrorEvent.prototype, "filename");
  const lineOf = getter(ErrorEvent.prototype, "lineno");
  const reasonOf = getter(PromiseRejectionEvent.prototype, "reason");
  const exceptionName = getter(exceptionPrototype, "name");
  const exceptionMessage = getter(exceptionPrototype, "message");
  const stackOf = getter(new Error(), "stack");

  /**
   * A property's own text: "" if there is none, and null if reading it could run the page's code.
   * @param {object} owner @param {string} name @returns {string | null}
   */
  const ownText = (owner, name) => {
    const found = describe(owner, name);
    if (!found) return "";
    return hasOwn(found, "value") && typeof found.value === "string" ? found.value : null;
  };

  /** Writing a stack reads the error's name and message, and calls the page's prepareStackTrace. @param {Error} error */
  const hasPlainStack = (error) => {
    const prototype = getPrototypeOf(error);
    const owners = [error, prototype ?? error, errorPrototype];
    let known = false;
    for (let i = 0; i < builtIn.length; i++) known ||= builtIn[i] === prototype;
    for (let i = 0; known && i < owners.length; i++) known = ownText(owners[i], "name") !== null && ownText(owners[i], "message") !== null;
    return known && !describe(NativeError, "prepareStackTrace");
  };

  /** @param {unknown} reason @returns {string} */
  const explain = (reason) => {
    if (!isError(reason)) {
      const primitive = reason === null || (typeof reason !== "object" && typeof reason !== "function" && typeof reason !== "symbol");
      return primitive ? `${reason}` : "an object";
    }
    if (getPrototypeOf(reason) === exceptionPrototype) return `${exceptionName(reason)}: ${exceptionMessage(reason)}`;
    const stack = hasPlainStack(reason) && stackOf(reason);
    return typeof stack === "string" ? stack : `${ownText(reason, "name") || "Error"}: ${ownText(reason, "message") ?? ""}`;
  };

  // The browser runs this script twice in a page that arrives just as the script is added.
  const copy = crypto.getRandomValues(new Uint32Array(1))[0];
  /** @param {Event} event @param {string} text @param {string} url @param {number} line */
  const report = (event, text, url, line) =>
    say(`${marker}${copy} {"at":${timeOf(event)},"text":${quote(text)},"url":${quote(url)},"line":${line}}`);

  /** An event that the page made up may be of any kind. @param {string} type @param {(event: Event) => void} handle */
  const listen = (type, handle) => addEventListener(type, (event) => event.isTrusted && handle(event));

  listen("unhandledrejection", (event) => report(event, `Uncaught (in promise) ${explain(reasonOf(event))}`, "", 0));
  // A worker's error goes on to the page that started it.
  if (kind !== "worker") listen("error", (event) => report(event, messageOf(event), fileOf(event), lineOf(event)));
})
