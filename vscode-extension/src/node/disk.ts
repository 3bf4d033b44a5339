import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import * as vscode from 'vscode';
import type { Disk } from '../adapter/disk';
import { watchTrees } from './treeWatcher';

export const nodeDisk: Disk = {
  realPath: async (file) => vscode.Uri.file(await realPath(file.fsPath)),

  makeScratch() {
    const dir = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'deskbridge-')));
    return { uri: vscode.Uri.file(dir), dispose: () => fs.rmSync(dir, { recursive: true, force: true }) };
  },

  // Only inotify has queued a write's event by the time that the write returns.
  watch: process.platform === 'linux' ? watchTrees : undefined,
};

/** The part of a path that does not exist is kept as it is. */
async function realPath(file: string): Promise<string> {
  try {
    return await fs.promises.realpath(file);
  } catch {
    const parent = path.dirname(file);
    return parent === file ? file : path.join(await realPath(parent), path.basename(file));
  }
}
