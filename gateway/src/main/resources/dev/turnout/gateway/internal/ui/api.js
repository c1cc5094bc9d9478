// Requests to the gateway. The key stays in this tab, and travels in a header, which no other site can make us send.

import { useLayoutEffect, useState } from "./view.js";

const KEY = "turnout-key";

export const heldKey = () => sessionStorage.getItem(KEY);

export function holdKey(secret) {
  if (secret) sessionStorage.setItem(KEY, secret);
  else sessionStorage.removeItem(KEY);
}

export const looksLikeKey = (secret) => /^[ -~]+$/.test(secret);

/** The answer's JSON. Throws an Error with the gateway's message, and its status and code if it answered. */
export async function request(method, path, body, headers = {}) {
  const key = heldKey();
  let response;
  let answer;
  try {
    response = await fetch(path, {
      method,
      headers: { "content-type": "application/json", ...(key && { "x-turnout-key": key }), ...headers },
      body: body && JSON.stringify(body),
    });
    answer = await response.json();
  } catch (cause) {
    throw new Error("Turnout does not answer. Is it still running?", { cause });
  }
  if (response.ok) return answer;
  throw Object.assign(new Error(answer.error.message), { status: response.status, code: answer.error.code });
}

/**
 * The answer at a path, asked again every so many seconds while the tab is in view. A slow answer is asked for less
 * often. Until a new path has answered, the old one's data is returned as stale.
 * @param {string | null} path
 * @returns {{ data?: any, error?: Error, stale: boolean, refresh: () => void }}
 */
export function useAnswer(path, seconds = 0) {
  const [state, setState] = useState({});
  const [round, setRound] = useState(0);
  useLayoutEffect(() => {
    let timer;
    let wanted = path != null;
    async function ask() {
      const start = performance.now();
      if (!timer || !document.hidden) {
        try {
          const data = await request("GET", path);
          if (wanted) setState({ path, data });
        } catch (error) {
          if (wanted) setState((last) => ({ path, error, data: last.path === path ? last.data : undefined }));
          if (error.status === 401) dispatchEvent(new Event("turned-away"));
        }
      }
      if (wanted && seconds) timer = setTimeout(ask, Math.max(seconds * 1000, 4 * (performance.now() - start)));
    }
    if (wanted) ask();
    return () => {
      wanted = false;
      clearTimeout(timer);
    };
  }, [path, seconds, round]);
  return { ...state, stale: state.path !== path, refresh: () => setRound((last) => last + 1) };
}

/**
 * Runs one action at a time, and keeps what came of the last: its error, or the words that it returned.
 * @returns {{ done?: unknown, error?: Error, run: (action: () => Promise<unknown>) => Promise<void>, clear: () => void }}
 */
export function useAction() {
  const [state, setState] = useState({});
  async function run(action) {
    if (state.busy) return;
    setState({ busy: true });
    try {
      setState({ done: await action() });
    } catch (error) {
      setState({ error });
    }
  }
  return { ...state, run, clear: () => setState({}) };
}
