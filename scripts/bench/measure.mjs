// Timing and reporting, for every suite.

/**
 * @typedef {object} Row
 * @property {string} measure
 * @property {number} ours
 * @property {string} unit
 * @property {number} [reference] Measured in the same run, in the same unit.
 * @property {string} [referenceName]
 * @property {number} [atMost] A target for `ours`.
 * @property {number} [ratioAtMost] A target for `ours / reference`.
 */

/** @param {number[]} values */
export function median(values) {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

/**
 * How many milliseconds `work` takes.
 * @param {() => unknown} work
 */
export async function timed(work) {
  const startedAt = performance.now();
  await work();
  return performance.now() - startedAt;
}

/**
 * The median of what `sample` gives, in that many runs one after another.
 * @param {number} runs
 * @param {(run: number) => number | Promise<number>} sample
 */
export async function medianOf(runs, sample) {
  const values = [];
  for (let run = 0; run < runs; run++) values.push(await sample(run));
  return median(values);
}

/**
 * Prints a Markdown table. A missed target makes the suite fail.
 * @param {Row[]} rows
 */
export function report(rows) {
  const lines = [['measure', 'ours', 'reference', 'ratio', 'target', 'met'], ...rows.map(cellsOf)];
  const widths = lines[0].map((_, column) => Math.max(...lines.map((cells) => cells[column].length)));
  lines.splice(1, 0, widths.map((width) => '-'.repeat(width)));
  for (const cells of lines) console.log(`| ${cells.map((cell, column) => cell.padEnd(widths[column])).join(' | ')} |`);
  if (!rows.every(isMet)) process.exitCode = 1;
}

/** @param {Row} row */
function isMet({ ours, reference, atMost = Infinity, ratioAtMost }) {
  return ours <= atMost && (ratioAtMost === undefined || ours / reference <= ratioAtMost);
}

/** @param {Row} row */
function cellsOf(row) {
  const { measure, ours, unit, reference, referenceName, atMost, ratioAtMost } = row;
  const amount = (value) => `${value >= 100 ? Math.round(value) : Number(value.toPrecision(3))} ${unit}`.trim();
  const targets = [atMost !== undefined && `≤ ${amount(atMost)}`, ratioAtMost !== undefined && `≤ ${ratioAtMost}×`].filter(Boolean);
  return [
    measure,
    amount(ours),
    reference === undefined ? '' : `${amount(reference)}${referenceName ? ` (${referenceName})` : ''}`,
    reference === undefined ? '' : `${(ours / reference).toFixed(2)}×`,
    targets.join(', '),
    targets.length === 0 ? '' : isMet(row) ? 'yes' : 'NO',
  ];
}
