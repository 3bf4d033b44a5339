// Makes sure that what a rig started is ended: on stop(), on a failed start, or when the test process goes.
import os from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';

/** @type {Set<() => void>} */
const lastResorts = new Set();
/** @type {Set<() => Promise<void>>} */
const runningRigs = new Set();

process.on('exit', () => {
  for (const action of [...lastResorts].reverse()) {
    try {
      action();
    } catch (error) {
      console.error('A rig could not clean up:', error);
    }
  }
});
for (const signal of /** @type {const} */ (['SIGINT', 'SIGTERM', 'SIGHUP'])) {
  process.on(signal, async () => {
    await Promise.race([stopRunningRigs(), sleep(5000)]);
    process.exit(128 + os.constants.signals[signal]);
  });
}

async function stopRunningRigs() {
  for (const stop of [...runningRigs].reverse()) await stop().catch(console.error);
}

/**
 * @param {() => void} action Must be synchronous.
 * @returns {() => void} Withdraws the action.
 */
export function atExit(action) {
  lastResorts.add(action);
  return () => void lastResorts.delete(action);
}

/**
 * Builds a rig and gives it a `stop()`, which runs what `setUp` deferred, last first.
 * @template T
 * @param {(defer: (undo: () => unknown) => void) => Promise<T>} setUp
 * @returns {Promise<T & { stop: () => Promise<void> }>}
 */
export async function withTeardown(setUp) {
  /** @type {(() => unknown)[]} */
  const steps = [];
  const stop = async () => {
    runningRigs.delete(stop);
    const errors = [];
    for (const undo of steps.splice(0).reverse()) {
      try {
        await undo();
      } catch (error) {
        errors.push(error);
      }
    }
    if (errors.length > 0) throw new AggregateError(errors, 'A rig did not stop cleanly');
  };
  runningRigs.add(stop);
  try {
    return { ...(await setUp((undo) => void steps.push(undo))), stop };
  } catch (error) {
    await stop().catch(console.error);
    throw error;
  }
}
