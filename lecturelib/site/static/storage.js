// localStorage, which may be full or disabled. A value that it rejects is kept in memory.

import { resolveUrl } from "./fetching.js";

// Several sites can share one origin. Changing this prefix would lose stored answers.
const KEY_PREFIX = `${resolveUrl("")} `;
const unsavedValues = new Map();

export function loadText(name) {
  try {
    return unsavedValues.get(name) ?? localStorage.getItem(KEY_PREFIX + name) ?? "";
  } catch {
    return "";
  }
}

/** Returns whether `text` will survive a reload. */
export function saveText(name, text) {
  try {
    localStorage.setItem(KEY_PREFIX + name, text);
    unsavedValues.delete(name);
    return true;
  } catch {
    unsavedValues.set(name, text);
    return false;
  }
}

/** Returns undefined for a missing or invalid value. */
export function loadJson(name) {
  try {
    return JSON.parse(loadText(name)) ?? undefined;
  } catch {
    return undefined;
  }
}

export const saveJson = (name, value) => saveText(name, JSON.stringify(value));

/** Calls `listener` when another tab changes the storage, or this page returns from the back/forward cache. */
export function addStorageListener(listener) {
  addEventListener("storage", listener);
  addEventListener("pageshow", ({ persisted }) => persisted && listener());
}
