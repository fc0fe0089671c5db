// This view asks for the key. The address is kept, so a shared link still leads where it did.

import { el } from "../dom.js";
import { keepKey, storedKey } from "../key.js";
import { notice, prose, submitting, textField } from "../parts/widgets.js";

export function lockView() {
  const field = textField({
    type: "password",
    "aria-label": "Key",
    placeholder: "Key",
    required: true,
    pattern: "[ -~]+",
  });
  function unlock() {
    keepKey(field.value);
    location.reload();
  }
  return el(
    "main.lock",
    el(
      "form.card",
      { onsubmit: submitting(unlock) },
      el("img", { src: "static/icon.svg", alt: "" }),
      el("h1", "Enter the key"),
      el(
        "p.lead",
        prose(
          "The server says where its key is when it starts: in the file `http-key`, or in `CODEWHERE_HTTP_KEY`.",
        ),
      ),
      Boolean(storedKey()) && notice({ status: "error", error: "The server refused that key." }),
      field,
      el("button.primary", "Unlock"),
    ),
  );
}
