import { expect, test } from 'vitest';
import { readFlags } from './flags';

const namesIn = (code) => [...new Set(readFlags(code).map(({ name }) => name))];

/** Each declares `--dry-run`, and nothing else. */
const DECLARATIONS = {
  commander: "program.option('-n, --dry-run <mode>', 'Like --check, but quiet')",
  'commander, as an object': 'program.addOption(\n  new Option(\n    `--dry-run`,\n  ).hideHelp(),\n)',
  'a table of flags': "const FLAGS = [['--dry-run <mode>', 'Write nothing']];",
  yargs: "yargs.option('dryRun', { type: 'boolean', alias: 'n' })",
  'yargs, as a table': "yargs.options({\n  dryRun: { describe: 'Write nothing', type: 'boolean' },\n})",
  parseArgs: "parseArgs({ options: { 'dry-run': { type: 'boolean' } } })",
  'parseArgs, apart from its table': "const OPTIONS = {\n  dryRun: { type: 'boolean' },\n};",
  meow: "meow(help, { flags: { dryRun: { type: 'boolean' } } })",
  oclif: "static flags = { 'dry-run': Flags.boolean({ char: 'n' }) }",
  minimist: "minimist(argv, { boolean: ['dry-run'] })",
  arg: "arg({ '--dry-run': Boolean })",
  argparse: 'parser.add_argument(\n    "-n",\n    "--dry-run",\n    help="Unlike --force, write nothing",\n)',
  optparse: "parser.add_option('--dry_run', action='store_true')",
  pytest: 'parser.addoption("--dry-run", action="store_true")',
  click: '@click.option("--dry-run", "dry", is_flag=True)',
  typer: 'def sync(dry_run: bool = typer.Option(False, help="Write nothing")):',
  'typer, annotated': 'def sync(dry: Annotated[bool, typer.Option("--dry-run")] = False):',
  'typer, by a default': '@app.command()\ndef sync(path: str, dry_run: bool = False):',
  absl: 'flags.DEFINE_bool("dry_run", False, "Write nothing")',
  clap: '/// Write nothing at all\n#[arg(short, long)]\npub dry_run: bool,\n#[arg(short)]\nloud: bool,',
  'clap, named': '#[arg(\n    long = "dry-run",\n    help = "Not as long"\n)]\n#[serde(skip)]\ndry: bool,',
  "clap's builder": 'Arg::new("dry").long("dry-run")',
  argh: '#[argh(switch)]\ndry_run: bool,',
  cobra: 'cmd.Flags().BoolVarP(&dry, "dry-run", "n", false, "Write nothing")',
  'cobra, persistent': 'root.PersistentFlags().Bool("dry-run", false, "Write nothing")',
  "Go's flag": 'dry := flag.Bool("dry-run", false, "Write nothing")',
  urfave: '&cli.BoolFlag{\n\tName:  "dry-run",\n\tUsage: "Write nothing",\n}',
  'go-flags': 'Dry bool `short:"n" long:"dry-run"`',
  picocli: '@Option(names = {"-n", "--dry-run"}, description = "Write nothing")',
  'System.CommandLine': 'var dry = new Option<bool>("--dry-run", "Write nothing");',
  ArgumentParser: '@Flag(name: .shortAndLong, help: "Write nothing")\nvar dryRun = false',
  Clikt: 'val dryRun by option(help = "Write nothing").flag()',
  OptionParser: "opts.on('-n', '--dry-run', 'Write nothing') { }",
  shell: 'case "$1" in\n  -n|--dry-run)\n    DRY=1\n    ;;\nesac',
  'by hand': "if (process.argv.includes('--dry-run')) skip();",
  'by hand, in Python': 'if "--dry-run" in sys.argv:',
  'by hand, in Rust': '"--dry-run" | "-n" => dry = true,',
};

test.each(Object.entries(DECLARATIONS))('a flag is read from %s', (_parser, code) => {
  expect(namesIn(code)).toEqual(['--dry-run']);
  expect(namesIn(code.replaceAll('\n', '\r\n'))).toEqual(['--dry-run']);
});

test.each([
  "spawn('git', ['push', '--dry-run'])",
  'subprocess.run(["git", "push", "--dry-run"])',
  'cmd.arg("--dry-run")',
  "// program.option('--dry-run')",
  "const schema = { properties: { dryRun: { type: 'boolean' } } }",
  "element.style.setProperty('--dry-run', '1')",
])('%s declares no flag', (code) => {
  expect(namesIn(code)).toEqual([]);
});
