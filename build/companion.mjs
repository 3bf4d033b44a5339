// What runs beside the files: the TypeScript server plugin, and the companion that brings it to a remote host.
import fs from 'node:fs';
import path from 'node:path';
import { bundle } from './bundle.mjs';
import { extensionDir, licenseFile, readJson } from './project.mjs';

/** @type {(file: string, value: object) => void} */
const writeJson = (file, value) => fs.writeFileSync(file, `${JSON.stringify(value, null, 2)}\n`);

/**
 * Adds the plugin to a staged extension. tsserver loads plugins from node_modules only, and vsce packs only
 * declared dependencies.
 * @param {string} dir
 */
export async function stagePlugin(dir) {
  const manifest = readJson(path.join(dir, 'package.json'));
  const [{ name }] = manifest.contributes.typescriptServerPlugins;
  const pluginDir = path.join(dir, 'node_modules', name);
  await bundle({ entry: path.join(extensionDir, 'src/node/tsserverPlugin.ts'), outFile: path.join(pluginDir, 'index.js') });
  writeJson(path.join(pluginDir, 'package.json'), { name, version: manifest.version, license: manifest.license });
  writeJson(path.join(dir, 'package.json'), { ...manifest, dependencies: { [name]: manifest.version } });
}

/**
 * Puts the companion, ready to pack, into an empty folder.
 * @param {string} dir
 * @param {string} [version]
 */
export async function stageCompanion(dir, version) {
  const main = readJson(path.join(extensionDir, 'package.json'));
  const description = 'Runs beside the files on a remote host, and makes the code tools of Deskbridge faster. It opens no port.';
  writeJson(path.join(dir, 'package.json'), {
    name: `${main.name}-companion`,
    displayName: `${main.displayName} Companion`,
    description,
    version: version ?? main.version,
    publisher: main.publisher,
    license: main.license,
    engines: main.engines,
    main: './companion.js',
    extensionKind: ['workspace'],
    activationEvents: ['onStartupFinished', 'onCommand:deskbridge.companion.hello'],
    contributes: { typescriptServerPlugins: main.contributes.typescriptServerPlugins },
  });
  fs.writeFileSync(path.join(dir, 'README.md'), `# ${main.displayName} Companion\n\n${description}\n`);
  fs.copyFileSync(licenseFile, path.join(dir, 'LICENSE'));
  await bundle({ entry: path.join(extensionDir, 'src/node/companion.ts'), outFile: path.join(dir, 'companion.js') });
  await stagePlugin(dir);
}
