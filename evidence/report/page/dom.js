// Small helpers that the other scripts share. No script here parses markup, so an app's text stays text.
'use strict';

/** @typedef {Node | string | false | null | undefined} Child */

/**
 * @param {(Child)[]} children
 * @returns {(Node | string)[]}
 */
function present(children) {
    return children.flatMap((child) => (child ? [child] : []));
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string>} attributes
 * @param {...Child} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
function element(tag, attributes = {}, ...children) {
    const made = document.createElement(tag);
    for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
    made.append(...present(children));
    return made;
}

/**
 * For lists that may be too long to pass as arguments.
 * @template {HTMLElement} Parent
 * @param {Parent} parent
 * @param {Node[]} children
 * @returns {Parent}
 */
function filled(parent, children) {
    parent.replaceChildren();
    for (const child of children) parent.append(child);
    return parent;
}

/**
 * @param {string} id
 * @returns {HTMLElement}
 */
function byId(id) {
    return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * @param {string} title
 * @param {...Child} children
 * @returns {HTMLElement}
 */
function card(title, ...children) {
    return element('section', {class: 'card'}, element('h3', {}, title), ...children);
}

/**
 * @param {string} status
 * @returns {HTMLElement}
 */
function statusSign(status) {
    /** @type {Record<string, string>} */
    const signs = {passed: '✓', failed: '✕', error: '✕', skipped: '–', running: '…'};
    return element('span', {class: `sign ${status}`, role: 'img', 'aria-label': status}, signs[status] || '!');
}

/**
 * @param {number} ms
 * @returns {string}
 */
function elapsed(ms) {
    return ms >= 1000 ? `${(ms / 1000).toFixed(1)} s` : `${ms.toFixed(ms < 10 ? 1 : 0)} ms`;
}

/**
 * @param {number} count
 * @param {string} noun
 * @returns {string}
 */
function counted(count, noun) {
    return `${count} ${noun}${count === 1 ? '' : 's'}`;
}

/** @type {ReportData} */
const report = JSON.parse(byId('data').textContent || '');

/**
 * A run's number in the store, so that a link outlasts a new report, or else its place in this one.
 * @param {Run} run
 * @returns {string}
 */
function runKey(run) {
    return run.run ? String(run.run) : `unstored-${report.runs.indexOf(run)}`;
}

/**
 * @param {Run} run
 * @param {Step} [step]
 * @returns {string}
 */
function linkTo(run, step) {
    return `#run=${runKey(run)}${step ? `&step=${step.number}` : ''}`;
}
