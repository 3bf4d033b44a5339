import * as vscode from 'vscode';
import type { Location, LocationKind, Symbol } from '../protocol';
import { fromRange, fromUri, toPosition, toUri } from './convert';
import type { Handlers } from './handlers';

const locationCommands: Record<LocationKind, string> = {
  definition: 'Definition',
  type: 'TypeDefinition',
  implementation: 'Implementation',
  declaration: 'Declaration',
  references: 'Reference',
};

/** Runs one of the editor's commands that answer with a list. */
export async function list<Item>(command: string, ...args: unknown[]): Promise<Item[]> {
  return (await vscode.commands.executeCommand<Item[] | undefined>(`vscode.${command}`, ...args)) ?? [];
}

/** Asks every provider of a language feature. */
export const provide = <Item>(feature: string, ...args: unknown[]): Promise<Item[]> => list(`execute${feature}Provider`, ...args);

export const languageHandlers = {
  'language/locations': async ({ kind, file, position }) =>
    (await provide<vscode.Location | vscode.LocationLink>(locationCommands[kind], toUri(file), toPosition(position))).map(fromLocation),

  'language/outline': async ({ file }) => (await provide<vscode.DocumentSymbol>('DocumentSymbol', toUri(file))).map(fromDocumentSymbol),

  'language/search': async ({ query }) =>
    (await provide<vscode.SymbolInformation>('WorkspaceSymbol', query)).map(({ name, kind, containerName, location }) => ({
      ...fromLocation(location),
      name,
      kind: kindName(kind),
      container: containerName,
    })),
} satisfies Partial<Handlers>;

export const kindName = (kind: vscode.SymbolKind): string => vscode.SymbolKind[kind].toLowerCase();

function fromLocation(location: vscode.Location | vscode.LocationLink): Location {
  if ('uri' in location) return { file: fromUri(location.uri), range: fromRange(location.range) };
  const { targetUri, targetRange, targetSelectionRange = targetRange } = location;
  return {
    file: fromUri(targetUri),
    range: fromRange(targetSelectionRange),
    extent: targetRange.isEqual(targetSelectionRange) ? undefined : fromRange(targetRange),
  };
}

/** The core fills in the file, which is the same for all. */
function fromDocumentSymbol({ name, kind, detail, range, selectionRange, children }: vscode.DocumentSymbol): Symbol {
  return {
    file: '',
    range: fromRange(selectionRange),
    extent: fromRange(range),
    name,
    kind: kindName(kind),
    detail: detail || undefined,
    children: children.length > 0 ? children.map(fromDocumentSymbol) : undefined,
  };
}
