// Reads and rewrites scenario files.
import fs from 'node:fs';

const header = /^-- (\w+) ?(.*?)((?: ?@\w+)*) --\n/gm;

export function readScenario(file) {
  const source = fs.readFileSync(file, 'utf8');
  const headers = [...source.matchAll(header)];
  return headers.map((match, i) => {
    const start = match.index + match[0].length;
    const end = headers[i + 1]?.index ?? source.length;
    return {
      verb: match[1],
      argument: match[2],
      arrangements: match[3].match(/\w+/g),
      body: source.slice(start, end),
      line: source.slice(0, match.index).split('\n').length,
      span: [start, end],
    };
  });
}

/** Replaces the bodies of some steps. */
export function rewriteScenario(file, bodies) {
  let source = fs.readFileSync(file, 'utf8');
  for (const [{ span }, body] of [...bodies].reverse()) source = source.slice(0, span[0]) + body + source.slice(span[1]);
  fs.writeFileSync(file, source);
}

export function matches(expected, actual) {
  const literal = (text) => text.replace(/[.*+?^${}()|[\]\\]/g, '\\$&');
  return new RegExp(`^${expected.trimEnd().split('...').map(literal).join('[^]*')}$`).test(actual.trimEnd());
}

export function contentOf(body, options) {
  const text = options.includes('json') ? JSON.parse(body) : body;
  return (options.includes('bom') ? '\uFEFF' : '') + (options.includes('crlf') ? text.replaceAll('\n', '\r\n') : text);
}
