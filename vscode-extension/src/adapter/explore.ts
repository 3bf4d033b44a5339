import * as vscode from 'vscode';
import type { Relation, Relative, Signature, Symbol } from '../protocol';
import { annotate } from './annotations';
import { fromRange, fromUri, toPosition, toRange, toUri } from './convert';
import type { Handlers } from './handlers';
import { kindName, list, provide } from './language';

type HierarchyItem = vscode.CallHierarchyItem | vscode.TypeHierarchyItem;

const relations: Record<Relation, { prepare: string; relatives: (item: HierarchyItem) => Promise<Relative[]> }> = {
  callers: {
    prepare: 'prepareCallHierarchy',
    relatives: async (item) =>
      (await list<vscode.CallHierarchyIncomingCall>('provideIncomingCalls', item)).map(({ from, fromRanges }) => fromCall(from, fromRanges)),
  },
  callees: {
    prepare: 'prepareCallHierarchy',
    relatives: async (item) =>
      (await list<vscode.CallHierarchyOutgoingCall>('provideOutgoingCalls', item)).map(({ to, fromRanges }) => fromCall(to, fromRanges)),
  },
  supertypes: { prepare: 'prepareTypeHierarchy', relatives: async (item) => (await list<HierarchyItem>('provideSupertypes', item)).map(fromItem) },
  subtypes: { prepare: 'prepareTypeHierarchy', relatives: async (item) => (await list<HierarchyItem>('provideSubtypes', item)).map(fromItem) },
};

export const exploreHandlers = {
  'language/hover': async ({ file, position }) =>
    (await provide<vscode.Hover>('Hover', toUri(file), toPosition(position))).flatMap(({ contents }) => contents.map(textOf)).filter(Boolean),

  async 'language/signatures'({ file, position }) {
    const help = await vscode.commands.executeCommand<vscode.SignatureHelp | undefined>(
      'vscode.executeSignatureHelpProvider',
      toUri(file),
      toPosition(position),
    );
    return (help?.signatures ?? []).map((signature, i) =>
      i === help?.activeSignature ? fromActiveSignature(signature, help.activeParameter) : { label: signature.label, active: false },
    );
  },

  async 'language/related'({ file, position, relation }) {
    const { prepare, relatives } = relations[relation];
    const heads = await list<HierarchyItem>(prepare, toUri(file), toPosition(position));
    return Promise.all(heads.map(async (head) => ({ head: fromItem(head), relatives: await relatives(head) })));
  },

  async 'language/annotations'({ kind, file, range }) {
    const annotations = await annotate[kind](toUri(file), toRange(range));
    return annotations ? [{ annotations }] : [];
  },
} satisfies Partial<Handlers>;

const textOf = (content: string | { value: string } = ''): string => (typeof content === 'string' ? content : content.value);

function fromActiveSignature({ label, parameters, documentation, activeParameter }: vscode.SignatureInformation, fallback: number): Signature {
  const parameter = parameters.at(activeParameter ?? fallback);
  return {
    label,
    active: true,
    parameter: Array.isArray(parameter?.label) ? label.slice(...parameter.label) : parameter?.label,
    documentation: textOf(parameter?.documentation) || textOf(documentation),
  };
}

const fromItem = ({ uri, name, kind, range, selectionRange }: HierarchyItem): Symbol => ({
  file: fromUri(uri),
  range: fromRange(selectionRange),
  extent: fromRange(range),
  name,
  kind: kindName(kind),
});

const fromCall = (item: HierarchyItem, calls: vscode.Range[]): Relative => ({ ...fromItem(item), calls: calls.map(fromRange) });
