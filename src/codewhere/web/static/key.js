// The bearer key. It comes in the address's fragment or from the user, and is kept in this browser.

const STORED = "codewhere.key";

export const storedKey = () => localStorage.getItem(STORED);

export const keepKey = (key) => localStorage.setItem(STORED, key.trim());

export const forgetKey = () => localStorage.removeItem(STORED);

/** This moves a key out of the address, and says whether there was one. */
export function takeKeyFromAddress() {
  const key = location.hash.startsWith("#key=") && new URLSearchParams(location.hash.slice(1)).get("key");
  if (!key) return false;
  keepKey(key);
  history.replaceState(null, "", "#/search");
  return true;
}
