import type { Handlers } from './handlers';

export const refactorHandlers = {} satisfies Partial<Handlers>;
