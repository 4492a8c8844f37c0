export const AGENTS = ['claude', 'codex', 'cursor', 'gemini', 'copilot'] as const;
export type Agent = (typeof AGENTS)[number];

export const AGENT_EVENTS = [
  'session-start',
  'post-read',
  'pre-write',
  'stop',
  'pre-compact',
  'session-end',
] as const;
export type AgentEvent = (typeof AGENT_EVENTS)[number];

export const GIT_EVENTS = ['pre-commit', 'post-merge', 'post-checkout', 'post-rewrite'] as const;
export type GitEvent = (typeof GIT_EVENTS)[number];

export const EVENTS: readonly string[] = [...AGENT_EVENTS, ...GIT_EVENTS];

export function isGitEvent(event: string): event is GitEvent {
  return (GIT_EVENTS as readonly string[]).includes(event);
}
