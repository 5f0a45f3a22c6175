// The served pad's questions to the program that serves it.

import { pad } from "./pad.js";

/** The answer to a question; or null, with the reason in `pad.trouble`. */
export async function ask(what, question) {
  try {
    const response = await fetch(what, {
      method: "POST",
      headers: { "Content-Type": "application/json" },
      body: JSON.stringify({ step: pad.data.served.step, ...question }),
    });
    pad.trouble = response.ok ? "" : await response.text();
    return response.ok ? await response.json() : null;
  } catch {
    pad.trouble = 'The judge does not answer. Is "pbem pad --serve" still running? You can still copy your orders.';
    return null;
  }
}
