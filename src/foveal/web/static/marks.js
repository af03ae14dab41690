// The scored words and sentences of a text, kept in place while it is edited.

import { firstIndex, sharedEnds, utf16Offsets } from "./offsets.js";

export class Marks {
  /** `sentences` are the rows that the server sent for `text`. */
  constructor(text = "", sentences = []) {
    const at = utf16Offsets(text);
    this.text = text;
    this.sentences = sentences.map(([start, end, cefr]) => ({
      start: at(start),
      end: at(end),
      cefr,
    }));
    this.words = sentences.flatMap(([from, , , words]) =>
      JSON.parse(words).map(([start, end, nativeMs, nativeHeat, learnerMs, learnerHeat, why]) => ({
        start: at(from + start),
        end: at(from + end),
        native: { ms: nativeMs, heat: nativeHeat },
        learner: { ms: learnerMs, heat: learnerHeat },
        why,
      })),
    );
  }

  /** Move the marks to their places in an edited text. Those of deleted text become empty. */
  follow(text) {
    if (text === this.text) return;
    const { head, tail } = sharedEnds(this.text, text);
    const oldEnd = this.text.length - tail;
    const growth = text.length - this.text.length;
    for (const spans of [this.words, this.sentences]) {
      for (const span of spans) {
        if (span.start >= head) span.start = Math.max(span.start, oldEnd) + growth;
        if (span.end > head) span.end = span.end > oldEnd ? span.end + growth : head;
        span.end = Math.max(span.start, span.end);
      }
    }
    this.text = text;
  }
}

/** The spans that overlap the stretch from `start` to `end`. */
export function overlapping(spans, start, end) {
  const first = firstIndex(spans, (span) => span.end > start);
  const stop = firstIndex(spans, (span) => span.start >= end);
  return spans.slice(first, stop).filter((span) => span.end > span.start);
}

/** The span that holds or touches a caret, if any. */
export function atCaret(spans, caret) {
  return overlapping(spans, caret - 1, caret + 1).at(-1);
}
