import type { Handlers } from './handlers';

export const writeHandlers = {} satisfies Partial<Handlers>;
