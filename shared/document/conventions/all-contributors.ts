/** The table that All Contributors writes gives each badge an anchor that leads nowhere, only to show its title. */
export function isInContributorsTable(text: string, offset: number): boolean {
  const mark = text.lastIndexOf('<!-- ALL-CONTRIBUTORS-LIST:', offset);
  return mark !== -1 && text.startsWith('<!-- ALL-CONTRIBUTORS-LIST:START', mark);
}
