// Talks to the foveal server that served this page.

/** The server did not answer at all, so the same request may work later. */
export class Unreachable extends Error {}

/** Fetch `path`. A refusal is thrown as an error with the server's message. */
export async function request(path, options) {
  const response = await fetch(path, options).catch(() => {
    throw new Unreachable("foveal is not answering. Your text is kept; run “foveal serve” again.");
  });
  if (response.ok) return response;
  const refusal = await response.json().catch(() => ({}));
  throw new Error(refusal.detail ?? `foveal failed with status ${response.status}.`);
}

export function postJson(path, body) {
  const headers = { "Content-Type": "application/json" };
  return request(path, { method: "POST", headers, body: JSON.stringify(body) });
}

/** Wraps `job` so that one runs at a time, and calls made meanwhile become a single rerun. */
export function oneAtATime(job) {
  let running = false;
  let wanted = false;
  return async () => {
    wanted = true;
    if (running) return;
    running = true;
    try {
      while (wanted) {
        wanted = false;
        await job();
      }
    } finally {
      running = false;
    }
  };
}
