// The core alone: start-up, memory, sound latency, the cost of a call, and many clients at once.
import { execFile } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { promisify } from 'node:util';
import { rootDir } from '../../build/project.mjs';
import { hostBinaryPath } from '../../build/targets.mjs';
import { connectAgent } from '../../e2e/rigs/agent.mjs';
import { fixedToken, standInForExtension, startServe } from '../../e2e/rigs/core.mjs';
import { startDesktop } from '../../e2e/rigs/desktop.mjs';
import { startProcess } from '../../e2e/rigs/processes.mjs';
import { cleanEnv, freePort, scratchDir, sleep } from '../../e2e/rigs/support.mjs';
import { median, medianOf, report, timed } from './measure.mjs';
import { httpClient, transports } from './wire.mjs';

const bareServer = `
  const server = require('node:http').createServer((request, response) => request.pipe(response));
  server.listen(0, '127.0.0.1', () => console.log(server.address().port));`;

const rows = [];
for (const measure of [startUp, footprint, soundLatency, callCost, manyClients]) rows.push(...(await measure()));
report(rows);

async function startUp() {
  async function untilToolsList(home) {
    const port = await freePort();
    let serve, wire;
    const took = await timed(async () => {
      serve = startProcess([hostBinaryPath(), 'serve', '--port', String(port)], { env: { ...cleanEnv(home), DESKBRIDGE_TOKEN: fixedToken } });
      await once(serve.child.stdout, 'data');
      wire = await transports.SSE({ port, token: fixedToken });
      await wire.request('tools/list');
    });
    wire.close();
    await serve.stop();
    return took;
  }
  const usedHome = scratchDir('bench');
  await untilToolsList(usedHome);
  return [
    { measure: 'start to tools/list, empty home', ours: await medianOf(15, () => untilToolsList(scratchDir('bench'))), unit: 'ms', atMost: 50 },
    { measure: 'start to tools/list, later starts', ours: await medianOf(15, () => untilToolsList(usedHome)), unit: 'ms', atMost: 50 },
  ];
}

async function footprint() {
  const core = await startServe();
  const wire = await transports.SSE(core);
  const { tools } = await wire.request('tools/list');
  await sleep(2000);
  const kibibytes = Number(/VmRSS:\s*(\d+)/.exec(fs.readFileSync(`/proc/${core.pid}/status`, 'utf8'))[1]);
  wire.close();
  await core.stop();
  return [
    { measure: 'idle memory (RSS), one client', ours: (kibibytes * 1024) / 1e6, unit: 'MB', atMost: 30 },
    { measure: `tools/list, ${tools.length} tools`, ours: Buffer.byteLength(JSON.stringify(tools)), unit: 'bytes' },
  ];
}

/** The contenders take turns, so that a busy moment hits them all. */
async function soundLatency() {
  const desktop = await startDesktop();
  const speakers = await desktop.record({ latencyMs: 1 });
  const core = await startServe({ env: desktop.env });
  const env = { ...cleanEnv(scratchDir('bench')), ...desktop.env };
  const players = { paplay: () => promisify(execFile)('paplay', [path.join(rootDir, 'sounds/default.wav')], { env }) };
  const wires = await connectEach(core);
  for (const [name, wire] of wires) players[name] = () => wire.request('tools/call', { name: 'play_notification', arguments: {} });
  // An idle sink takes this long to adopt the recorder's short latency.
  await sleep(2500);

  const latencies = Object.fromEntries(Object.keys(players).map((name) => [name, []]));
  for (let round = 0; round < 15; round++) {
    for (const [name, play] of Object.entries(players)) {
      speakers.reset();
      const startedAt = performance.now();
      const [heardAt] = await Promise.all([speakers.waitForSound(), play()]);
      latencies[name].push(heardAt - startedAt);
      await speakers.waitForSoundToEnd();
    }
  }
  for (const [, wire] of wires) wire.close();
  await core.stop();
  await desktop.stop();
  const reference = { reference: median(latencies.paplay), referenceName: 'paplay', ratioAtMost: 0.5 };
  return wires.map(([name]) => ({ measure: `call to first sample, ${name}`, ours: median(latencies[name]), unit: 'ms', ...reference }));
}

/** The large call goes on to a stand-in for the extension, which sends its text back. */
async function callCost() {
  const env = { ...cleanEnv(scratchDir('bench')), DESKBRIDGE_TOKEN: fixedToken };
  const sidecar = startProcess([hostBinaryPath(), 'sidecar'], { env, rawStdout: true });
  const { port } = await standInForExtension(sidecar, { settings: { sound: { muted: true } } });
  const echo = startProcess([process.execPath, '--eval', bareServer], { env });
  const bare = httpClient({ port: Number(await echo.until(echo.stdout)) });
  const wires = await connectEach({ port, token: fixedToken });

  async function warmMedian(work) {
    await medianOf(200, () => timed(work));
    return medianOf(500, () => timed(work));
  }
  const calls = {
    'small call': { name: 'get_status', arguments: {} },
    '20 kB each way': { name: 'ask_user', arguments: { question: 'word '.repeat(4000) } },
  };
  const costs = [];
  for (const [size, params] of Object.entries(calls)) {
    const reference = await warmMedian(async () => JSON.parse((await bare.post('/', params)).body));
    for (const [name, wire] of wires) {
      const ours = await warmMedian(() => wire.request('tools/call', params));
      costs.push({ measure: `${size}, ${name}`, ours, unit: 'ms', reference, referenceName: 'Node echo' });
    }
  }
  for (const client of [bare, ...wires.map(([, wire]) => wire)]) client.close();
  await Promise.all([sidecar.stop(), echo.stop()]);
  return costs;
}

/** All share one token and use the same request ids. Each is in its own directory, which its replies must name. */
async function manyClients() {
  const [clientCount, callsEach] = [64, 100];
  const core = await startServe();
  async function connect(index) {
    const cwd = `/projects/${index}`;
    const transport = ['sse', 'mcp'][index % 3];
    if (transport) {
      const agent = await connectAgent({ port: core.port, token: core.token, cwd, transport });
      return { cwd, status: () => agent.answer('get_status'), close: agent.stop };
    }
    const wire = await transports['sessionless HTTP'](core);
    const params = { name: 'get_status', arguments: {}, roots: [{ uri: `file://${cwd}` }] };
    return { cwd, status: async () => (await wire.request('tools/call', params)).content[0].text, close: wire.close };
  }
  const clients = await Promise.all(Array.from({ length: clientCount }, (_, index) => connect(index)));

  let [failed, misdelivered] = [0, 0];
  async function keepCalling({ cwd, status }) {
    for (let call = 0; call < callsEach; call++) {
      await status().then((text) => text.includes(`working in ${cwd}\n`) || misdelivered++, () => failed++);
    }
  }
  const took = await timed(() => Promise.all(clients.map(keepCalling)));
  await Promise.all(clients.map((client) => client.close()));
  await core.stop();
  const calls = clientCount * callsEach;
  return [
    { measure: `${clientCount} clients, ${calls} calls: errors`, ours: failed, unit: '', atMost: 0 },
    { measure: `${clientCount} clients: replies to the wrong one`, ours: misdelivered, unit: '', atMost: 0 },
    { measure: `${clientCount} clients: throughput`, ours: calls / (took / 1000), unit: 'calls/s' },
  ];
}

/** @returns {Promise<[string, import('./wire.mjs').Wire][]>} */
function connectEach(server) {
  return Promise.all(Object.entries(transports).map(async ([name, connect]) => [name, await connect(server)]));
}
