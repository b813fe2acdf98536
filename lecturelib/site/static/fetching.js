const siteUrl = new URL("..", import.meta.url);

/** Return the absolute URL of `path`, which is relative to the site's root. */
export const resolveUrl = (path) => new URL(path, siteUrl).href;

export async function fetchFile(path) {
  const response = await fetch(resolveUrl(path)).catch(() => undefined);
  if (!response?.ok) throw new Error(`Could not load ${path}. Check your connection, and try again.`);
  return response;
}

export const fetchJson = async (path) => (await fetchFile(path)).json();

/** Cache the promise of `load(key)` for each key. A rejected promise is evicted. */
export function memoizeAsync(load) {
  const promises = new Map();
  return (key) => {
    if (!promises.has(key)) {
      promises.set(key, load(key));
      promises.get(key).catch(() => promises.delete(key));
    }
    return promises.get(key);
  };
}
