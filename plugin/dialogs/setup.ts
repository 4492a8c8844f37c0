import type { ButtonComponent } from 'obsidian';
import type { Workspace } from '../../shared/engine/workspace';
import { oneLine, plural } from '../../shared/base/text';
import { proposeSettings } from '../../shared/backlog/init/propose';
import type { Proposal } from '../../shared/backlog/init/propose';
import { storedPath } from '../../shared/backlog/init/repos';
import { unifiedDiff } from '../../shared/vault/diff';
import { planSettings } from '../../shared/vault/settings';
import type { Change } from '../../shared/vault/vault';
import { saveOnDevice } from '../engine/device-storage';
import { writePlan } from '../engine/guard';
import type { Guard } from '../engine/guard';
import { drawDiff } from '../ui/diff';
import { drawButton, drawText } from '../ui/elements';
import { notify } from '../ui/notices';
import { Dialog, drawChoice } from './dialog';
import { FolderDialog } from './folder';

const MOST_STATUSES = 8;

interface Setup {
  readonly proposal: Proposal;
  /** The folder of each repo, by its name: those that are known already, those proposed, and those chosen. */
  readonly repos: Readonly<Record<string, string>>;
  readonly plan: readonly Change[];
}

/** The first run: proposes settings from what the vault holds, as `obsx init` does, and asks for the repos that it cannot find. */
export class SetupDialog extends Dialog {
  private readonly chosenRepos: Record<string, string> = {};
  private shownPlan: readonly Change[] = [];
  private saveButton?: ButtonComponent;

  constructor(guard: Guard) {
    super(guard, 'Set up Freshness Guard');
  }

  protected draw(): void {
    this.modalEl.addClass('fg-wide');
    this.saveButton = this.addMainButton('Save settings', () => this.save());
    this.addCancelButton();
    this.look();
  }

  private look(): void {
    this.saveButton?.setDisabled(true);
    this.bodyEl.empty();
    this.load(
      () => this.guard.use((workspace) => this.propose(workspace), 'Proposing settings'),
      (setup) => this.drawSetup(setup),
    );
  }

  private async propose(workspace: Workspace): Promise<Setup> {
    const { vault, settings, repos } = workspace;
    const { proposal } = await proposeSettings(workspace);
    const hasChosen = Object.keys(this.chosenRepos).length > 0;
    const stored = { ...settings.repos, ...proposal.settings.repos, ...this.chosenRepos };
    const known = repos.known.map(({ name, root }) => [name, storedPath(vault.root, root)] as const);
    return {
      proposal,
      repos: { ...Object.fromEntries(known), ...stored },
      plan: await planSettings(vault, { ...proposal.settings, ...(hasChosen && { repos: stored }) }),
    };
  }

  private drawSetup(setup: Setup): void {
    const { proposal, plan } = setup;
    this.shownPlan = plan;
    this.saveButton?.setDisabled(false);
    this.bodyEl.empty();
    this.drawNotes(proposal);
    this.drawRepos(setup);
    this.bodyEl.createDiv({ cls: 'fg-label', text: 'Settings' });
    if (plan.length === 0) this.drawRemark('They need no change.');
    for (const { path, before, after } of plan) drawDiff(this.bodyEl, path, unifiedDiff(path, before, after));
  }

  private drawNotes({ found, open_statuses: statuses }: Proposal): void {
    this.bodyEl.createDiv({ cls: 'fg-label', text: 'Notes' });
    if (found.length === 0)
      this.drawRemark('No tasks or documents were found. New items go into `Backlog/`.');
    for (const { layout, kind, globs, count } of found)
      drawChoice(
        this.bodyEl,
        `${layout}: ${plural(count, kind)}`,
        globs.map((glob) => `\`${glob}\``).join(', '),
      );
    if (statuses.length === 0) return;
    const words = statuses
      .slice(0, MOST_STATUSES)
      .map(({ word, count }) => `${oneLine(word, 30)} (${count})`);
    this.drawRemark(
      `These statuses are read as open: ${words.join(', ')}. If one means done, say so in the settings.`,
    );
  }

  private drawRepos({ proposal, repos }: Setup): void {
    const names = Object.keys(repos);
    const lacking = proposal.projects_without_repo.filter((name) => !names.includes(name));
    this.bodyEl.createDiv({ cls: 'fg-label', text: 'Code' });
    this.drawRemark(
      names.length > 0
        ? `The notes are checked against ${names.length > 1 ? 'these repos' : 'this repo'}.`
        : 'This vault is not in a repo. Without one, only the age of notes is checked.',
    );
    for (const name of [...names, ...lacking]) {
      const row = this.bodyEl.createDiv({ cls: 'fg-repo-choice', attr: { 'data-repo': name } });
      const path = repos[name];
      const place = path === '.' ? "The vault's own folder" : `\`${path}\``;
      drawChoice(row, name, path === undefined ? 'No repo was found for this project' : place);
      this.drawFolderButton(row, path === undefined ? 'Choose…' : 'Change…', name);
    }
    this.drawFolderButton(this.bodyEl, names.length > 0 ? 'Add another repo…' : 'Choose the repo…');
  }

  /** A repo that is chosen for a project takes its name, which is how the project's notes find it. */
  private drawFolderButton(parent: HTMLElement, label: string, project?: string): void {
    const choose = (name: string, path: string): void => {
      this.chosenRepos[project ?? name] = path;
      this.look();
    };
    drawButton(parent, {
      label,
      icon: 'folder-git-2',
      run: () => new FolderDialog(this.guard, choose, project).open(),
    });
  }

  private drawRemark(text: string): void {
    drawText(this.bodyEl.createDiv('fg-intro'), text);
  }

  /** Writes the plan that was shown. It is refused if the settings file has changed since. */
  private async save(): Promise<void> {
    const plan = this.shownPlan;
    saveOnDevice(this.app, 'setup-answered', 'yes');
    const written = await this.guard.change('Saving the settings', (workspace) =>
      writePlan(workspace, plan).then(() => ({})),
    );
    this.finish();
    notify(plan.length > 0 ? 'The settings are saved' : 'The default settings fit this vault', written);
  }
}
