import { readdir } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { isFolder, resolveUserPath } from '../../shared/base/paths';
import { storedPath } from '../../shared/backlog/init/repos';
import { compareText } from '../../shared/base/text';
import { checkoutAround, checkoutAt, folderName } from '../../shared/repo/git/checkout';
import type { Guard } from '../engine/guard';
import { whyNoRepo } from '../settings/repos';
import { drawButton, drawPaged } from '../ui/elements';
import { Dialog } from './dialog';

const PAGE = 100;

/** Walks the disk to a repo. Obsidian offers plugins no picker for folders outside the vault. */
export class FolderDialog extends Dialog {
  private readonly input = this.bodyEl
    .createEl('label', { cls: 'fg-labelled', text: 'Folder' })
    .createEl('input', { type: 'text', attr: { spellcheck: false } });
  private readonly listEl = this.bodyEl.createDiv('fg-folders');
  private readonly vaultRoot = this.guard.vault.root;

  constructor(
    guard: Guard,
    private readonly onChoose: (name: string, path: string) => void,
    project?: string,
  ) {
    super(guard, project === undefined ? 'Choose the folder of a repo' : `Choose the repo of ${project}`);
  }

  protected draw(): void {
    this.addMainButton('Use this repo', () => this.choose());
    this.addCancelButton();
    this.input.addEventListener('input', () => void this.attempt(() => this.drawFolders()));
    void this.goTo(dirname(this.vaultRoot));
  }

  private folder(): string {
    return resolveUserPath(this.vaultRoot, this.input.value.trim());
  }

  private goTo(folder: string): Promise<void> {
    this.input.value = folder;
    this.input.focus();
    return this.attempt(() => this.drawFolders());
  }

  private async drawFolders(): Promise<void> {
    const folder = this.folder();
    const entries = await readdir(folder, { withFileTypes: true }).catch(() => []);
    if (folder !== this.folder()) return;
    const names = entries
      .filter(
        (entry) => entry.isDirectory() || (entry.isSymbolicLink() && isFolder(join(folder, entry.name))),
      )
      .map(({ name }) => name)
      .filter((name) => !name.startsWith('.'))
      .sort((a, b) => compareText(a.toLowerCase(), b.toLowerCase()));
    const drawEntry = (label: string, icon: string, path: string): void =>
      void drawButton(this.listEl, { label, icon, run: () => this.goTo(path) }).addClass('clickable-icon');
    this.listEl.empty();
    if (dirname(folder) !== folder) drawEntry('Up one folder', 'corner-left-up', dirname(folder));
    drawPaged(this.listEl, names, PAGE, 'folder', (name) => {
      const path = join(folder, name);
      drawEntry(name, checkoutAt(path) ? 'folder-git-2' : 'folder', path);
    });
  }

  private choose(): void {
    const checkout = isFolder(this.folder()) ? checkoutAround(this.folder()) : null;
    if (!checkout) return this.showProblem(whyNoRepo(this.vaultRoot, this.folder()) ?? '');
    this.finish();
    this.onChoose(folderName(checkout), storedPath(this.vaultRoot, checkout.root));
  }
}
