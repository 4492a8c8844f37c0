const MARK = '<!-- Written by "obsx install claude". Remove this line to keep your own changes. -->';

export function isOurSkill(text: string): boolean {
  return text.includes(MARK);
}

export const SKILL = `---
name: freshness-guard
description: Checks backlog notes against git with obsx. Use before relying on a backlog note or a remembered fact about the code, after a pull or a branch switch, and when verifying or closing an item.
---

${MARK}

# Freshness Guard

A note says what was true when it was written; the repo says what is true now. \`obsx creation\` compares the two.
Commands only show what they would write until you add \`--allow-write\`, and \`--json\` gives one JSON object.
If the context pack ends with flags that obsx needs, add them to each command.

## When to audit

The session starts with a context pack, warnings first. Audit again after a pull, a rebase or a branch switch,
and before you choose the next item. Deal with the impacts \`gone\` and \`direct\` first.

\`\`\`sh
obsx creation freshness-audit
obsx creation explain ID
\`\`\`

## How far to trust a note

Go by the level that obsx reports, not the one in the file. Where two notes disagree the higher wins, and the
code wins over any claim about the code.

| Level | What to do |
|---|---|
| \`fresh_user_instruction\` | The user said so recently. Follow it. |
| \`repo_grounded\` | Git backs it. Rely on it. |
| \`verified_current\` | It was checked, and nothing has changed since. Rely on it. |
| \`agent_reported_unverified\` | It is only a claim. Check it before you build on it. |
| \`stale_needs_review\` | It is old, or its code has moved. Read the code first. |
| \`conflicting\` | Notes disagree. Ask the user. |
| \`deprecated\` | It is history. Do not act on it. |

## Verify

Read the code that the note is about, and correct the note where it is wrong. Only then record the check.
Never verify just to clear a warning, and never edit the verification fields by hand.

\`\`\`sh
obsx creation verify ID --because "what you checked" --pin --allow-write
\`\`\`

## Close

Commit the work first, then name that commit, or its pull request with \`--source-pr\`.

\`\`\`sh
obsx creation backlog update ID --status done --source-commit SHA --allow-write
\`\`\`

If the gate refuses, do not offer an unrelated commit or write the status from a shell: leave the item open and
tell the user what is missing. Work that has no code ends with \`--status archived\`.
`;
