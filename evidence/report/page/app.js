// What the reader has chosen, and the ways to choose. The address holds the run and the step.
'use strict';

const filterField = /** @type {HTMLInputElement} */ (byId('filter'));

const chosen = {
    run: /** @type {Run | undefined} */ (undefined),
    step: /** @type {Step | undefined} */ (undefined),
    view: /** @type {View | null} */ (null),
    status: '',
};

/**
 * Whether each word of the filter is in one of the texts.
 * @param {(string | null | undefined)[]} texts
 * @returns {boolean}
 */
function passesFilter(texts) {
    const all = texts.join(' ').toLowerCase();
    return filterField.value.toLowerCase().split(/\s+/).every((word) => all.includes(word));
}

/**
 * @param {Run} run
 * @returns {Step[]}
 */
function listedSteps(run) {
    return run.steps.filter((step) => passesFilter([run.title, run.name, step.description, step.status, step.reason,
        step.reobserved ? 're-observed' : '']));
}

/** @returns {Run[]} */
function listedRuns() {
    return report.runs.filter((run) => (chosen.status === '' || run.status === chosen.status) &&
        (passesFilter([run.title, run.name, run.status, run.reason]) || listedSteps(run).length > 0));
}

/** @returns {void} */
function showCounts() {
    const statuses = [...new Set(report.runs.map(({status}) => status))];
    filled(byId('counts'), statuses.map((status) => {
        const count = report.runs.filter((run) => run.status === status).length;
        const button = element('button', {'aria-pressed': 'false'}, statusSign(status), `${count} ${status}`);
        button.onclick = () => {
            chosen.status = chosen.status === status ? '' : status;
            for (const each of byId('counts').children) {
                each.setAttribute('aria-pressed', String(each === button && chosen.status !== ''));
            }
            applyFilter();
        };
        return button;
    }));
}

/** @returns {void} */
function showLists() {
    const open = chosen.run;
    const steps = open ? listedSteps(open) : [];
    const rows = listedRuns().flatMap((run) =>
        [runRow(run), ...(run === open ? steps.map((step) => stepRow(run, step)) : [])]);
    filled(byId('runs'), rows.length > 0 ? rows : [element('p', {class: 'empty'}, 'No runs to show.')]);
    filled(byId('filmstrip'), open ? framesOf(open, steps) : []);
}

/** @returns {void} */
function markChosenLinks() {
    for (const link of document.querySelectorAll('[aria-current]')) link.removeAttribute('aria-current');
    if (!chosen.run) return;
    for (const address of [linkTo(chosen.run), linkTo(chosen.run, chosen.step)]) {
        for (const link of document.querySelectorAll(`:is(#runs, #filmstrip) [href="${address}"]`)) {
            link.setAttribute('aria-current', 'true');
            link.scrollIntoView({block: 'nearest', inline: 'center'});
        }
    }
}

/**
 * @param {View | null} view
 * @returns {void}
 */
function showStep(view = chosen.view) {
    chosen.view = view;
    filled(byId('step'), chosen.run && chosen.step ? stepParts(chosen.run, chosen.step, view, showStep) : []);
}

/** @returns {void} */
function followAddress() {
    const address = new URLSearchParams(location.hash.slice(1));
    const run = report.runs.find((each) => runKey(each) === address.get('run')) || report.runs[0];
    if (!run || run !== chosen.run) {
        chosen.run = run;
        showLists();
        if (!run) return;
        document.title = `${run.status}: ${run.title} · stillclick`;
        filled(byId('verdict'), [verdictOf(run)]);
        filled(byId('output'), outputParts(run));
    }
    chosen.step = run.steps.find(({number}) => String(number) === address.get('step')) ||
        stoppingStep(run) || listedSteps(run)[0];
    showStep();
    markChosenLinks();
}

/**
 * Keys leave no trail for the browser's Back button.
 * @param {Run | undefined} run
 * @param {Step} [step]
 * @returns {void}
 */
function goTo(run, step) {
    if (!run) return;
    history.replaceState(null, '', linkTo(run, step));
    followAddress();
}

/** @returns {void} */
function applyFilter() {
    const runs = listedRuns();
    if (runs.length > 0 && !runs.some((run) => run === chosen.run)) return goTo(runs[0]);
    showLists();
    markChosenLinks();
}

/**
 * @template Item
 * @param {Item[]} items
 * @param {Item | undefined} current
 * @param {number} offset
 * @returns {Item | undefined}
 */
function neighbour(items, current, offset) {
    const index = items.findIndex((item) => item === current);
    return items[index < 0 ? 0 : index + offset];
}

/**
 * @param {number} offset
 * @returns {void}
 */
function moveByStep(offset) {
    const step = chosen.run && neighbour(listedSteps(chosen.run), chosen.step, offset);
    if (step) goTo(chosen.run, step);
}

/** @returns {void} */
function switchTheme() {
    const style = document.documentElement.style;
    const preferred = matchMedia('(prefers-color-scheme: dark)').matches ? 'dark' : 'light';
    style.colorScheme = (style.colorScheme || preferred) === 'dark' ? 'light' : 'dark';
}

/** @type {Record<string, () => void>} */
const keyActions = {
    ArrowDown: () => moveByStep(1),
    ArrowUp: () => moveByStep(-1),
    j: () => moveByStep(1),
    k: () => moveByStep(-1),
    n: () => goTo(neighbour(listedRuns(), chosen.run, 1)),
    p: () => goTo(neighbour(listedRuns(), chosen.run, -1)),
    f: () => goTo(chosen.run),
    m: () => document.body.classList.toggle('unmarked'),
    t: switchTheme,
    '/': () => filterField.focus(),
    '?': () => /** @type {HTMLDialogElement} */ (byId('keys')).showModal(),
    ...Object.fromEntries(views.map((view, index) => [index + 1, () => showStep(view)])),
};

addEventListener('keydown', (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || byId('keys').hasAttribute('open')) return;
    if (event.target === filterField && !event.key.startsWith('Arrow')) {
        if (event.key === 'Enter') filterField.blur();
    } else if (keyActions[event.key]) {
        event.preventDefault();
        keyActions[event.key]();
    }
});
addEventListener('hashchange', followAddress);
filterField.oninput = applyFilter;
byId('theme').onclick = switchTheme;
byId('help').onclick = keyActions['?'];
showCounts();
followAddress();
