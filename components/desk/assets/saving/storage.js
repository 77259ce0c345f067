/**
 * The browser's storage for one workspace.
 * Each value has its own key, so two tabs never overwrite each other.
 */

export class BrowserStorage {
  /**
   * What the browser would not store, which then lasts only as long as the tab.
   * @type {Map<string, unknown>}
   */
  overflow = new Map();
  /** @type {Set<string>} */
  #tabFlags = new Set();

  /** @param {string} scope */
  constructor(scope) {
    this.prefix = `redraft:${scope}:`;
  }

  /** @param {string} key @returns {any} */
  get(key) {
    try {
      return this.overflow.get(key) ?? JSON.parse(localStorage.getItem(this.prefix + key) ?? "null");
    } catch {
      return null;
    }
  }

  /** Stores a value. An empty one removes the key. @param {string} key @param {unknown} value */
  set(key, value) {
    this.overflow.delete(key);
    try {
      localStorage.removeItem(this.prefix + key);
      if (value) localStorage.setItem(this.prefix + key, JSON.stringify(value));
    } catch {
      if (value) this.overflow.set(key, value);
    }
  }

  /** Sets a flag for as long as this tab lasts. @param {string} key */
  setTabFlag(key) {
    this.#tabFlags.add(key);
    try {
      sessionStorage.setItem(this.prefix + key, "yes");
    } catch {
      // It then lasts until a reload.
    }
  }

  /** @param {string} key */
  hasTabFlag(key) {
    try {
      return this.#tabFlags.has(key) || Boolean(sessionStorage.getItem(this.prefix + key));
    } catch {
      return false;
    }
  }

  /** Returns the values of all keys that start so. @param {string} start */
  all(start) {
    const keys = [...this.#storedKeys(), ...this.overflow.keys()].filter((key) => key.startsWith(start));
    return keys.map((key) => this.get(key)).filter(Boolean);
  }

  #storedKeys() {
    try {
      const ours = Object.keys(localStorage).filter((key) => key.startsWith(this.prefix));
      return ours.map((key) => key.slice(this.prefix.length));
    } catch {
      return [];
    }
  }
}
