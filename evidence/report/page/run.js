// What is shown of a whole run: its verdict, its steps as a list and as a filmstrip, and the app's output.
'use strict';

/**
 * @param {Run} run
 * @returns {Step | undefined}
 */
function stoppingStep(run) {
    if (run.status === 'passed') return undefined;
    return [...run.steps].reverse().find(({status}) => status !== 'passed' && status !== 'skipped');
}

/**
 * @param {Run} run
 * @returns {string}
 */
function stepCounts({steps}) {
    const skipped = steps.filter(({status}) => status === 'skipped').length;
    const reobserved = steps.filter((step) => step.reobserved).length;
    return [counted(steps.length, 'step'), skipped && `${skipped} skipped`, reobserved && `${reobserved} re-observed`]
        .filter(Boolean).join(', ');
}

/**
 * @param {Run} run
 * @returns {HTMLElement}
 */
function verdictOf(run) {
    const step = stoppingStep(run);
    const failure = run.status === 'failed' && step && step.failure;
    const word = run.status === 'error' ? 'Could not run' : run.status[0].toUpperCase() + run.status.slice(1);
    const facts = run.run ? [run.name, `${run.title}, version ${run.version}`, `run ${run.run}`, stepCounts(run),
        elapsed(run.ms || 0), new Date(run.time || '').toLocaleString()] : [];
    return element('div', {class: `verdict ${run.status}`},
        element('h2', {}, element('strong', {}, word),
            step ? ` at line ${step.line}${step.file ? ` of ${step.file}` : ''}: ` : `: ${run.name || run.title}`,
            step && element('a', {href: linkTo(run, step)}, step.description),
            run.reason && element('code', {}, run.reason)),
        failure ? expectedAndSeen(failure) : run.message && element('pre', {}, run.message),
        element('p', {class: 'facts'}, facts.filter(Boolean).join(' · ')));
}

/**
 * @param {Run} run
 * @returns {HTMLElement[]}
 */
function outputParts({run, app_output: output, head}) {
    if (!run) return [];
    const check = element('code', {}, `stillclick verify --head ${head}`);
    return [
        card('Output of the app', output ? element('pre', {}, output) : element('p', {class: 'facts'}, 'None.')),
        element('p', {class: 'facts'}, ...(head ? ['To check this record: ', check] : [])),
    ];
}

/**
 * @param {Run} run
 * @returns {HTMLElement}
 */
function runRow(run) {
    const facts = [run.run && `run ${run.run}`, run.reason || run.name || run.status];
    return element('a', {class: 'run', href: linkTo(run)},
        statusSign(run.status), element('b', {}, run.title), element('time', {}, run.run ? elapsed(run.ms || 0) : ''),
        element('small', {}, facts.filter(Boolean).join(' · ')));
}

/**
 * @param {Run} run
 * @param {Step} step
 * @returns {HTMLElement}
 */
function stepRow(run, step) {
    return element('a', {class: `step ${step.status}`, href: linkTo(run, step), title: step.description},
        statusSign(step.status), element('i', {}, String(step.line || '')), element('span', {}, step.description),
        step.reobserved && element('span', {class: 'dot', title: 're-observed'}),
        element('time', {}, step.status === 'skipped' ? 'skipped' : elapsed(step.ms)));
}

/**
 * A frame is drawn when it comes into view, so a long run opens as quickly as a short one.
 * @param {Run} run
 * @param {Step[]} steps
 * @returns {HTMLElement[]}
 */
function framesOf(run, steps) {
    const height = 112;
    /** @type {Map<Element, Step>} */
    const waiting = new Map();
    const watcher = new IntersectionObserver((entries) => {
        for (const {target} of entries.filter((entry) => entry.isIntersecting)) {
            watcher.unobserve(target);
            thumbnail(/** @type {Step} */ (waiting.get(target)), height).then(
                (canvas) => canvas && target.prepend(canvas),
                (/** @type {Error} */ error) => target.setAttribute('title', error.message));
        }
    });
    return steps.map((step) => {
        const link = {href: linkTo(run, step), title: step.description, tabindex: '-1'};
        const frame = element('a', {class: `frame ${step.status}`, ...link},
            element('span', {}, String(step.line || '')));
        waiting.set(frame, step);
        watcher.observe(frame);
        return frame;
    });
}
