// What the extension on the laptop and its companion on the remote host agree on.

/** Answers with the companion's version. Only equal versions work together. */
export const helloCommand = 'deskbridge.companion.hello';

/** Takes a `Request` and gives a `Response`, both as JSON text, which crosses faster than objects do. */
export const requestCommand = 'deskbridge.companion.request';

export interface Request {
  authority: string;
  method: string;
  params: unknown;
}

export interface Response {
  result?: unknown;
  error?: string;
}
