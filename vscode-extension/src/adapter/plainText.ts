// The editor finds markup in text that it is given. An agent's words must not become a link that runs a command.

const wordJoiner = '\u2060';

/** For a notification or a prompt, where `[text](command:…)` is a link. */
export const withoutLinks = (text: string): string => text.replaceAll('](', `]${wordJoiner}(`);

/** For a button or a list entry, where `$(name)` is an icon and `&&` marks a shortcut key. */
export const asLabel = (text: string): string =>
  text.replace(/\s+/g, ' ').replaceAll('$(', `$${wordJoiner}(`).replace(/&(?=&)/g, `&${wordJoiner}`);
