// The thinnest MCP client for each transport, so that the figures are the server's and not an SDK's.
import { once } from 'node:events';
import http from 'node:http';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';

/**
 * @typedef {object} Wire
 * @property {(method: string, params?: object) => Promise<any>} request Gives the result.
 * @property {() => void} close
 */

const clientInfo = { name: 'bench', version: '1' };
const handshake = { protocolVersion: '2025-11-25', capabilities: {}, clientInfo };
const initialized = { jsonrpc: '2.0', method: 'notifications/initialized' };
const sessionlessVersion = '2026-07-28';

/** @type {Record<string, (server: { port: number, token: string }) => Promise<Wire>>} */
export const transports = { SSE: overSse, HTTP: overHttp, 'sessionless HTTP': overSessionlessHttp };

/** @param {{ port: number, token?: string }} server */
export function httpClient({ port, token }) {
  const agent = new http.Agent({ keepAlive: true });
  const common = { authorization: `Bearer ${token}`, accept: 'application/json, text/event-stream', 'content-type': 'application/json' };
  async function open(method, path, message, headers) {
    const request = http.request({ host: '127.0.0.1', port, agent, method, path, headers: { ...common, ...headers } });
    const [response] = await once(request.end(JSON.stringify(message)), 'response');
    if (response.statusCode >= 300) throw new Error(`${method} ${path} gave ${response.statusCode}: ${await text(response)}`);
    return response;
  }
  async function post(path, message, headers) {
    const response = await open('POST', path, message, headers);
    return { headers: response.headers, body: await text(response) };
  }
  return { open, post, close: () => agent.destroy() };
}

/** @returns {Wire} */
function wire(client, exchange) {
  let lastId = 0;
  return {
    close: client.close,
    async request(method, params = {}) {
      const { result, error } = await exchange({ jsonrpc: '2.0', id: ++lastId, method, params });
      if (error || result.isError) throw new Error(`${method} failed: ${JSON.stringify(error ?? result)}`);
      return result;
    },
  };
}

const messageIn = (body) => JSON.parse(/^data: (.+)$/m.exec(body)?.[1] ?? body);

async function overSse(server) {
  const client = httpClient(server);
  // Closing the client cuts the stream, which is no failure.
  const lines = createInterface(await client.open('GET', '/sse')).on('error', () => {})[Symbol.asyncIterator]();
  async function nextData() {
    for (;;) {
      const { value } = await lines.next();
      if (value.startsWith('data: ')) return value.slice('data: '.length);
    }
  }
  const endpoint = await nextData();
  const session = wire(client, async (message) => JSON.parse((await Promise.all([nextData(), client.post(endpoint, message)]))[0]));
  await session.request('initialize', handshake);
  await client.post(endpoint, initialized);
  return session;
}

async function overHttp(server) {
  const client = httpClient(server);
  const greeting = await client.post('/mcp', { jsonrpc: '2.0', id: 0, method: 'initialize', params: handshake });
  const headers = { 'mcp-session-id': greeting.headers['mcp-session-id'], 'mcp-protocol-version': handshake.protocolVersion };
  await client.post('/mcp', initialized, headers);
  return wire(client, async (message) => messageIn((await client.post('/mcp', message, headers)).body));
}

async function overSessionlessHttp(server) {
  const client = httpClient(server);
  const _meta = {
    'io.modelcontextprotocol/protocolVersion': sessionlessVersion,
    'io.modelcontextprotocol/clientInfo': clientInfo,
    'io.modelcontextprotocol/clientCapabilities': { roots: {} },
  };
  return wire(client, async ({ params: { roots = [], ...params }, ...message }) => {
    const headers = { 'mcp-protocol-version': sessionlessVersion, 'mcp-method': message.method, ...(params.name && { 'mcp-name': params.name }) };
    const send = async (more) => messageIn((await client.post('/mcp', { ...message, params: { ...params, ...more, _meta } }, headers)).body);
    // As with Claude Code, a call is sent a second time with the roots that the server asks for.
    const first = await send();
    const [asked] = Object.keys(first.result?.inputRequests ?? {});
    return asked ? send({ requestState: first.result.requestState, inputResponses: { [asked]: { roots } } }) : first;
  });
}
