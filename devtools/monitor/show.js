/** Writes a logged object like JSON, up to a limit, and without running its getters. */
(/** @this {object} */ function () {
  let budget = 200;
  /** @param {unknown} value @param {number} depth @returns {string} */
  const show = (value, depth) => {
    if (typeof value === "string") return JSON.stringify(value.slice(0, 500));
    if (typeof value === "function") return "function";
    if (typeof value !== "object" || value === null || value instanceof Error || value instanceof Date) return String(value);
    const isArray = Array.isArray(value);
    const parts = [];
    for (const key in value) {
      const own = Object.getOwnPropertyDescriptor(value, key);
      if (!own) continue;
      if (depth > 3 || budget-- <= 0) {
        parts.push("…");
        break;
      }
      const shown = "value" in own ? show(own.value, depth + 1) : "getter";
      parts.push(isArray ? shown : `${JSON.stringify(key)}: ${shown}`);
    }
    const tag = Object.prototype.toString.call(value).slice("[object ".length, -1);
    if (isArray) return `[${parts.join(", ")}]`;
    return `${tag === "Object" ? "" : tag + " "}{${parts.join(", ")}}`;
  };
  return show(this, 0);
})
