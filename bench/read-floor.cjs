// The least that any audit must do: start Node, walk the vault and read each note.
const { readdirSync, readFileSync } = require('node:fs');

function walk(folder) {
  for (const entry of readdirSync(folder, { withFileTypes: true })) {
    if (entry.isDirectory()) walk(`${folder}/${entry.name}`);
    else readFileSync(`${folder}/${entry.name}`, 'utf8');
  }
}

walk(process.argv[2]);
