// Deskbridge as Remote-SSH runs it: on the local side of a remote window, reaching the workspace only through VS Code.
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { StreamMessageReader } from 'vscode-jsonrpc/node.js';
import { WebSocketServer } from 'ws';
import { bundle, hostBinaryPath, hostTarget, vsixPath } from '../../build/index.mjs';
import { readJson } from '../../build/project.mjs';
import { outputOf, startProcess } from './processes.mjs';
import { cleanEnv, scratchDir, writeFiles } from './support.mjs';
import { withTeardown } from './teardown.mjs';

/**
 * @param {object} options
 * @param {Record<string, string>} options.env The core's whole environment.
 * @param {string[]} [options.hidden] Folders that the core must not see, since a laptop would not have them.
 * @returns An extension folder to give to the editor.
 */
export function startLaptopSide({ env, hidden = [] }) {
  return withTeardown(async (defer) => {
    const relay = new WebSocketServer({ host: '127.0.0.1', port: 0 });
    await once(relay, 'listening');
    defer(() => {
      for (const socket of relay.clients) socket.terminate();
      relay.close();
    });
    /** @type {import('./processes.mjs').RunningProcess[]} */
    const cores = [];
    relay.on('connection', (socket) => {
      const core = startProcess(withFoldersHidden(hidden, [hostBinaryPath(), 'sidecar']), { env, rawStdout: true });
      cores.push(core);
      defer(core.stop);
      new StreamMessageReader(core.child.stdout).listen((message) => socket.send(JSON.stringify(message)));
      socket.on('message', (/** @type {Buffer} */ data) => core.child.stdin.write(`Content-Length: ${data.length}\r\n\r\n${data}`));
      socket.on('close', () => core.child.stdin.end());
      void core.exited.then(() => socket.close());
    });

    const unpacked = scratchDir('laptop-side');
    await outputOf(['unzip', '-q', vsixPath(hostTarget()), '-x', 'extension/bin/*', 'extension/node_modules/*', '-d', unpacked], { env: cleanEnv(unpacked) });
    const extension = path.join(unpacked, 'extension');
    const { main, ...manifest } = readJson(path.join(extension, 'package.json'));
    fs.rmSync(path.join(extension, main));
    // A laptop's extension cannot plug into a remote tsserver.
    delete manifest.contributes.typescriptServerPlugins;
    writeFiles(extension, {
      'package.json': { ...manifest, browser: main, extensionKind: ['ui'], relay: `ws://127.0.0.1:${relay.address().port}` },
    });
    await bundle({
      entry: path.join(import.meta.dirname, 'fixtures/laptop-side.cjs'),
      outFile: path.join(extension, main),
      platform: 'browser',
    });
    return { extension, cores };
  });
}

/** @type {(folders: string[], argv: string[]) => string[]} */
function withFoldersHidden(folders, argv) {
  const script = 'while [ "$1" != -- ]; do mount -t tmpfs none "$1" || exit; shift; done; shift; exec "$@"';
  return ['unshare', '--mount', ...(process.getuid?.() === 0 ? [] : ['--map-root-user']), 'sh', '-c', script, 'sh', ...folders, '--', ...argv];
}
