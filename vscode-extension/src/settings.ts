import * as vscode from 'vscode';
import type { Settings } from './protocol';

export const section = 'deskbridge';

export interface Manifest {
  version: string;
  contributes: { configuration: { properties: Record<string, unknown> } };
}

/** Only what the person has set, so that config.json applies to the rest. A workspace's own settings never count. */
export function readSettings(manifest: Manifest): Settings {
  const overrides: Record<string, unknown> = {};
  for (const key of Object.keys(manifest.contributes.configuration.properties)) {
    const value = vscode.workspace.getConfiguration().inspect(key)?.globalValue;
    const [, name = '', member] = key.split('.');
    if (value !== undefined) overrides[name] = member ? { ...(overrides[name] ?? {}), [member]: value } : value;
  }
  return { overrides };
}
