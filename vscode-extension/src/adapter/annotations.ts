import * as vscode from 'vscode';
import type { Annotation, AnnotationKind } from '../protocol';
import { fromRange, fromUri } from './convert';
import { provide } from './language';

/** Resolving a lens or a link can cost a search of the project. */
const maxResolved = 100;

const annotation = (range: vscode.Range, label?: string): Annotation => ({ range: fromRange(range), label });

/** Each gives undefined if it can tell that the language has no provider. */
export const annotate: Record<AnnotationKind, (file: vscode.Uri, range: vscode.Range) => Promise<Annotation[] | undefined>> = {
  inlay_hints: async (file, range) =>
    (await provide<vscode.InlayHint>('InlayHint', file, range)).map(({ position, label }) =>
      annotation(new vscode.Range(position, position), typeof label === 'string' ? label : label.map(({ value }) => value).join('')),
    ),

  code_lens: async (file) => (await provide<vscode.CodeLens>('CodeLens', file, maxResolved)).map(({ range, command }) => annotation(range, command?.title)),

  folding: async (file) =>
    (await provide<vscode.FoldingRange>('FoldingRange', file)).map(({ start, end, kind }) =>
      annotation(new vscode.Range(start, 0, end, 0), kind && vscode.FoldingRangeKind[kind].toLowerCase()),
    ),

  links: async (file) => (await provide<vscode.DocumentLink>('Link', file, maxResolved)).map(({ range, target }) => annotation(range, target && fromUri(target))),

  async selection_ranges(file, { start }) {
    const found: Annotation[] = [];
    const innermost = await provide<vscode.SelectionRange>('SelectionRange', file, [start]);
    for (let around = innermost.at(0); around; around = around.parent) found.push(annotation(around.range));
    return found;
  },

  async semantic_tokens(file, range) {
    const legend = await vscode.commands.executeCommand<vscode.SemanticTokensLegend | undefined>('vscode.provideDocumentSemanticTokensLegend', file);
    if (!legend) return undefined;
    const tokens = await vscode.commands.executeCommand<vscode.SemanticTokens | undefined>('vscode.provideDocumentSemanticTokens', file);
    return tokens && decodeTokens(tokens.data, legend, range);
  },
};

/** A token is five numbers, and its place is relative to the one before. */
function decodeTokens(data: Uint32Array, { tokenTypes, tokenModifiers }: vscode.SemanticTokensLegend, within: vscode.Range): Annotation[] {
  const found: Annotation[] = [];
  for (let i = 0, line = 0, character = 0; i < data.length; i += 5) {
    const [lines = 0, characters = 0, length = 0, type = 0, modifiers = 0] = data.subarray(i, i + 5);
    line += lines;
    character = lines > 0 ? characters : character + characters;
    if (line < within.start.line || line > within.end.line) continue;
    const label = [tokenTypes[type], ...tokenModifiers.filter((_, bit) => modifiers & (1 << bit))].join(' ');
    found.push(annotation(new vscode.Range(line, character, line, character + length), label));
  }
  return found;
}
