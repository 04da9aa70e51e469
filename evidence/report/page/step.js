// All that is shown of the chosen step.
'use strict';

/**
 * @param {Step} step
 * @returns {HTMLElement}
 */
function inputBadge({sent}) {
    if (sent === null) return element('span', {class: 'badge interrupted'}, 'Input may have been sent');
    return element('span', {class: `badge ${sent ? 'sent' : ''}`}, sent ? 'Input was sent' : 'No input was sent');
}

/**
 * @param {{expected: string, seen: string}} finding
 * @returns {HTMLElement}
 */
function expectedAndSeen({expected, seen}) {
    return element('dl', {class: 'finding'},
        element('dt', {}, 'expected'), element('dd', {}, expected), element('dt', {}, 'seen'), element('dd', {}, seen));
}

/**
 * @param {Step} step
 * @returns {HTMLElement}
 */
function guardsCard({guards = [], failure}) {
    const rows = ['account', 'revision', 'region', 'window'].map((name) => {
        const refusal = failure && failure.guard === name ? {...failure, held: false, how: ''} : null;
        const result = refusal || guards.find(({guard}) => guard === name);
        const status = !result || result.held === null ? 'skipped' : result.held ? 'passed' : 'failed';
        const means = result && result.held === null ? 'not checked:' : 'by';
        const how = !result ? 'not checked' : result.how && `${means} ${result.how}`;
        return element('li', {class: 'guard'},
            statusSign(status), element('b', {}, name), element('small', {}, how), result && expectedAndSeen(result));
    });
    return card('Guards', element('ul', {}, ...rows));
}

/**
 * @param {Step} step
 * @returns {Child}
 */
function missesCard({failure}) {
    if (!failure || failure.near_misses.length === 0) return null;
    return card('Near misses', element('ol', {class: 'misses'}, ...failure.near_misses.map(({what, why}, index) =>
        element('li', {}, element('span', {class: 'number'}, String(index + 1)),
            element('b', {}, what), element('p', {}, why)))));
}

/**
 * @param {Step} step
 * @returns {HTMLElement}
 */
function logCard({log = [], log_ms: times = [], ms, status}) {
    /** @type {(time: number, text: string) => HTMLElement} */
    const row = (time, text) => element('li', {}, element('time', {}, elapsed(time)), element('span', {}, text));
    const rows = [...log.map((text, index) => row(times[index], text)), row(ms, status)];
    return card('Call log', filled(element('ol', {class: 'log'}), rows));
}

/**
 * The step's lines, with a few around them.
 * @param {Run} run
 * @param {Step} step
 * @returns {Child}
 */
function scriptCard(run, step) {
    const lines = report.scripts[run.hash || ''][step.file || ''].replace(/^\ufeff/, '').trimEnd().split(/\r?\n/);
    const first = step.line - 1;
    if (lines[first] === undefined) return null;
    let end = first + 1;
    while (end < lines.length && lines[end].search(/\S/) > lines[first].search(/\S/)) ++end;
    const start = Math.max(0, first - 2);
    const rows = lines.slice(start, end + 2).map((text, index) => {
        const own = start + index >= first && start + index < end;
        return element('li', {class: own ? 'own' : ''},
            element('i', {}, String(start + index + 1)), element('span', {}, text));
    });
    return card(`${step.file || run.script}:${step.line}`, filled(element('ol', {class: 'code'}), rows));
}

/**
 * @param {Step} step
 * @param {View} shown
 * @param {(view: View) => void} choose
 * @returns {HTMLElement}
 */
function picturesCard(step, shown, choose) {
    const tabs = views.filter((view) => view.fits(step)).map((view) => {
        const attributes = {'aria-pressed': String(view === shown), title: `Key ${views.indexOf(view) + 1}`};
        const tab = element('button', attributes, view.name);
        tab.onclick = () => choose(view);
        return tab;
    });
    const legend = element('span', {class: 'legend'});
    const figures = element('div', {class: 'figures', 'aria-busy': 'true'});
    figures.onclick = ({target}) => {
        if (!(target instanceof HTMLCanvasElement)) return;
        for (const shot of figures.querySelectorAll('.shot')) shot.classList.toggle('enlarged');
    };
    const explain = () => Object.entries({target: 'target', point: 'point', change: 'difference', miss: 'near miss'})
        .filter(([kind]) => figures.querySelector(`.${kind}`))
        .forEach(([kind, meaning]) => legend.append(element('span', {class: kind}, meaning)));
    shown.draw(step)
        .catch((/** @type {Error} */ error) => [element('p', {class: 'empty'}, error.message)])
        .then((drawn) => {
            filled(figures, drawn).removeAttribute('aria-busy');
            explain();
        });
    return element('section', {class: 'card pictures'},
        element('div', {class: 'bar'}, element('div', {class: 'tabs'}, ...tabs), legend), figures);
}

/**
 * @param {Run} run
 * @param {Step} step
 * @param {View | null} chosen
 * @param {(view: View) => void} choose
 * @returns {HTMLElement[]}
 */
function stepParts(run, step, chosen, choose) {
    const heading = element('div', {class: 'heading'},
        statusSign(step.status), element('h2', {}, step.description),
        element('span', {class: `badge ${step.status}`}, step.reason ? `${step.status}: ${step.reason}` : step.status),
        inputBadge(step),
        step.reobserved && element('span', {class: 'badge reobserved'}, 're-observed'),
        element('a', {href: linkTo(run, step), title: 'A link to this step'},
            `Step ${step.number} of ${run.steps.length}`));
    const failure = step.failure && step !== stoppingStep(run) && card('Failure', expectedAndSeen(step.failure));
    return [
        heading,
        element('div', {class: 'wide'}, picturesCard(step, viewFor(step, chosen), choose), scriptCard(run, step)),
        element('div', {class: 'narrow'}, failure, missesCard(step), guardsCard(step), logCard(step)),
    ];
}
