// Everything around the text: the panels, the line about the caret's word, and notices.

import { atCaret } from "./marks.js";
import { patchHtml, patchText } from "./patch.js";

const shown = new Map();
const notices = new Map();

/** Put each piece of HTML, which the server has escaped, into the element that has its id. */
export function showPanels(panels) {
  for (const [id, html] of Object.entries(panels)) {
    if (shown.get(id) === html) continue;
    patchHtml(document.getElementById(id), html);
    shown.set(id, html);
  }
}

export function describeCaret(marks, caret) {
  const word = atCaret(marks.words, caret);
  const sentence = atCaret(marks.sentences, caret);
  const facts = [
    word?.why,
    word && `native ${word.native.ms} ms, learner ${word.learner.ms} ms`,
    sentence && `${sentence.cefr} sentence`,
  ];
  setText("caret-word", word ? marks.text.slice(word.start, word.end) : "");
  setText("caret-facts", facts.filter(Boolean).join(" · "));
}

/** Show a message about `topic`, or with none, withdraw the last one. */
export function notify(topic, message) {
  if (message) notices.set(topic, message);
  else notices.delete(topic);
  setText("notice", [...new Set(notices.values())].join("\n"));
}

function setText(id, text) {
  patchText(document.getElementById(id), text);
}
