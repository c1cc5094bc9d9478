// Who is looking, and the form that asks for a key.

import { heldKey, holdKey, looksLikeKey, request, useAction } from "./api.js";
import { colourFirst } from "./format.js";
import { Dialog, Problem } from "./parts.js";
import { createContext, html, useContext, useLayoutEffect, useState } from "./view.js";

const STRANGER = { stranger: true };
const Access = createContext();

/**
 * The caller; `signOut`; and `unlocked`, which runs an action that changes things, after asking for a key if need be.
 * It resolves to the action's result, or to undefined if no key was given.
 */
export const useAccess = () => useContext(Access);

/** A link may carry the token after a "#", which no server is sent. It is not left in the address bar. */
function takeTokenFromLink() {
  const token = new URLSearchParams(location.hash.slice(1)).get("token");
  if (token == null) return;
  if (looksLikeKey(token)) holdKey(token);
  history.replaceState(null, "", location.pathname + location.search);
}

export function WithAccess({ children }) {
  const [caller, setCaller] = useState();
  const [error, setError] = useState();
  const [waiting, setWaiting] = useState();
  async function identify() {
    takeTokenFromLink();
    try {
      setCaller(await request("GET", "/api/ui/caller"));
    } catch (failure) {
      if (failure.status === 401) setCaller(STRANGER);
      else setError(failure);
    }
  }
  useLayoutEffect(() => {
    identify();
    addEventListener("turned-away", identify);
    addEventListener("hashchange", identify);
  }, []);
  if (!caller) return html`<${Problem} error=${error} />`;
  colourFirst(caller.models ?? []);

  const settle = (unlocked) => {
    waiting.resolve(unlocked);
    setWaiting(null);
  };
  const access = {
    caller,
    setCaller,
    signedIn: Boolean(heldKey() && (caller.key || caller.may_change_settings)),
    signOut() {
      holdKey(null);
      identify();
    },
    async unlocked(action) {
      if (caller.may_change_settings) {
        try {
          return await action();
        } catch (failure) {
          // After a restart, the token that this tab holds is no longer the one.
          if (failure.status !== 401 && failure.status !== 403) throw failure;
        }
      }
      return (await new Promise((resolve) => setWaiting({ resolve }))) ? action() : undefined;
    },
  };
  return html`
    <${Access.Provider} value=${access}>
      ${children}
      ${waiting && html`
        <${Dialog} title="Unlock changes" onClose=${() => settle(false)}>
          <${KeyForm} needs="may_change_settings" onAccepted=${() => settle(true)} />
        <//>`}
    <//>`;
}

/** `needs` is the property that the new caller must have, if any. */
export function KeyForm({ needs, onAccepted }) {
  const { setCaller } = useAccess();
  const trial = useAction();
  function submit(event) {
    event.preventDefault();
    const secret = event.target.elements.secret.value.trim();
    trial.run(async () => {
      const caller = looksLikeKey(secret) && (await request("GET", "/api/ui/caller", null, { "x-turnout-key": secret }));
      if (!caller || (needs && !caller[needs])) {
        throw new Error("That is neither an admin's key nor the settings token. Each start of Turnout has a new token.");
      }
      holdKey(secret);
      setCaller(caller);
      onAccepted?.();
    });
  }
  return html`
    <form class="stack key-form" onSubmit=${submit}>
      <p>
        Enter ${needs ? "an admin's key" : "a key"}, or the settings token that <code>turnout serve</code> or${" "}
        <code>turnout ui</code> printed when it started. It is kept in this tab only.
      </p>
      <label class="field">
        <span>Key or token</span>
        <input name="secret" type="password" autocomplete="off" required autofocus />
      </label>
      <${Problem} error=${trial.error} />
      <div><button class="primary">Unlock</button></div>
    </form>`;
}
