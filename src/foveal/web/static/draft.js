// Keeps the text and settings in the browser.
//
// A tab's own copy comes first, so that two tabs with two texts both survive a reload. The shared
// copy is what a new tab starts with.

const KEY = "foveal.draft.1";
const STORES = ["sessionStorage", "localStorage"];

export function loadDraft() {
  for (const store of STORES) {
    try {
      const draft = JSON.parse(window[store].getItem(KEY));
      if (draft) return draft;
    } catch {
      // Storage is switched off; saveDraft reports it.
    }
  }
  return {};
}

/** Returns whether the draft was stored. */
export function saveDraft(draft) {
  const json = JSON.stringify(draft);
  try {
    for (const store of STORES) window[store].setItem(KEY, json);
    return true;
  } catch {
    return false;
  }
}
