/** Each command of a transcript, followed by the lines that it prints. */
export const stepsOf = (transcript) =>
  transcript
    .split(/^\$ /m)
    .slice(1)
    .map((step) => step.trimEnd().split('\n'));

/** What a command must print. In a transcript, `…` stands for any text. */
export function patternOf(lines) {
  const parts = lines
    .join('\n')
    .split(/\n?…\n?/)
    .map((part) => part.replace(/[^\w\s]/g, '\\$&'));
  return new RegExp(`^${parts.join('[^]*')}$`);
}
