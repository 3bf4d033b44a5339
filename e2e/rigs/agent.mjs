// An MCP client from the protocol's TypeScript SDK, for tests that need no model.
import { pathToFileURL } from 'node:url';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { SSEClientTransport } from '@modelcontextprotocol/sdk/client/sse.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { ListRootsRequestSchema } from '@modelcontextprotocol/sdk/types.js';

/** @typedef {Awaited<ReturnType<typeof connectAgent>>} Agent */

/** @param {{ port: number, token?: string, cwd?: string, transport?: 'sse' | 'mcp' }} options */
export async function connectAgent({ port, token, cwd, transport = 'sse' }) {
  const client = new Client({ name: 'test-agent', version: '1' }, { capabilities: cwd ? { roots: {} } : {} });
  if (cwd) client.setRequestHandler(ListRootsRequestSchema, () => ({ roots: [{ uri: pathToFileURL(cwd).href }] }));
  const Transport = transport === 'sse' ? SSEClientTransport : StreamableHTTPClientTransport;
  const headers = token ? { authorization: `Bearer ${token}` } : {};
  await client.connect(new Transport(new URL(`http://127.0.0.1:${port}/${transport}`), { requestInit: { headers } }));

  /**
   * @param {string} name
   * @param {Record<string, unknown>} [args]
   * @param {import('@modelcontextprotocol/sdk/shared/protocol.js').RequestOptions} [options]
   * @returns {Promise<{ text: string, isError: boolean }>}
   */
  async function call(name, args = {}, options = {}) {
    const { content, isError = false } = await client.callTool({ name, arguments: args }, undefined, { timeout: 120_000, ...options });
    return { text: content.map(({ text }) => text).join('\n'), isError };
  }

  return {
    client,
    call,

    /**
     * The text of a call that has to succeed.
     * @type {(...args: Parameters<typeof call>) => Promise<string>}
     */
    async answer(...args) {
      const { text, isError } = await call(...args);
      if (isError) throw new Error(`${args[0]} failed: ${text}`);
      return text;
    },

    stop: () => client.close(),
  };
}
