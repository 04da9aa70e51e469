// The views of a step's pictures, with what was aimed at drawn in.
'use strict';

/** @typedef {{kind: string, box: Box, label?: string}} Mark */

/**
 * The marks are placed in per cent, so they follow the canvas as it shrinks.
 * @param {Shot} shot
 * @param {Mark[]} marks
 * @returns {HTMLElement}
 */
function markedShot({canvas, box: [left, top, width, height]}, marks) {
    const shot = element('div', {class: 'shot', style: `--width: ${width}; --height: ${height}`}, canvas);
    for (const {kind, box: [x, y, across, down], label} of marks) {
        const style = `left: ${(100 * (x - left)) / width}%; top: ${(100 * (y - top)) / height}%; ` +
            `width: ${(100 * across) / width}%; height: ${(100 * down) / height}%`;
        shot.append(element('span', {class: `mark ${kind}`, style}, label && element('b', {}, label)));
    }
    return shot;
}

/**
 * @param {string} caption
 * @param {string} remark
 * @param {...Child} content
 * @returns {HTMLElement}
 */
function figure(caption, remark, ...content) {
    return element('figure', {}, element('figcaption', {}, element('b', {}, caption), ' ', remark), ...content);
}

/**
 * @param {Step} step
 * @returns {Mark[]}
 */
function aimMarks({target, point}) {
    /** @type {Mark[]} */
    const marks = target ? [{kind: 'target', box: target}] : [];
    if (point) marks.push({kind: 'point', box: [point[0] + 0.5, point[1] + 0.5, 0, 0]});
    return marks;
}

/**
 * @param {Step} step
 * @returns {Mark[]}
 */
function missMarks({failure}) {
    return (failure ? failure.near_misses : [])
        .map(({box}, index) => ({kind: 'miss', box, label: String(index + 1)}))
        .filter(({box}) => box[2] > 0);
}

/**
 * @param {Step} step
 * @returns {Promise<HTMLElement[]>}
 */
async function beforeAndAfter(step) {
    const panes = [...(step.before || []), ...(step.after || [])];
    if (panes.length === 0) return [element('p', {class: 'empty'}, 'There is no screenshot of this step.')];
    const box = boxAround(panes.map(paneBox));
    const aim = aimMarks(step);
    // A step that failed after its input was looking at what came after.
    const [early, late] = step.sent ? [[], missMarks(step)] : [missMarks(step), []];
    const unknown = step.sent === null ? 'not seen: the run was cut short' : 'the app shows no window';
    return [
        figure('Before', step.before ? '' : 'the app shows no window',
            markedShot(await shotOf(step.before || [], box), [...aim, ...early])),
        figure('After', step.after ? '' : unknown, markedShot(await shotOf(step.after || [], box), [...aim, ...late])),
    ];
}

/**
 * The recorded window and the live one: that which the step chose or, if it chose none, that most like it in size.
 * @param {Step} step
 * @returns {Promise<{recorded: Shot, live: Shot, changes: Box[], remark: string}>}
 */
async function comparison(step) {
    const recorded = await recordedShot(/** @type {Recorded} */ (step.recorded));
    const misfit = (/** @type {Pane} */ pane) => {
        const box = paneBox(pane);
        if (String(box) === String(step.window)) return -1;
        return Math.abs(box[2] - recorded.box[2]) + Math.abs(box[3] - recorded.box[3]);
    };
    const live = await shotOf([...(step.before || [])].sort((one, other) => misfit(one) - misfit(other)).slice(0, 1));
    const changes = differences(recorded.canvas, live.canvas);
    const [was, is] = [recorded, live].map(({box}) => `${box[2]} × ${box[3]}`);
    const differ = changes.length === 0 ? 'the same pixels' : `differs in ${counted(changes.length, 'area')}`;
    return {recorded, live, changes, remark: was === is ? differ : `${differ}; ${is} and not ${was}`};
}

/**
 * @param {Box[]} changes
 * @param {Shot} shot
 * @returns {Mark[]}
 */
function changeMarks(changes, {box: [left, top]}) {
    return changes.map(([x, y, width, height]) => ({kind: 'change', box: [left + x, top + y, width, height]}));
}

/**
 * @param {Step} step
 * @returns {Promise<HTMLElement[]>}
 */
async function sideBySide(step) {
    const {recorded, live, changes, remark} = await comparison(step);
    const region = step.recorded && step.recorded.region;
    const then = region ? [{kind: 'target', box: region}] : [];
    const now = [...aimMarks(step), ...(step.sent ? [] : missMarks(step))];
    return [
        figure('Recorded', '', markedShot(recorded, [...changeMarks(changes, recorded), ...then])),
        figure('Live', remark, markedShot(live, [...changeMarks(changes, live), ...now])),
    ];
}

/**
 * @param {Step} step
 * @returns {Promise<HTMLElement[]>}
 */
async function withSlider(step) {
    const {recorded, live, changes, remark} = await comparison(step);
    const box = boxAround([recorded.box, [0, 0, live.box[2], live.box[3]]]);
    const [over, under] = [recorded, live].map(({canvas}) => {
        const context = newCanvas(box[2], box[3]);
        context.drawImage(canvas, 0, 0);
        return context.canvas;
    });
    const shot = markedShot({canvas: under, box}, changeMarks(changes, recorded));
    const slider = element('input', {type: 'range', value: '50', 'aria-label': 'How much of the recording to show'});
    slider.oninput = () => shot.style.setProperty('--split', `${slider.value}%`);
    over.className = 'over';
    under.after(over);
    shot.append(element('span', {class: 'divider'}), slider);
    return [figure('Recorded on the left, live on the right', remark, shot)];
}

/**
 * @param {Step} step
 * @returns {Promise<HTMLElement[]>}
 */
async function againstBaseline(step) {
    const shot = markedShot(await shotOf(step.difference || []), []);
    return [figure('Live', 'red where it differs from the baseline', shot)];
}

/** @typedef {{name: string, fits: (step: Step) => boolean, draw: (step: Step) => Promise<HTMLElement[]>}} View */

/** @type {View[]} */
const views = [
    {name: 'Before and after', fits: () => true, draw: beforeAndAfter},
    {name: 'Recorded and live', fits: (step) => Boolean(step.recorded && step.before), draw: sideBySide},
    {name: 'Slider', fits: (step) => Boolean(step.recorded && step.before), draw: withSlider},
    {name: 'Baseline', fits: (step) => Boolean(step.difference), draw: againstBaseline},
];

/**
 * The one that the reader chose, or else the one that tells most.
 * @param {Step} step
 * @param {View | null} chosen
 * @returns {View}
 */
function viewFor(step, chosen) {
    const refused = step.status === 'failed' && !step.sent;
    const wanted = [chosen, step.status === 'failed' ? views[3] : null, refused ? views[1] : null];
    return wanted.find((view) => view && view.fits(step)) || views[0];
}

/**
 * @param {Step} step
 * @param {number} height
 * @returns {Promise<HTMLCanvasElement | null>}
 */
async function thumbnail(step, height) {
    const panes = step.after || step.before;
    if (!panes) return null;
    await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve))); // the page is painted first
    const {canvas} = await shotOf(panes);
    const context = newCanvas(Math.ceil((canvas.width * height) / canvas.height), height);
    context.imageSmoothingQuality = 'high';
    context.drawImage(canvas, 0, 0, context.canvas.width, height);
    return context.canvas;
}
