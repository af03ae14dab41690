// The live editor: connects the text area to the server, the marks and the panels.

import { Backdrop, canPaint } from "./backdrop.js";
import { loadDraft, saveDraft } from "./draft.js";
import { downloadReport, onFile, readProse } from "./files.js";
import { Marks } from "./marks.js";
import { describeCaret, notify, showPanels } from "./panels.js";
import { oneAtATime, postJson, request, Unreachable } from "./requests.js";

const RATING_PAUSE_MS = 700;
const SLOW_MS = 400;
const RETRY_MS = 2000;

const byId = (id) => document.getElementById(id);
const area = byId("text");
const controls = byId("controls");
const backdrop = new Backdrop(byId("backdrop"));
let marks = new Marks();
let saved = true;
let seen;
let nextRequest;

const settings = () => Object.fromEntries(new FormData(controls));
// Half of a surrogate pair is not Unicode. Its replacement has the same length, so offsets hold.
const currentText = () => area.value.toWellFormed();

function paint() {
  backdrop.paint(marks, settings());
  describeCaret(marks, area.selectionStart);
}

function later(job, delay) {
  clearTimeout(nextRequest);
  nextRequest = setTimeout(job, delay);
}

const score = oneAtATime(async () => {
  const text = currentText();
  const fading = setTimeout(() => document.body.classList.add("stale"), SLOW_MS);
  try {
    const view = await (await postJson("editor/view", { text })).json();
    marks = new Marks(text, view.sentences);
    marks.follow(currentText());
    showPanels(view.panels);
    paint();
    notify("score");
    document.body.classList.remove("stale");
    if (text !== currentText()) return;
    byId("summary").ariaBusy = "false";
    later(rate, RATING_PAUSE_MS);
  } catch (error) {
    notify("score", error.message);
    document.body.classList.add("stale");
    if (error instanceof Unreachable) later(score, RETRY_MS);
  } finally {
    clearTimeout(fading);
  }
});

// Ratings look at the whole text, so they wait for a pause and never hold up the marks.
const rate = oneAtATime(async () => {
  const text = currentText();
  try {
    const view = await (await postJson("editor/quality", { text })).json();
    if (text !== currentText()) return;
    showPanels(view.panels);
    byId("quality").ariaBusy = "false";
    notify("rate");
  } catch (error) {
    if (error instanceof Unreachable) later(score, RETRY_MS);
    else notify("rate", error.message);
  }
});

function save() {
  saved = saveDraft({ text: area.value, ...settings() });
  notify("save", !saved && "This browser would not store the text. Copy it before you leave.");
}

function refresh() {
  seen = area.value;
  clearTimeout(nextRequest);
  score();
  byId("summary").ariaBusy = byId("quality").ariaBusy = "true";
  backdrop.setText(area.value);
  area.scrollTop = 0; // it may have scrolled inside itself before the backdrop made room
  marks.follow(currentText());
  paint();
}

/** Replace the text in a step that the user can undo, which setting its value is not. */
function replaceText(text) {
  area.focus();
  area.select();
  // Chromium's insertText slows with each line; other browsers may have no insertHTML here.
  document.execCommand("insertHTML", false, text.replaceAll("&", "&amp;").replaceAll("<", "&lt;"));
  if (area.value !== text.replace(/\r\n?/g, "\n")) {
    area.select();
    document.execCommand("insertText", false, text);
  }
  select({ start: 0, end: 0 });
}

function select({ start, end }) {
  area.focus({ preventScroll: true });
  area.setSelectionRange(start, end);
  backdrop.reveal(start);
}

/** A panel's link selects its sentence; a word's link selects that word's next use. */
function followLink(event) {
  const link = event.target.closest('a[href^="#sentence-"]');
  if (!link) return;
  event.preventDefault();
  const forms = link.dataset.forms?.split("|") ?? [];
  const uses = marks.words.filter((word) => forms.includes(marks.text.slice(word.start, word.end)));
  const sentence = marks.sentences[link.getAttribute("href").split("-")[1] - 1];
  const span = uses.find((word) => word.start > area.selectionStart) ?? uses[0] ?? sentence;
  if (span) select(span);
}

/** Run something that the user asked for, and say so if it fails. */
async function attempt(action) {
  notify("action");
  document.body.classList.add("waiting");
  await action().catch((error) => notify("action", error.message));
  document.body.classList.remove("waiting");
}

area.addEventListener("input", () => {
  if (area.value === seen) return; // one insertion can fire an event for each of its lines
  refresh();
  save();
  notify("action");
});
controls.addEventListener("change", () => {
  paint();
  save();
});
document.addEventListener("selectionchange", () => describeCaret(marks, area.selectionStart));
document.addEventListener("click", followLink);
addEventListener("scroll", paint, { capture: true, passive: true });
addEventListener("resize", paint);
addEventListener("beforeprint", () => backdrop.paint(marks, settings(), Infinity));
addEventListener("beforeunload", (event) => saved || event.preventDefault());

onFile(byId("picker"), (file) =>
  attempt(async () => {
    const { text, unread } = await readProse(file);
    if (!text.trim()) throw new Error(`${file.name} holds no prose.`);
    replaceText(text);
    notify("action", unread && `${file.name}: ${unread}`);
  }),
);
byId("open").addEventListener("click", () => byId("picker").click());
byId("example").addEventListener("click", () =>
  attempt(async () => replaceText(await (await request("static/example.txt")).text())),
);
byId("download").addEventListener("click", () =>
  attempt(() => downloadReport({ text: currentText(), ...settings() })),
);

const { text = "", ...chosen } = loadDraft();
for (const [name, value] of Object.entries(chosen)) controls.elements[name].value = value;
area.value = text;
area.setSelectionRange(0, 0);
notify("browser", !canPaint && "This browser is too old to paint marks on the text.");
refresh();
