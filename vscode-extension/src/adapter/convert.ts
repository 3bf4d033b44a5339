// Between the protocol's plain values and the editor's classes.
import * as vscode from 'vscode';
import type { Position, Range } from '../protocol';

/** Set in the companion, which knows as `file:` what the core knows as `vscode-remote://authority`. */
let remoteAuthority: string | undefined;

export function speakFor(authority: string): void {
  remoteAuthority = authority;
}

export function toUri(file: string): vscode.Uri {
  const uri = vscode.Uri.parse(file, true);
  return remoteAuthority && uri.scheme === 'vscode-remote' ? uri.with({ scheme: 'file', authority: '' }) : uri;
}

export function fromUri(uri: vscode.Uri): string {
  return (remoteAuthority && uri.scheme === 'file' ? uri.with({ scheme: 'vscode-remote', authority: remoteAuthority }) : uri).toString();
}

export const isOnDisk = (uri: vscode.Uri): boolean => uri.scheme === 'file' || uri.scheme === 'vscode-remote';

export const isWindowsPath = (uri: vscode.Uri): boolean => /^\/[a-z]:/i.test(uri.path);

export const toPosition = ({ line, character }: Position): vscode.Position => new vscode.Position(line, character);

export const toRange = ({ start, end }: Range): vscode.Range => new vscode.Range(toPosition(start), toPosition(end));

const fromPosition = ({ line, character }: vscode.Position): Position => ({ line, character });

export const fromRange = ({ start, end }: vscode.Range): Range => ({ start: fromPosition(start), end: fromPosition(end) });
