// What this browser keeps. Bundles on one host share its storage.

const prefix = `alquerque:${new URL(".", import.meta.url).pathname}:`;

class Store {
  #name;
  // This stands in when storage is forbidden or full.
  #unsaved = new Map();

  constructor(name) {
    this.#name = name;
  }

  #use(task) {
    try {
      return task(globalThis[this.#name]);
    } catch {
      return null;
    }
  }

  get(key) {
    return this.#unsaved.get(key) ?? this.#use((storage) => JSON.parse(storage.getItem(prefix + key)));
  }

  set(key, value) {
    this.#unsaved.set(key, value);
    this.#use((storage) => {
      storage.setItem(prefix + key, JSON.stringify(value));
      this.#unsaved.delete(key);
    });
  }

  remove(key) {
    this.#unsaved.delete(key);
    this.#use((storage) => storage.removeItem(prefix + key));
  }

  keys() {
    const stored = (this.#use(Object.keys) ?? []).filter((key) => key.startsWith(prefix));
    return [...new Set([...stored.map((key) => key.slice(prefix.length)), ...this.#unsaved.keys()])];
  }
}

export const inBrowser = new Store("localStorage");
export const inTab = new Store("sessionStorage");

// anonymousName tells one visitor's games from another's, and says nothing else about them.
export function anonymousName() {
  if (!inBrowser.get("anonymous")) inBrowser.set("anonymous", `visitor-${crypto.getRandomValues(new Uint32Array(1))[0].toString(36)}`);
  return inBrowser.get("anonymous");
}
