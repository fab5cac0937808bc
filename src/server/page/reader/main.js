// Starts the page: restores what the browser kept, and draws the views whenever the state changes.

import { carryOver } from "./carry-over.js";
import { all, byId } from "./dom.js";
import { keepingFocus } from "./focus.js";
import { renewMarks, restoreMarks } from "./marks.js";
import { memo } from "./memo.js";
import { models, refreshModels } from "./models.js";
import { restoreSettings } from "./settings.js";
import { restoreShelf } from "./shelf.js";
import { drawWith, show, state } from "./state.js";
import { startAdding } from "./views/add.js";
import { drawCard, startCard } from "./views/card.js";
import { drawLexicon, startLexicon } from "./views/lexicon.js";
import { drawMarks, startMarks } from "./views/marks.js";
import { drawOptions, startOptions } from "./views/options.js";
import { drawRead, startRead } from "./views/read.js";
import { drawScroll, startScroll } from "./views/scroll.js";
import { drawShelf } from "./views/shelf.js";
import { drawNotice, startNotice } from "./views/status.js";
import { drawStudy, startStudy } from "./views/study.js";

/** @type {Record<string, () => void>} */
const VIEWS = { shelf: drawShelf, read: drawRead, study: drawStudy, lexicon: drawLexicon, marks: drawMarks };
/** The milliseconds between two looks for new models. */
const MODELS_EVERY = 30_000;

const drawTabs = memo((/** @type {string} */ view, /** @type {string} */ title) => {
  document.title = `${title} · Phrasewise`;
  document.body.dataset.view = view;
  for (const link of all("nav a"))
    link.ariaCurrent = link.getAttribute("href") === `#${view}` ? "page" : null;
  for (const name in VIEWS) byId(`${name}-view`).hidden = name !== view;
});

// Each list of models may hold phrases that the last one lacked. A failure leaves the marks as they were.
const renewFor = memo((/** @type {unknown} */ listed) => listed && renewMarks().catch(() => {}));

function draw() {
  drawTabs(state.view, state.book.title);
  VIEWS[state.view]();
  drawOptions();
  drawScroll();
  drawCard();
  drawNotice();
  renewFor(models().value);
}

function followLink() {
  const view = Object.keys(VIEWS).find((name) => location.hash === `#${name}`) ?? "read";
  // An unknown link must not stay in the history, where Back would meet it again.
  if (location.hash) history.replaceState(null, "", `#${view}`);
  show(view, { notice: null });
}

followLink();
restoreSettings();
restoreMarks();
await restoreShelf();
await carryOver();

startAdding();
startCard();
startLexicon();
startMarks();
startNotice();
startOptions();
startRead();
startScroll();
startStudy();
addEventListener("hashchange", followLink);
for (const event of ["hashchange", "focus"]) addEventListener(event, refreshModels);
setInterval(refreshModels, MODELS_EVERY);
drawWith(() => keepingFocus(draw));
