// Reads and writes an origin's IndexedDB, in the form of Playwright's storage state.
/** @typedef {{keyPath?: string, keyPathArray?: string[]}} Keyed */
/** @typedef {{key?: any, keyEncoded?: any, value?: any, valueEncoded?: any}} StoredRecord */
/** @typedef {Keyed & {name: string, multiEntry: boolean, unique: boolean}} Index */
/** @typedef {Keyed & {name: string, autoIncrement: boolean, records: StoredRecord[], indexes: Index[]}} Store */
/** @typedef {{name: string, version: number, stores: Store[]}} Database */
(() => {
  const maxDepth = 200;
  const trialName = "bp-trial-load";
  /** @type {Record<string, new (buffer: ArrayBuffer) => ArrayBufferView>} */
  const views = {
    i8: Int8Array, ui8: Uint8Array, ui8c: Uint8ClampedArray, i16: Int16Array, ui16: Uint16Array, i32: Int32Array, ui32: Uint32Array,
    f32: Float32Array, f64: Float64Array, bi64: BigInt64Array, bui64: BigUint64Array,
  };
  /** @type {Record<string, unknown>} */
  const specials = { undefined: undefined, null: null, NaN: NaN, Infinity: Infinity, "-Infinity": -Infinity, "-0": -0 };

  /** @param {ArrayBufferView} view */
  function toBase64(view) {
    const bytes = new Uint8Array(view.buffer, view.byteOffset, view.byteLength);
    let binary = "";
    for (let at = 0; at < bytes.length; at += 8192) binary += String.fromCharCode(...bytes.subarray(at, at + 8192));
    return btoa(binary);
  }

  /** @param {string} text */
  const fromBase64 = (text) => Uint8Array.from(atob(text), (char) => char.charCodeAt(0)).buffer;

  /** @template T @param {IDBRequest<T>} request @returns {Promise<T>} */
  const settled = (request) =>
    new Promise((resolve, reject) => {
      request.onsuccess = () => resolve(request.result);
      request.onerror = () => reject(request.error);
    });

  /**
   * Encodes a value that holds no other. Blobs, keys and DataViews are bp's additions to Playwright's form.
   * @param {any} value
   * @param {Promise<unknown>[]} pending gets the work that fills in the result later
   */
  function encodeLeaf(value, pending) {
    const special = Object.keys(specials).find((name) => Object.is(specials[name], value));
    if (special) return { v: special };
    if (typeof value === "bigint") return { bi: String(value) };
    if (value instanceof Date) return { d: value.toJSON() ?? "" };
    if (value instanceof RegExp) return { r: { p: value.source, f: value.flags } };
    if (value instanceof Error) return { e: { n: value.name, m: value.message, s: value.stack ?? "" } };
    if (value instanceof ArrayBuffer) return { ab: { b: toBase64(new Uint8Array(value)) } };
    if (value instanceof DataView) return { dataView: toBase64(value) };
    const kind = Object.keys(views).find((name) => value instanceof views[name]);
    if (kind) return { ta: { b: toBase64(value), k: kind } };
    if (value instanceof Blob) {
      const blob = { b: "", type: value.type, ...(value instanceof File && { name: value.name, lastModified: value.lastModified }) };
      pending.push(value.arrayBuffer().then((buffer) => (blob.b = toBase64(new Uint8Array(buffer)))));
      return { blob };
    }
    const type = Object.prototype.toString.call(value).slice("[object ".length, -1);
    if (type !== "CryptoKey") throw new Error(`a value of the type ${type}`);
    if (!value.extractable) throw new Error("a key that the browser never gives out");
    const { name, hash, namedCurve } = value.algorithm;
    const cryptoKey = { jwk: {}, algorithm: { name, hash, namedCurve }, usages: value.usages };
    pending.push(crypto.subtle.exportKey("jwk", value).then((jwk) => (cryptoKey.jwk = jwk)));
    return { cryptoKey };
  }

  /**
   * Puts a value in a record: as it is if JSON can hold it, and otherwise encoded.
   * @param {StoredRecord} record
   * @param {"key" | "value"} member
   * @param {unknown} root
   * @param {Promise<unknown>[]} pending
   */
  function encodeInto(record, member, root, pending) {
    /** @type {Map<object, number>} */
    const ids = new Map();
    let isJSON = true;
    /** @param {any} value @param {number} depth @returns {unknown} */
    function encode(value, depth) {
      if (typeof value === "string" || typeof value === "boolean" || (Number.isFinite(value) && !Object.is(value, -0))) return value;
      if (value === null) return { v: "null" };
      if (depth > maxDepth) throw new Error(`a value nested deeper than ${maxDepth} levels`);
      const isObject = typeof value === "object" && Object.getPrototypeOf(value) === Object.prototype;
      if (ids.has(value) || !(isObject || Array.isArray(value))) isJSON = false;
      if (ids.has(value)) return { ref: ids.get(value) };
      /** @param {string} tag @param {unknown[]} items */
      const container = (tag, items) => {
        ids.set(value, ids.size + 1);
        return [tag, ...items.map((item) => encode(item, depth + 1))];
      };
      if (isObject) return container("o", Object.entries(value).flat());
      if (Array.isArray(value)) return container("a", [...value]);
      if (value instanceof Map) return container("m", [...value].flat());
      if (value instanceof Set) return container("s", [...value]);
      return encodeLeaf(value, pending);
    }
    const encoded = encode(root, 0);
    if (isJSON) record[member] = root;
    else record[`${member}Encoded`] = encoded;
  }

  /** @param {any} encoded */
  function decodeLeaf(encoded) {
    if ("v" in encoded) return specials[encoded.v];
    if ("bi" in encoded) return BigInt(encoded.bi);
    if ("d" in encoded) return new Date(encoded.d);
    if ("r" in encoded) return new RegExp(encoded.r.p, encoded.r.f);
    if ("e" in encoded) return Object.assign(new Error(encoded.e.m), { name: encoded.e.n, stack: encoded.e.s });
    if ("ab" in encoded) return fromBase64(encoded.ab.b);
    if ("ta" in encoded) return new views[encoded.ta.k](fromBase64(encoded.ta.b));
    if ("dataView" in encoded) return new DataView(fromBase64(encoded.dataView));
    if ("cryptoKey" in encoded) return crypto.subtle.importKey("jwk", encoded.cryptoKey.jwk, encoded.cryptoKey.algorithm, true, encoded.cryptoKey.usages);
    if (!("blob" in encoded)) throw new Error("a value is encoded in a way that bp does not know");
    const { b, name, ...options } = encoded.blob;
    return name === undefined ? new Blob([fromBase64(b)], options) : new File([fromBase64(b)], name, options);
  }

  /**
   * Returns a container's tag, number and items. Older releases of Playwright wrote {a: [...], id} and {o: [{k, v}], id}.
   * @param {any} encoded
   * @param {number} nextID
   * @returns {[string, number, unknown[]] | null}
   */
  function asContainer(encoded, nextID) {
    if (Array.isArray(encoded)) return [encoded[0], nextID, encoded.slice(1)];
    if ("a" in encoded) return ["a", encoded.id, encoded.a];
    if ("o" in encoded) return ["o", encoded.id, encoded.o.flatMap((/** @type {{k: string, v: unknown}} */ { k, v }) => [k, v])];
    return null;
  }

  /** @param {any} encoded @param {Map<number, unknown>} refs @returns {Promise<any>} */
  async function decode(encoded, refs) {
    if (typeof encoded !== "object" || encoded === null) return encoded;
    if ("ref" in encoded) return refs.get(encoded.ref);
    const container = asContainer(encoded, refs.size + 1);
    if (!container) return decodeLeaf(encoded);
    const [tag, id, items] = container;
    /** @type {any} */
    const result = { a: [], o: {}, m: new Map(), s: new Set() }[tag];
    if (!result) throw new Error("a value is encoded in a way that bp does not know");
    refs.set(id, result);
    for (let at = 0; at < items.length; at++) {
      const item = await decode(items[at], refs);
      if (tag === "a") result.push(item);
      else if (tag === "s") result.add(item);
      else if (tag === "m") result.set(item, await decode(items[++at], refs));
      // Plain assignment would treat "__proto__" as the prototype.
      else Object.defineProperty(result, item, { value: await decode(items[++at], refs), enumerable: true, writable: true, configurable: true });
    }
    return result;
  }

  /** @param {string | string[] | null} path @returns {Keyed} */
  const keyed = (path) => (Array.isArray(path) ? { keyPathArray: path } : { keyPath: path ?? undefined });

  /** @param {IDBObjectStore} store @param {Set<string>} leftOut @returns {Promise<Store>} */
  async function readStore(store, leftOut) {
    const indexes = [...store.indexNames].map((name) => {
      const { keyPath, multiEntry, unique } = store.index(name);
      return { name, ...keyed(keyPath), multiEntry, unique };
    });
    const [keys, values] = await Promise.all([settled(store.getAllKeys()), settled(store.getAll())]);
    /** @type {StoredRecord[]} */
    const records = [];
    for (const [at, value] of values.entries()) {
      /** @type {StoredRecord} */
      const record = {};
      /** @type {Promise<unknown>[]} */
      const pending = [];
      try {
        if (store.keyPath === null) encodeInto(record, "key", keys[at], pending);
        encodeInto(record, "value", value, pending);
        await Promise.all(pending);
        records.push(record);
      } catch (error) {
        leftOut.add(/** @type {Error} */ (error).message);
      }
    }
    return { name: store.name, autoIncrement: store.autoIncrement, ...keyed(store.keyPath), indexes, records };
  }

  /** Opens a database, but does not wait for ever behind a page that is upgrading it. @param {IDBOpenDBRequest} request */
  const opened = (request) =>
    /** @type {Promise<IDBDatabase>} */ (
      Promise.race([settled(request), new Promise((_, reject) => setTimeout(reject, 20_000, new Error("a page keeps its IndexedDB locked; close the site's tabs")))])
    );

  /** @param {string} name @param {Set<string>} leftOut @returns {Promise<Database>} */
  async function readDatabase(name, leftOut) {
    const db = await opened(indexedDB.open(name));
    try {
      const names = [...db.objectStoreNames];
      if (names.length === 0) return { name, version: db.version, stores: [] };
      const transaction = db.transaction(names); // one, so that the stores agree with each other
      return { name, version: db.version, stores: await Promise.all(names.map((store) => readStore(transaction.objectStore(store), leftOut))) };
    } finally {
      db.close();
    }
  }

  /** @param {string} name @param {Database} database */
  async function writeDatabase(name, { version, stores }) {
    /** @param {StoredRecord} record */
    const decodeRecord = async (record) => [
      "value" in record ? record.value : await decode(record.valueEncoded, new Map()),
      "key" in record ? record.key : await decode(record.keyEncoded, new Map()),
    ];
    const rows = await Promise.all(stores.map((store) => Promise.all((store.records ?? []).map(decodeRecord))));
    const request = indexedDB.open(name, version);
    // All of it happens in the upgrade, so the database appears whole or not at all.
    request.onupgradeneeded = () => {
      for (const [at, store] of stores.entries()) {
        const made = request.result.createObjectStore(store.name, { autoIncrement: store.autoIncrement, keyPath: store.keyPathArray ?? store.keyPath });
        for (const index of store.indexes ?? []) made.createIndex(index.name, index.keyPathArray ?? index.keyPath ?? "", index);
        for (const [value, key] of rows[at]) made.add(value, key);
      }
    };
    (await settled(request)).close();
  }

  const names = async () => (await indexedDB.databases()).map((info) => info.name ?? "").filter((name) => name !== trialName).sort();

  return {
    async read() {
      /** @type {Set<string>} */
      const leftOut = new Set();
      const databases = await Promise.all((await names()).map((name) => readDatabase(name, leftOut)));
      return { databases, leftOut: [...leftOut] };
    },

    /** Shows that the databases can be written, before the ones that are there are deleted. @param {Database[]} databases */
    async rehearse(databases) {
      for (const database of databases) {
        await settled(indexedDB.deleteDatabase(trialName));
        await writeDatabase(trialName, database);
      }
      await settled(indexedDB.deleteDatabase(trialName));
      return null;
    },

    /** Writes the databases that the origin lacks. @param {Database[]} databases */
    async add(databases) {
      const present = await names();
      await Promise.all(databases.filter(({ name }) => !present.includes(name)).map((database) => writeDatabase(database.name, database)));
      return null;
    },
  };
})();
