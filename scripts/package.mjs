// npm run package [-- target…]: a VSIX and an archive for every platform, or for those named.
import { runScript } from './lib/script.mjs';

await runScript(async (names) => {
  const { packageTarget, targetNamed, targets } = await import('../build/index.mjs');
  for (const target of names.length > 0 ? names.map(targetNamed) : targets) {
    if (process.platform === 'win32' && target.goos !== 'windows') {
      console.warn(`Packed on Windows, the ${target.name} VSIX lacks the executable bit. Make releases on Linux or macOS.`);
    }
    console.log(`Building for ${target.name}…`);
    const { vsix, archive } = await packageTarget(target);
    console.log(`Built ${vsix}\nBuilt ${archive}`);
  }
});
