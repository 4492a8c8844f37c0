import { Setting } from 'obsidian';
import type { Guard } from '../engine/guard';
import { Dialog } from './dialog';

export interface Field {
  readonly name: string;
  readonly placeholder?: string;
  readonly value?: string;
  readonly isRequired?: boolean;
  readonly isLong?: boolean;
  /** Values and their labels, which make it a dropdown. */
  readonly options?: Readonly<Record<string, string>>;
}

export interface Form<Key extends string> {
  readonly title: string;
  readonly intro?: string;
  readonly fields: Readonly<Record<Key, Field>>;
  readonly button: string;
  /** A field that was left blank is undefined. */
  readonly submit: (values: Partial<Record<Key, string>>) => Promise<void>;
}

type Input = HTMLInputElement | HTMLTextAreaElement | HTMLSelectElement;

export class FormDialog<Key extends string> extends Dialog {
  private readonly inputs = new Map<Key, Input>();

  constructor(
    guard: Guard,
    private readonly form: Form<Key>,
  ) {
    super(guard, form.title);
  }

  protected draw(): void {
    if (this.form.intro) this.bodyEl.createDiv({ cls: 'fg-intro', text: this.form.intro });
    for (const key of Object.keys(this.form.fields) as Key[]) this.drawField(key, this.form.fields[key]);
    this.addMainButton(this.form.button, () => this.submit());
    this.addCancelButton();
  }

  /** A stray click or Escape must not discard what was typed. */
  override close(): void {
    const isTyped = ([key, input]: [Key, Input]): boolean => {
      const { options, value = '' } = this.form.fields[key];
      return !options && input.value.trim() !== value;
    };
    if ([...this.inputs].some(isTyped)) this.showProblem('Press Cancel to discard what you have typed.');
    else super.close();
  }

  private drawField(key: Key, { name, placeholder = '', value, options, isLong }: Field): void {
    const setting = new Setting(this.bodyEl).setName(name).setClass('fg-field');
    const keep = (input: Input): void => {
      input.ariaLabel = name;
      if (value !== undefined) input.value = value;
      this.inputs.set(key, input);
    };
    if (options) setting.addDropdown((dropdown) => keep(dropdown.addOptions(options).selectEl));
    else if (isLong) setting.addTextArea((area) => keep(area.setPlaceholder(placeholder).inputEl));
    else setting.addText((text) => keep(text.setPlaceholder(placeholder).inputEl));
  }

  private async submit(): Promise<void> {
    const values: Partial<Record<Key, string>> = {};
    for (const [key, input] of this.inputs) {
      const { name, isRequired } = this.form.fields[key];
      values[key] = input.value.trim() || undefined;
      if (isRequired && !values[key]) {
        input.focus();
        return this.showProblem(`${name} is needed.`);
      }
    }
    await this.form.submit(values);
    this.finish();
  }
}
