import type { Handlers } from './handlers';

export const exploreHandlers = {} satisfies Partial<Handlers>;
