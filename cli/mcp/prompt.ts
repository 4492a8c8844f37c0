import type { GetPromptResult, Prompt } from '@modelcontextprotocol/sdk/types.js';

export const REVIEW_PROMPT: Prompt = {
  name: 'review',
  title: 'Review Markdown against the code',
  description: 'Read a document against the code, mend what is false, and record the evidence',
  arguments: [
    { name: 'path', description: 'A file or a folder. Default: all live Markdown', required: false },
  ],
};

export function reviewPrompt(typed: string | undefined): GetPromptResult {
  const path = typed?.trim();
  const paths = path ? ` with ${JSON.stringify({ paths: [path] })}` : '';
  const text = [
    `Review ${path ? JSON.stringify(path) : "this project's Markdown"} against the code.`,
    `1. Call obsidian_creation_review_queue${paths}. It gives a brief, and the blocks to judge by it.`,
    `2. Look each claim up in the code. Then call obsidian_creation_review${paths}, adding your verdicts and allow_write: true. Put rejected rows right, and send those again.`,
    '3. Mend the false blocks, and go back to step 1, until the queue holds only false blocks that you leave.',
    'End by telling me what was false, and what you changed.',
  ].join('\n');
  return { messages: [{ role: 'user', content: { type: 'text', text } }] };
}
