// The card of one phrase. It shows at once what the page already knows, and the rest as it comes.

import { lookUp, post } from "../api.js";
import { all, byId, field, make, setText } from "../dom.js";
import { focusOn } from "../focus.js";
import { setMark, statusOf } from "../marks.js";
import { after, memo, remote } from "../memo.js";
import { bookModel, phraseModel } from "../models.js";
import { bookUnits, pageWords } from "../phrases.js";
import { openPage } from "../place.js";
import { cut } from "../settings.js";
import { state, update } from "../state.js";
import { kindOf } from "../wording.js";
import { bars } from "./heat.js";
import { quotes } from "./quotes.js";
import { scrollOwn } from "./scroll.js";
import { drawStatus } from "./status.js";

/** @import { Entry, Model, Unit, Word } from "../api.js" */
/** @import { Card } from "../state.js" */

/**
 * @typedef {Entry & { per_million: number, rank: number | null, example: string | null, related: Entry[],
 *   forms: { phrase: string }[], glosses: { text: string, source: string }[] }} Details
 */

const SENSES_SHOWN = 6;

// These are asked for each opening of a card, so opening it again tries again.
const detailsOf = remote(
  (signal, /** @type {Card} */ { entry }, /** @type {Model} */ model) =>
    /** @type {Promise<Details | null>} */ (lookUp(entry.id, model, signal)),
);
const wordsOf = remote(
  async (signal, /** @type {string} */ text, /** @type {Model} */ { name }) =>
    /** @type {Word[]} */ ((await post("predictability", { text, model: name }, signal)).words),
);

/** On a narrow screen the card lies over the lower part of the page. */
const isSheet = () => getComputedStyle(byId("card")).left === "0px";

function close() {
  const openers = state.card?.openers ?? [];
  update({ card: null });
  focusOn(...openers);
}

export function startCard() {
  byId("close-card").onclick = close;
  for (const button of all("#marking button")) {
    // A press never toggles, since another tab may just have made the same mark.
    button.onclick = () => state.card && setMark(state.card.entry, button.getAttribute("value") ?? "");
  }
  addEventListener("keydown", ({ key }) => {
    if (key === "Escape" && state.card && !all("dialog[open], :popover-open").length) close();
  });
  // A drag that scrolls the page ends with no such event.
  addEventListener("pointerup", ({ target }) => {
    const isOutside = target instanceof Element && !target.closest("#card, .phrase, .entries button, dialog");
    if (state.card && isOutside && isSheet()) close();
  });
}

/**
 * @param {string} title
 * @param {Node[]} content
 */
const section = (title, content) => (content.length ? [make("h3", {}, title), ...content] : []);

/** @param {Details} details */
function commonness({ per_million: rate, rank }) {
  if (!rate) return "Rare";
  const band = rate >= 50 ? "Very common" : rate >= 5 ? "Common" : rate >= 0.7 ? "Less common" : "Rare";
  const figure = rate.toLocaleString("en", { maximumSignificantDigits: 2 });
  return `${band}: ${figure} per million words${rank ? `, rank ${rank.toLocaleString("en")}` : ""}`;
}

const drawDetails = memo(
  (/** @type {Details | null | undefined} */ details, /** @type {string} */ meaning) => {
    const { glosses = [], forms = [], example, related = [] } = details ?? {};
    const others = glosses.filter(({ text }) => !`; ${meaning}; `.includes(`; ${text}; `));
    const senses = others.slice(0, SENSES_SHOWN).map(({ text }) => make("li", { dir: "auto" }, text));
    const sources = [...new Set(glosses.map(({ source }) => source))].join(", ");
    const written = forms.map(({ phrase }) => phrase).join(" · ");
    byId("card-details").replaceChildren(
      ...section("Other meanings", senses.length ? [make("ul", {}, ...senses)] : []),
      ...section("Example", example ? [make("p", { className: "example", dir: "auto" }, example)] : []),
      ...section("Forms", forms.length > 1 ? [make("p", { dir: "auto" }, written)] : []),
    );
    const links = related.map((entry) => {
      const onclick = () => update({ card: { entry, openers: state.card?.openers ?? [] } });
      return make("button", { dir: "auto", onclick }, entry.phrase);
    });
    const notes = [details && commonness(details), sources && `Meanings from: ${sources}`];
    byId("card-related").replaceChildren(
      ...section("Related", links.length ? [make("div", { className: "row" }, ...links)] : []),
      ...notes.flatMap((note) => (note ? make("p", { className: "quiet" }, note) : [])),
    );
  },
);

const drawBars = memo((/** @type {string} */ text, /** @type {Word[]} */ ...words) =>
  byId("card-bars").replaceChildren(
    ...section("How well each word is predicted", words.length ? [bars(text, words)] : []),
  ),
);

const drawUses = memo(
  (/** @type {Card} */ card, /** @type {Unit[][] | undefined} */ units, /** @type {number} */ least) => {
    const { total, shown } = quotes(card, units ?? [], least);
    const title = `${card.spans ? "Elsewhere in" : "In"} this text (${total})`;
    byId("card-uses").replaceChildren(...section(title, shown));
  },
);

/**
 * A use on the page is predicted by its neighbours there, as in the heat map. Any other stands alone.
 * @param {Card} card
 * @param {Details | null | undefined} details
 */
function predictions({ entry, spans }, details) {
  if (!spans) {
    const text = details?.forms[0]?.phrase ?? entry.phrase;
    const reply = details === undefined ? {} : after(phraseModel(entry.id), (model) => wordsOf(text, model));
    return { text, reply, words: reply.value ?? [] };
  }
  const reply = pageWords();
  const words = reply.value?.filter(({ span }) =>
    spans.some(([start, end]) => span[0] < end && span[1] > start),
  );
  return { text: openPage().text, reply, words: words ?? [] };
}

const bringForward = memo((/** @type {Card | null} */ card) => {
  if (!card) return;
  byId("card").scrollTop = 0;
  focusOn("card");
  if (!isSheet()) return;
  // The card grows as its parts come, up to half of the window.
  const [opener] = all(`main section:not([hidden]) [data-key="${CSS.escape(card.openers[0])}"]`);
  const covered = opener ? opener.getBoundingClientRect().bottom - innerHeight * 0.45 : 0;
  if (covered > 0) scrollOwn(covered);
});

/** @param {Card} card */
function fill(card) {
  const { id, phrase } = card.entry;
  const model = phraseModel(id);
  const details = after(model, (model) => detailsOf(card, model));
  const meaning = card.entry.gloss ?? details.value?.gloss ?? details.value?.glosses[0]?.text ?? "";
  const lack = details.value === undefined ? "" : "No dictionary here has a meaning for this phrase.";
  setText("card-phrase", phrase);
  setText("card-meaning", meaning || lack);
  byId("card-meaning").className = meaning ? "" : "quiet";
  setText("card-kind", kindOf({ ...details.value, ...card.entry }));
  for (const button of all("#marking [aria-pressed]")) {
    button.ariaPressed = String(statusOf(id) === button.getAttribute("value"));
  }
  field("unmark").hidden = !statusOf(id);

  const { text, reply, words } = predictions(card, details.value);
  const uses = model.value === bookModel().value ? bookUnits() : {};
  drawDetails(details.value, meaning);
  drawBars(text, ...words);
  drawUses(card, uses.value, cut());
  const error = details.error ?? reply.error ?? uses.error;
  drawStatus("card-status", { value: details.value, error }, "Looking it up…");
}

export function drawCard() {
  byId("card").hidden = !state.card;
  if (state.card) fill(state.card);
  bringForward(state.card);
}
