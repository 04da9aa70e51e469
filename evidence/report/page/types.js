// What report/html.cpp gives the page. Only the type checker reads this file.

/** @typedef {[x: number, y: number, width: number, height: number]} Box */

/**
 * A window in a screenshot, with its place on the screen.
 * @typedef {{x: number, y: number, picture: number}} Pane
 */

/**
 * The step's window when it was recorded, and the target in it.
 * @typedef {{image: number, region?: Box}} Recorded
 */

/** @typedef {{guard: string, held: ?boolean, expected: string, seen: string, how: string}} GuardResult */
/** @typedef {{what: string, box: Box, why: string}} NearMiss */
/** @typedef {{guard: string | null, expected: string, seen: string, near_misses: NearMiss[]}} Failure */

/**
 * Boxes and points are on the screen.
 * @typedef {object} Step
 * @property {number} number
 * @property {number} line
 * @property {string} [file] the sub-flow that the line is in
 * @property {string} description
 * @property {string} status
 * @property {string | null} reason
 * @property {boolean | null} sent null if that is unknown
 * @property {boolean} reobserved
 * @property {number} ms
 * @property {[number, number]} [point]
 * @property {Box} [window]
 * @property {Box} [target]
 * @property {Failure} [failure]
 * @property {GuardResult[]} [guards]
 * @property {string[]} [log]
 * @property {number[]} [log_ms]
 * @property {Pane[]} [before] topmost first
 * @property {Pane[]} [after]
 * @property {Pane[]} [difference]
 * @property {Recorded | null} recorded
 */

/**
 * One that never reached the store has none of the optional properties.
 * @typedef {object} Run
 * @property {string} title
 * @property {string} status
 * @property {string} message
 * @property {Step[]} steps
 * @property {number} [run]
 * @property {string} [script]
 * @property {number} [version]
 * @property {string} [hash]
 * @property {string} [name]
 * @property {string} [time]
 * @property {string | null} [reason]
 * @property {number} [ms]
 * @property {string | null} [head]
 * @property {string} [app_output]
 */

/**
 * A sheet or an image is a data address, or the path of a script that gives one.
 * @typedef {object} Gallery
 * @property {number} tile_side
 * @property {number} tiles_to_a_sheet
 * @property {{width: number, height: number, tiles: number[]}[]} pictures
 * @property {string[]} sheets each a column of tiles
 * @property {string[]} images
 */

/**
 * @typedef {object} ReportData
 * @property {Run[]} runs failures first
 * @property {Record<string, Record<string, string>>} scripts texts by their version's hash and their sub-flow, if any
 * @property {Gallery} gallery
 */
