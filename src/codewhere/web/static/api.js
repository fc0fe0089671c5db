// Every call to the server ends in a reply with a `status`, also when it fails.

import { storedKey } from "./key.js";

const UNREACHABLE = {
  status: "error",
  code: "unreachable",
  error: "The server does not answer.",
  hint: "Start it again with `codewhere ui`.",
};

export async function call(name, body = {}, signal) {
  try {
    const response = await fetch(`api/${name}`, {
      method: "POST",
      headers: { Authorization: `Bearer ${storedKey()}`, "Content-Type": "application/json" },
      body: JSON.stringify(Object.fromEntries(Object.entries(body).filter(([, value]) => value !== ""))),
      signal,
    });
    if (response.status === 401) dispatchEvent(new Event("locked"));
    if (response.status === 413) return { status: "error", error: "That is too long to send.", hint: "" };
    return await response.json();
  } catch {
    return UNREACHABLE;
  }
}

export const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));
