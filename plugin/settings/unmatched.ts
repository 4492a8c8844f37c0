import { listNotes } from '../../shared/vault/listing';
import type { Guard } from '../engine/guard';
import { yieldingPace } from '../engine/pace';

/** A line for each typed glob that matches no note. Such a glob is saved all the same, as its notes may be yet to come. */
export async function describeUnmatched({ vault, signal }: Guard, typed: string): Promise<string> {
  const lines: string[] = [];
  for (const glob of typed
    .split('\n')
    .map((line) => line.trim())
    .filter(Boolean)) {
    const paths = await listNotes(vault, { include: [glob], exclude: [] }, yieldingPace(signal)).catch(
      () => null,
    );
    if (paths?.length === 0) lines.push(`"${glob}" matches no note.`);
  }
  return lines.join('\n');
}
