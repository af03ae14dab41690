// Paints the marks behind the text area.
//
// The text area is never touched, so caret, selection, undo and input methods stay the browser's
// own. Behind it lies an invisible copy of the text, one element a line. Marks are CSS highlights
// on that copy: elements around words would round their widths and make some lines wrap elsewhere.

import { overlapping } from "./marks.js";
import { firstIndex, sharedEnds } from "./offsets.js";

const HIGHLIGHTS = ["heat-1", "heat-2", "heat-3", "heat-4", "hard"];

export const canPaint = "highlights" in CSS;

export class Backdrop {
  #element;
  #texts = [];
  #lines = [];

  constructor(element) {
    this.#element = element;
  }

  /** Copy `text`, touching only the lines that changed. */
  setText(text) {
    const texts = text.split("\n");
    let { head, tail } = sharedEnds(this.#texts, texts);
    const stop = this.#lines.length - tail;
    // Lines are reused where they can be, for the reason given in patch.js.
    for (; head < stop && head < texts.length - tail; head++) {
      this.#lines[head].node.data = texts[head];
    }
    const fragment = document.createDocumentFragment();
    const added = texts.slice(head, texts.length - tail).map((line) => {
      const element = fragment.appendChild(document.createElement("div"));
      return { element, node: element.appendChild(new Text(line)) };
    });
    for (const line of this.#lines.slice(head, stop)) line.element.remove();
    this.#element.insertBefore(fragment, this.#lines[stop]?.element ?? null);
    this.#lines = this.#lines.slice(0, head).concat(added, this.#lines.slice(stop));
    this.#texts = texts;
    let start = 0;
    for (const line of this.#lines) {
      line.start = start;
      line.end = start + line.node.length;
      start = line.end + 1;
    }
  }

  /** Paint the lines within `reach` pixels of the window, so that cost does not grow with length. */
  paint(marks, { reader, target }, reach = innerHeight / 2) {
    if (!canPaint) return;
    const box = (line) => line.element.getBoundingClientRect();
    const first = firstIndex(this.#lines, (line) => box(line).bottom > -reach);
    const stop = firstIndex(this.#lines, (line) => box(line).top > innerHeight + reach);
    const painted = new Map(HIGHLIGHTS.map((name) => [name, new Highlight()]));
    for (const line of this.#lines.slice(first, stop)) {
      for (const word of overlapping(marks.words, line.start, line.end)) {
        painted.get(`heat-${word[reader].heat}`)?.add(new StaticRange(partOf(word, line)));
      }
      for (const sentence of overlapping(marks.sentences, line.start, line.end)) {
        // CEFR names sort in the order of their levels.
        if (sentence.cefr > target) painted.get("hard").add(new StaticRange(partOf(sentence, line)));
      }
    }
    for (const [name, highlight] of painted) CSS.highlights.set(name, highlight);
  }

  /** Scroll the place at `offset` to the middle of the view. */
  reveal(offset) {
    const line = this.#lines[firstIndex(this.#lines, ({ end }) => end >= offset)];
    const range = new Range();
    range.setStart(line.node, offset - line.start);
    const pin = this.#element.appendChild(document.createElement("span"));
    const top = range.getBoundingClientRect().top - this.#element.getBoundingClientRect().top;
    Object.assign(pin.style, { position: "absolute", top: `${top}px`, height: "1lh" });
    pin.scrollIntoView({ block: "center" });
    pin.remove();
  }
}

function partOf(span, line) {
  return {
    startContainer: line.node,
    startOffset: Math.max(span.start, line.start) - line.start,
    endContainer: line.node,
    endOffset: Math.min(span.end, line.end) - line.start,
  };
}
