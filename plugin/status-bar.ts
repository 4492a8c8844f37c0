import { setTooltip } from 'obsidian';
import { countByState } from '../shared/backlog/state/finding';
import { summaryLine } from '../shared/backlog/state/wording';
import type { Guard } from './engine/guard';
import { drawIcon, formatCount, PLUGIN_ICON } from './ui/elements';
import { warningCount } from './ui/wording';

function describe({ overview, failure, settingsCopy }: Guard): {
  icon: string;
  text: string;
  detail: string;
} {
  if (failure) return { icon: 'shield-off', text: 'Not checked', detail: failure.message };
  if (!overview) return { icon: 'shield', text: 'Checking…', detail: 'Checking the backlog' };
  const { report, urgentCount } = overview;
  if (settingsCopy.state === 'missing')
    return {
      icon: 'shield-off',
      text: 'Settings missing',
      detail: 'This device is using the default settings',
    };
  const detail = summaryLine(countByState(report), report.stale);
  if (report.checked === 0) return { icon: 'shield', text: 'No backlog', detail };
  if (urgentCount > 0) return { icon: 'shield-alert', text: `${formatCount(urgentCount)} urgent`, detail };
  if (report.warnings.length + report.unknown.length > 0)
    return { icon: 'shield', text: 'Partly checked', detail: report.warnings[0]?.message ?? detail };
  if (warningCount(report) > 0) return { icon: 'shield', text: 'Nothing urgent', detail };
  return { icon: PLUGIN_ICON, text: 'Fresh', detail };
}

export function drawStatus(item: HTMLElement, guard: Guard): void {
  const { icon, text, detail } = describe(guard);
  item.empty();
  drawIcon(item, icon);
  item.appendText(text);
  setTooltip(item, detail, { placement: 'top' });
}
