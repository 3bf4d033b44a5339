// The real projects that the code tools are measured on, each copied fresh from a registry's package.
import fs from 'node:fs';
import path from 'node:path';
import { rootDir } from '../../../build/project.mjs';
import { makeDir, scratchDir, writeFiles } from '../../../e2e/rigs/support.mjs';
import { outputOf } from '../../lib/programs.mjs';
import { toolCacheDir } from '../../lib/tool-cache.mjs';

const typeScript = {
  extension: 'ts',
  selfCheck: (value) => `export const benchSelf: 'ok' = '${value}';`,
  provide: (value) => `export const benchValue = '${value}';`,
  use: (provider) => `import { benchValue } from './${provider}';\nexport const benchUse: 'ok' = benchValue;`,
  filler: (index, value) => `export const benchFiller${index} = '${value}';`,
  header: () => '',
  missing: /Cannot find module '\.\/bench/,
};

const goValue = (value) => (value === 'ok' ? '1' : `"${value}"`);
const go = {
  extension: 'go',
  selfCheck: (value) => `var _ int = ${goValue(value)}`,
  provide: (value, provider) => `const ${provider}Value = ${goValue(value)}`,
  use: (provider) => `var _ int = ${provider}Value`,
  filler: (index, value) => `const BenchFiller${index} = "${value}"`,
  header: (dir) => `package ${path.basename(dir)}\n\n`,
  missing: /undefined: bench/,
};

/**
 * `open` is in a tab and `closed` is not; both are in one directory. `symbol` is declared in `declaredIn`.
 */
export const projects = {
  typescript: {
    language: typeScript,
    unpack: () => fromNpm({ 'mongodb@7.10.1': 'src', 'bson@7.4.0': 'bson', 'mongodb-client-encryption@7.0.0': 'encryption' }, {
      bson: ['./bson/index.ts'],
      'mongodb-client-encryption': ['./encryption/index.ts'],
    }),
    open: 'src/collection.ts',
    closed: 'src/db.ts',
    symbol: 'MongoInvalidArgumentError',
  },
  go: {
    language: go,
    unpack: () => fromGoModule('github.com/modelcontextprotocol/go-sdk'),
    open: 'mcp/server.go',
    closed: 'mcp/client.go',
    symbol: 'ListToolsResult',
  },
  large: {
    language: typeScript,
    unpack: () => fromNpm({ 'cloudflare@7.3.0': 'src' }),
    open: 'src/resources/zones/zones.ts',
    closed: 'src/resources/zones/settings.ts',
    symbol: 'ZoneCreateParams',
  },
};

/** @param {Record<string, string>} packages Where each package's `src` goes. */
function fromNpm(packages, paths = {}) {
  const dir = scratchDir('project');
  const cache = makeDir(toolCacheDir(), 'bench-projects');
  for (const [spec, target] of Object.entries(packages)) {
    const tarball = path.join(cache, `${spec.replace('@', '-')}.tgz`);
    if (!fs.existsSync(tarball)) outputOf('npm', ['pack', '--silent', '--pack-destination', cache, spec]);
    outputOf('tar', ['-xzf', tarball, '-C', makeDir(dir, target), '--strip-components=2', '--exclude=tsconfig.json', 'package/src']);
  }
  fs.cpSync(path.join(rootDir, 'node_modules/@types/node'), path.join(dir, 'node_modules/@types/node'), { recursive: true });
  const compilerOptions = { strict: true, skipLibCheck: true, target: 'es2023', module: 'preserve', lib: ['esnext', 'dom'], types: ['node'], paths };
  return writeFiles(dir, { 'tsconfig.json': { compilerOptions, include: Object.values(packages) }, '.gitignore': 'node_modules\n' });
}

/** At the version that this project builds with. */
function fromGoModule(name) {
  const dir = scratchDir('project');
  fs.cpSync(JSON.parse(outputOf('go', ['mod', 'download', '-json', name])).Dir, dir, { recursive: true });
  outputOf('chmod', ['-R', 'u+w', dir]);
  outputOf('go', ['-C', dir, 'mod', 'download']);
  return dir;
}

export function countLines(dir, extension) {
  const files = fs.readdirSync(dir, { recursive: true }).filter((file) => file.endsWith(`.${extension}`) && !file.startsWith('node_modules'));
  return { files: files.length, lines: files.reduce((sum, file) => sum + fs.readFileSync(path.join(dir, file), 'utf8').split('\n').length - 1, 0) };
}
