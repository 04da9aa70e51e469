// Turns the report's tiles and images into canvases, when they are first needed.
'use strict';

/**
 * @typedef {object} Shot
 * @property {HTMLCanvasElement} canvas
 * @property {Box} box what it shows of the screen
 */

/** @type {Map<string, Promise<HTMLImageElement>>} */
const loadedImages = new Map();

/**
 * @param {HTMLElement} loading
 * @returns {Promise<unknown>}
 */
function loadOf(loading) {
    return new Promise((resolve, reject) => {
        loading.onload = resolve;
        loading.onerror = () => reject(new Error('A picture is missing. Keep stillclick-pictures beside the page.'));
    });
}

/**
 * @param {string} source
 * @returns {Promise<HTMLImageElement>}
 */
async function fetchImage(source) {
    const script = source.startsWith('data:') ? null : document.head.appendChild(element('script', {src: source}));
    if (script) await loadOf(script).finally(() => script.remove());
    const image = element('img', {src: script ? script.dataset.png || '' : source});
    await loadOf(image);
    return image;
}

/**
 * @param {string} source
 * @returns {Promise<HTMLImageElement>}
 */
function loadImage(source) {
    const image = loadedImages.get(source) || fetchImage(source);
    loadedImages.set(source, image);
    return image;
}

/**
 * @param {number} width
 * @param {number} height
 * @returns {CanvasRenderingContext2D}
 */
function newCanvas(width, height) {
    const canvas = element('canvas', {width: String(width), height: String(height)});
    return /** @type {CanvasRenderingContext2D} */ (canvas.getContext('2d', {willReadFrequently: true}));
}

/**
 * @param {Pane} pane
 * @returns {Box}
 */
function paneBox(pane) {
    const {width, height} = report.gallery.pictures[pane.picture];
    return [pane.x, pane.y, width, height];
}

/**
 * @param {Box[]} boxes
 * @returns {Box}
 */
function boxAround(boxes) {
    const left = Math.min(...boxes.map(([x]) => x));
    const top = Math.min(...boxes.map(([, y]) => y));
    const right = Math.max(...boxes.map(([x, , width]) => x + width));
    const bottom = Math.max(...boxes.map(([, y, , height]) => y + height));
    return [left, top, right - left, bottom - top];
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Pane} pane
 * @returns {Promise<void>}
 */
async function drawPane(context, pane) {
    const {tile_side: side, tiles_to_a_sheet: toASheet, sheets, pictures} = report.gallery;
    const {width, height, tiles} = pictures[pane.picture];
    const images = await Promise.all(tiles.map((tile) => loadImage(sheets[Math.floor(tile / toASheet)])));
    const columns = Math.ceil(width / side);
    tiles.forEach((tile, index) => {
        const [x, y] = [(index % columns) * side, Math.floor(index / columns) * side];
        const [across, down] = [Math.min(side, width - x), Math.min(side, height - y)];
        const top = (tile % toASheet) * side;
        context.drawImage(images[index], 0, top, across, down, pane.x + x, pane.y + y, across, down);
    });
}

/**
 * @param {Pane[]} panes topmost first
 * @param {Box} box
 * @returns {Promise<Shot>}
 */
async function shotOf(panes, box = boxAround(panes.map(paneBox))) {
    const context = newCanvas(box[2], box[3]);
    context.translate(-box[0], -box[1]);
    for (const pane of [...panes].reverse()) await drawPane(context, pane);
    return {canvas: context.canvas, box};
}

/**
 * @param {Recorded} recorded
 * @returns {Promise<Shot>}
 */
async function recordedShot(recorded) {
    const image = await loadImage(report.gallery.images[recorded.image]);
    const context = newCanvas(image.width, image.height);
    context.drawImage(image, 0, 0);
    return {canvas: context.canvas, box: [0, 0, image.width, image.height]};
}

/**
 * Boxes around the places where two canvases differ, as far as both reach; near ones are joined.
 * @param {HTMLCanvasElement} one
 * @param {HTMLCanvasElement} other
 * @returns {Box[]}
 */
function differences(one, other) {
    const cell = 8;
    const [width, height] = [Math.min(one.width, other.width), Math.min(one.height, other.height)];
    const [ours, theirs] = [one, other].map((canvas) => {
        const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext('2d'));
        return new Uint32Array(context.getImageData(0, 0, width, height).data.buffer);
    });
    const columns = Math.ceil(width / cell) + 1; // the spare one keeps a row's end from touching the next row
    /** @type {Set<number>} */
    const cells = new Set();
    for (let y = 0; y < height; ++y) {
        for (let x = 0; x < width; ++x) {
            if (ours[y * width + x] === theirs[y * width + x]) continue;
            cells.add(Math.floor(y / cell) * columns + Math.floor(x / cell));
        }
    }
    const neighbours = [-columns, 0, columns].flatMap((row) => [row - 1, row, row + 1]);
    /** @type {Box[]} */
    const boxes = [];
    for (const first of cells) {
        /** @type {(index: number) => Box} */
        const cellBox = (index) => [(index % columns) * cell, Math.floor(index / columns) * cell, cell, cell];
        let box = cellBox(first);
        const joined = [first];
        for (const index of joined) {
            box = boxAround([box, cellBox(index)]);
            joined.push(...neighbours.map((step) => index + step).filter((next) => cells.delete(next)));
        }
        boxes.push(box);
    }
    return boxes;
}
