// Options, profiles and fallbacks carry an id in `_entry`. It tells the server which saved entry each one is, whatever
// its name or position has become, so that its keys and comments stay with it.

const LISTS = ["options", "profiles", "fallback_providers"];

let added = 0;

/** An entry that is none of the saved ones. */
export const newEntry = (fields = {}) => ({ _entry: `new-${++added}`, ...fields });

/** A save gives new ids to the entries that it changed. This passes them on to edits that were made in the meantime. */
export function withSavedIds(draft, sent, saved) {
  const lists = LISTS.filter((list) => Array.isArray(draft?.[list])).map((list) => {
    const [sentEntries, savedEntries] = [sent, saved].map((table) => [table?.[list] ?? []].flat());
    return [list, draft[list].map((entry) => {
      const at = sentEntries.findIndex(({ _entry }) => _entry === entry._entry);
      return at < 0
        ? { ...entry, ...newEntry() }
        : { ...withSavedIds(entry, sentEntries[at], savedEntries[at]), _entry: savedEntries[at]._entry };
    })];
  });
  return lists.length > 0 ? { ...draft, ...Object.fromEntries(lists) } : draft;
}
