// Tells which of the product's sounds a recording is, by comparing spectrograms.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { rootDir } from '../../build/project.mjs';
import { peakOf, sampleRate, toSamples } from './recorder.mjs';

const soundsDir = path.join(rootDir, 'sounds');
const frameLength = 2048;
const semitones = Array.from({ length: 66 }, (_, step) => 110 * 2 ** (step / 12));
const hannWindow = Float32Array.from({ length: frameLength }, (_, i) => Math.sin((Math.PI * i) / frameLength) ** 2);
const matchingScore = 0.9;

/**
 * The name of the file in sounds/ that was recorded, at whatever volume, or undefined if it is none of them.
 * @param {Float32Array} samples
 */
export function identifySound(samples) {
  const [[name, score]] = Object.entries(soundScores(samples)).sort(([, a], [, b]) => b - a);
  return score >= matchingScore ? name : undefined;
}

/**
 * How much a recording is like each sound, from 0 to 1.
 * @param {Float32Array} samples
 * @returns {Record<string, number>}
 */
export function soundScores(samples) {
  const heard = spectrogram(samples);
  const files = fs.readdirSync(soundsDir).filter((file) => file.endsWith('.wav'));
  return Object.fromEntries(
    files.map((file) => [path.basename(file, '.wav'), cosineSimilarity(heard, spectrogram(decode(path.join(soundsDir, file))))]),
  );
}

/** @param {string} file */
function decode(file) {
  const format = ['--type', 'f32', '--channels', '1', '--rate', String(sampleRate)];
  return toSamples(execFileSync('sox', ['-V1', file, ...format, '-'], { maxBuffer: Infinity }));
}

/**
 * The strength of each semitone in each frame, in one flat list.
 * @param {Float32Array} samples
 */
function spectrogram(samples) {
  const sound = withoutSilence(samples);
  const strengths = [];
  for (let start = 0; start < sound.length; start += frameLength / 2) {
    const frame = hannWindow.map((weight, i) => weight * (sound[start + i] ?? 0));
    strengths.push(...semitones.map((frequency) => strengthAt(frequency, frame)));
  }
  return strengths;
}

/**
 * Drops every quiet millisecond, so that neither the start time nor a drop-out on a busy machine matters.
 * @param {Float32Array} samples
 */
function withoutSilence(samples) {
  const floor = peakOf(samples) * 0.03;
  let quietRun = Infinity;
  return samples.filter((sample) => {
    quietRun = Math.abs(sample) > floor ? 0 : quietRun + 1;
    return quietRun < sampleRate / 1000;
  });
}

/**
 * Goertzel's algorithm.
 * @param {number} frequency
 * @param {Float32Array} frame
 */
function strengthAt(frequency, frame) {
  const coefficient = 2 * Math.cos((2 * Math.PI * frequency) / sampleRate);
  let last = 0;
  let beforeLast = 0;
  for (let i = 0; i < frame.length; i++) {
    const next = frame[i] + coefficient * last - beforeLast;
    beforeLast = last;
    last = next;
  }
  return Math.sqrt(Math.max(0, last ** 2 + beforeLast ** 2 - coefficient * last * beforeLast));
}

/**
 * @param {number[]} a
 * @param {number[]} b
 */
function cosineSimilarity(a, b) {
  /** @type {(x: number[], y: number[]) => number} */
  const dot = (x, y) => x.reduce((sum, value, i) => sum + value * (y[i] ?? 0), 0);
  return dot(a, b) / (Math.sqrt(dot(a, a) * dot(b, b)) || 1);
}
