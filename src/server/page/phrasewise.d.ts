/**
 * Finds and underlines the phrases in `element`. Call it again after the element's text changes.
 * To change the look, style `::highlight(phrasewise)`.
 * @param {Element} element
 * @param {Options} [options]
 * @returns {Promise<Highlighting>}
 */
export function highlight(element: Element, options?: Options): Promise<Highlighting>;
export type Phrase = {
    /**
     * Stable across retraining. `GET /lexicon/{id}` tells more.
     */
    id: string;
    /**
     * Its natural form, such as "look up".
     */
    phrase: string;
    kind: "phrase" | "name";
    /**
     * From 0 to 1.
     */
    score: number;
    /**
     * How often the training corpus has it.
     */
    count: number;
    /**
     * One range for each stretch of its words.
     */
    ranges: Range[];
};
export type Options = {
    onClick?: ((phrase: Phrase, event: MouseEvent) => void) | undefined;
    /**
     * The default is where this module came from.
     */
    server?: string | undefined;
    /**
     * An API key.
     */
    key?: string | undefined;
    model?: string | undefined;
    minScore?: number | undefined;
    /**
     * Whether to highlight names too.
     */
    names?: boolean | undefined;
    /**
     * Phrases to find wherever they occur.
     */
    always?: string[] | undefined;
    /**
     * Phrases or ids to leave out.
     */
    never?: string[] | undefined;
    signal?: AbortSignal | undefined;
};
export type Highlighting = {
    /**
     * In text order.
     */
    phrases: Phrase[];
    /**
     * Takes the highlights and the listener away.
     */
    remove: () => void;
};
/**
 * A text node's place in the text.
 */
export type Run = {
    node: Text;
    start: number;
    data: string;
};
