// Options, profiles and fallbacks carry an id in `_entry`. It tells the server which saved entry each one is, whatever
// its name or position has become, so that its keys and comments stay with it.

const LISTS = ["options", "profiles", "fallback_providers"];

let added = 0;

/** An entry that is none of the saved ones. */
export const newEntry = (fields = {}) => ({ _entry: `new-${++added}`, ...fields });

/** The id that an entry had when it was first drawn, by each that a save has given it since. */
const firstIds = new Map();

export const keyOf = ({ _entry }) => firstIds.get(_entry) ?? _entry;

export function marked(entry, isDefault) {
  const { _default, ...rest } = entry;
  return isDefault ? { ...rest, _default: true } : rest;
}

const listIn = (table) => LISTS.find((list) => Array.isArray(table?.[list]));

/** A saved section as its editor holds it: the default is a mark on an entry, where the file has a name. */
export function toDraft(saved) {
  const list = listIn(saved);
  return list ? { [list]: saved[list].map((entry) => marked(entry, entry.name === saved.default)) } : saved;
}

export function fromDraft(draft) {
  const list = listIn(draft);
  if (!list) return draft;
  return { [list]: draft[list].map((entry) => marked(entry, false)), default: draft[list].find((entry) => entry._default)?.name ?? null };
}

/** A save gives new ids to the entries that it changed. This passes them on to edits that were made in the meantime. */
export function withSavedIds(draft, sent, saved) {
  const lists = LISTS.filter((list) => Array.isArray(draft?.[list])).map((list) => {
    const [sentEntries, savedEntries] = [sent, saved].map((table) => [table?.[list] ?? []].flat());
    return [list, draft[list].map((entry) => {
      const at = sentEntries.findIndex(({ _entry }) => _entry === entry._entry);
      const next = at < 0
        ? { ...entry, ...newEntry() }
        : { ...withSavedIds(entry, sentEntries[at], savedEntries[at]), _entry: savedEntries[at]._entry };
      firstIds.set(next._entry, keyOf(entry));
      return next;
    })];
  });
  return lists.length > 0 ? { ...draft, ...Object.fromEntries(lists) } : draft;
}
