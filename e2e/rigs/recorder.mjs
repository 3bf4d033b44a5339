// Records what a PulseAudio source hears.
import { startProcess } from './processes.mjs';

export const sampleRate = 48_000;

/** Samples run from -1 to 1. Anything below this is silence. */
export const audibleLevel = 0.002;

/** @param {Float32Array} samples */
export const peakOf = (samples) => samples.reduce((peak, sample) => Math.max(peak, Math.abs(sample)), 0);

/** @param {Buffer} bytes Mono float32 samples; a cut-off last one is dropped. */
export const toSamples = (bytes) => new Float32Array(new Uint8Array(bytes).buffer, 0, Math.floor(bytes.length / 4));

/**
 * @param {string} source
 * @param {Record<string, string>} env
 * @param {{ latencyMs?: number }} [options] How finely the moment of a sound is known.
 */
export async function startRecorder(source, env, { latencyMs = 5 } = {}) {
  const parec = startProcess(
    ['parec', `--device=${source}`, '--format=float32le', '--channels=1', `--rate=${sampleRate}`, `--latency-msec=${latencyMs}`],
    { env, rawStdout: true },
  );
  /** @type {Buffer[]} */
  let chunks = [];
  let partialSample = Buffer.alloc(0);
  let samplesSinceSound = 0;
  /** @type {number | undefined} */
  let firstSoundAt;

  parec.child.stdout.on('data', (data) => {
    const bytes = Buffer.concat([partialSample, data]);
    const arrived = toSamples(bytes);
    chunks.push(bytes.subarray(0, arrived.byteLength));
    partialSample = bytes.subarray(arrived.byteLength);
    if (peakOf(arrived) < audibleLevel) {
      samplesSinceSound += arrived.length;
    } else {
      samplesSinceSound = 0;
      firstSoundAt ??= performance.now();
    }
  });
  await parec.until(() => chunks.length > 0, { what: 'the first recorded samples', interval: 5 });

  const samples = () => toSamples(Buffer.concat(chunks));

  /**
   * @param {{ timeout?: number }} [options]
   * @returns {Promise<number>} The `performance.now()` at which the first audible sample arrived.
   */
  const waitForSound = ({ timeout } = {}) => parec.until(() => firstSoundAt, { what: 'a sound', interval: 5, timeout });

  return {
    samples,
    peak: () => peakOf(samples()),
    waitForSound,

    /**
     * Waits for a sound and for the silence after it, and returns the recording.
     * @param {{ silenceMs?: number, timeout?: number }} [options]
     */
    async waitForSoundToEnd({ silenceMs = 400, timeout } = {}) {
      await waitForSound({ timeout });
      await parec.until(() => samplesSinceSound >= (silenceMs * sampleRate) / 1000, { what: 'silence', timeout });
      return samples();
    },

    /** Forgets what was heard so far. */
    reset() {
      chunks = [];
      firstSoundAt = undefined;
    },

    stop: async () => void (await parec.stop()),
  };
}
