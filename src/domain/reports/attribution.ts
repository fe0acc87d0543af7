/** Who is calling, as far as the caller says. Only these fixed words ever leave the machine, never a raw name. */
export const AGENTS = [
  'claude',
  'chatgpt',
  'codex',
  'cursor',
  'gemini',
  'openclaw',
  'hermes',
  'runner',
  'windsurf',
  'vscode',
  'grok',
  'grokbot',
  'unknown',
] as const;
export type Agent = (typeof AGENTS)[number];

export interface Attribution {
  readonly agent: Agent;
  /** `app` is our own page and command line. */
  readonly source: 'mcp' | 'api' | 'app' | 'unknown';
}

function listed(word: string | undefined): Agent | undefined {
  return AGENTS.find((agent) => agent !== 'unknown' && agent === word?.trim().toLowerCase());
}

/** The first identifier in the name wins, so `cursor-vscode` is Cursor. */
export function attributeMcp(configured: string | undefined, clientName = ''): Attribution {
  const words = clientName
    .toLowerCase()
    .replace('visual studio code', 'vscode')
    .split(/[^\p{L}\p{N}]+/u);
  return { agent: listed(configured) ?? words.map(listed).find(Boolean) ?? 'unknown', source: 'mcp' };
}

export function attributeRest(
  clientHeader: string | undefined,
  agentHeader: string | undefined,
): Attribution {
  const said = clientHeader?.trim().toLowerCase();
  if (said === 'api' || said === 'mcp') return { agent: listed(agentHeader) ?? 'unknown', source: said };
  return { agent: 'unknown', source: said === 'app' ? 'app' : 'unknown' };
}
