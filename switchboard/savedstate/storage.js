// What savedstate runs in its scratch tabs.
({
  /** Runs on the settings page, and asks for its list of all sites. */
  listOrigins() {
    /** @typedef {{origins: {origin: string, usage: number}[]}} SiteGroup */
    const page = /** @type {{chrome?: {send?: Function}, cr?: object}} */ (globalThis);
    return new Promise((resolve) => {
      if (!page.chrome?.send) return resolve(null);
      const unanswered = setTimeout(resolve, 10_000, null);
      page.cr = {
        webUIResponse: () => clearTimeout(unanswered),
        /** @param {string} event @param {SiteGroup[]} groups */
        webUIListenerCallback(event, groups) {
          if (event === "onStorageListFetched") resolve(groups.flatMap((group) => group.origins).filter((entry) => entry.usage > 0).map((entry) => entry.origin));
        },
      };
      page.chrome.send("getAllSites", ["bp"]);
    });
  },

  /** Runs on the browser's page about IndexedDB, and asks for the origins that have any. */
  async listDatabaseOrigins() {
    /** @typedef {{originList: {storageKeys: {serializedStorageKey: string}[]}[]}} Partition */
    const handler = (await import(location.href)).IdbInternalsHandler.getRemote();
    /** @type {{partitions: Partition[]}} */
    const { partitions } = await handler.getAllBucketsAcrossAllStorageKeys();
    const keys = partitions.flatMap((partition) => partition.originList).flatMap((entry) => entry.storageKeys);
    // What a frame keeps under another site has that site after a caret.
    return keys.map((key) => key.serializedStorageKey).filter((key) => !key.includes("^"));
  },

  async hasDatabases() {
    return (await indexedDB.databases()).length > 0;
  },

  /** @param {string} origin */
  storageOf(origin) {
    if (location.origin !== new URL(origin).origin) throw new Error(`the browser went to ${location.origin} instead`);
    return localStorage;
  },

  /** @param {string} origin */
  read(origin) {
    const storage = this.storageOf(origin);
    // A stored "key" or "getItem" must not be taken for the method.
    const names = Array.from({ length: storage.length }, (_, i) => String(storage.key(i)));
    return names.sort().map((name) => ({ name, value: String(storage.getItem(name)) }));
  },

  /**
   * @param {string} origin
   * @param {{name: string, value: string}[]} items
   * @param {boolean} onlyIfEmpty
   */
  write(origin, items, onlyIfEmpty) {
    const storage = this.storageOf(origin);
    const before = this.read(origin);
    /** @param {typeof items} all */
    const replaceWith = (all) => {
      storage.clear();
      for (const { name, value } of all) storage.setItem(name, value);
    };
    try {
      if (!onlyIfEmpty || before.length === 0) replaceWith(items);
    } catch {
      replaceWith(before);
      throw new Error("it is more than the browser lets one origin store");
    }
    return null;
  },
});
