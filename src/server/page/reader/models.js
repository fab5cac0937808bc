// The server's models, and which of them reads the open book.

import { get, post } from "./api.js";
import { isKeyMissing } from "./key.js";
import { after, remote } from "./memo.js";
import { amend } from "./shelf.js";
import { state, update } from "./state.js";

/** @import { Model, Models } from "./api.js" */
/** @import { Book } from "./book.js" */
/** @import { Reply } from "./memo.js" */

/** @returns {Promise<Models>} */
async function fetchModels() {
  /** @type {{ models: (Model & { facts: { language: string } | null })[], default_min_score: number }} */
  const { models, default_min_score } = await get("models");
  const all = models.flatMap(({ name, version, facts }) =>
    facts ? [{ name, version, language: facts.language }] : [],
  );
  if (!all.length) throw new Error("The server has no model that it can load. Its log says why.");
  return { all, defaultCut: default_min_score };
}

const firstModels = remote(fetchModels);

/** @returns {Reply<Models>} */
export const models = () => (state.models ? { value: state.models } : firstModels());

/** Takes up models that were trained or replaced meanwhile. Nobody asked, so a failure is not told. */
export async function refreshModels() {
  const { value, error } = models();
  if (document.hidden || isKeyMissing() || !(value || error)) return;
  const fresh = await fetchModels().catch(() => null);
  if (!fresh || JSON.stringify(fresh) === JSON.stringify(models().value)) return;
  update({ models: fresh, tries: state.tries + 1 });
}

// It is not aborted, because the shelf wants the language even if another book is open by then.
const detected = remote(async (_, /** @type {Book} */ book, /** @type {Model[]} */ all) => {
  const { name } = (await post("segment", { text: book.excerpt() })).model;
  const named = (/** @type {Model} */ model) => model.name === name;
  const model = all.find(named) ?? (await fetchModels()).all.find(named);
  if (!model) throw new Error("The text's language could not be told. Choose it in the options.");
  amend(book.id, { language: model.language });
  return model;
});

/**
 * The model that the learner chose for a book, if the server still has it.
 * @param {string} id
 */
export const chosenModel = (id) =>
  models().value?.all.find(({ name }) => name === state.shelf.get(id)?.model);

/** @returns {Reply<Model>} */
export const bookModel = () =>
  after(models(), ({ all }) => {
    const chosen = chosenModel(state.book.id);
    return chosen ? { value: chosen } : detected(state.book, all);
  });

/**
 * Whether a phrase is in a model's language. An id starts with the language's code and a space, in Base64.
 * @param {Model} model
 * @param {string} id
 */
export const canHave = ({ language }, id) => id.startsWith(btoa(`${language.split("-")[0]} `).slice(0, 4));

/**
 * The model to ask about a phrase. A marked one need not be in the open book's language.
 * @param {string} id
 * @returns {Reply<Model>}
 */
export const phraseModel = (id) =>
  after(bookModel(), (own) => ({
    value: [own, ...(models().value?.all ?? [])].find((model) => canHave(model, id)) ?? own,
  }));
