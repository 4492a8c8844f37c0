import { setTooltip } from 'obsidian';
import { plural } from '../shared/base/text';
import { countByState } from '../shared/rules/finding';
import { summaryLine } from '../shared/rules/wording';
import type { Guard } from './engine/guard';
import { drawIcon, PLUGIN_ICON } from './ui/elements';
import { warningCount } from './ui/wording';

function describe({ report, failure, settingsCopy }: Guard): { icon: string; text: string; detail: string } {
  if (failure) return { icon: 'shield-off', text: 'Not checked', detail: failure.message };
  if (!report) return { icon: 'shield', text: 'Checking…', detail: 'Checking the backlog' };
  if (settingsCopy.state === 'missing')
    return {
      icon: 'shield-off',
      text: 'Settings missing',
      detail: 'This device is using the default settings',
    };
  const detail = summaryLine(countByState(report), report.stale);
  if (report.checked === 0) return { icon: 'shield', text: 'No backlog', detail };
  const count = warningCount(report);
  if (count > 0) return { icon: 'shield-alert', text: plural(count, 'warning'), detail };
  const [doubt] = report.warnings;
  if (doubt) return { icon: 'shield', text: 'Partly checked', detail: doubt.message };
  return { icon: PLUGIN_ICON, text: 'Fresh', detail };
}

export function drawStatus(item: HTMLElement, guard: Guard): void {
  const { icon, text, detail } = describe(guard);
  item.empty();
  drawIcon(item, icon);
  item.appendText(text);
  setTooltip(item, detail, { placement: 'top' });
}
