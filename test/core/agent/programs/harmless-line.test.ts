import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { insideFolders } from '../../../../core/agent/programs/exposure';
import { isHarmlessLine } from '../../../../core/agent/programs/harmless-line';
import { makeScratch, writeFiles } from '../../../support/scratch';

const { project, userHome, remove } = makeScratch({ 'notes.md': '', 'format.sh': '#!/bin/sh\necho\n' });
writeFiles(userHome, {
  'notify.sh':
    '#!/usr/bin/env bash\nLOG=~/log\nmessage=$(jq -r .message)\nnotify-send "$message" >>"$LOG" 2>&1\n',
  'lint.sh': '#!/bin/sh\nnpm run lint\n',
  'guard.py': '#!/usr/bin/python3\ntrue\n',
  'again.sh': '#!/bin/sh\n~/again.sh\n',
});
symlinkSync(join(project, 'format.sh'), join(userHome, 'linked.sh'));
afterAll(remove);

const launch = { cwd: project, env: { HOME: userHome, CLAUDE_PROJECT_DIR: project } };
const isHarmless = (line: string) => isHarmlessLine(line, launch, insideFolders([project]));

test.each([
  'notify-send Cairn "Done in $(basename "$PWD")"',
  'afplay /System/Library/Sounds/Glass.aiff',
  `osascript -e 'display notification "Done" with title "Cairn"'`,
  `jq -r '.tool_input.command' >> ~/.claude/commands.log`,
  'echo "$(date) done" | tee -a "$HOME/log" >/dev/null',
  `if grep -q 'npm install'; then echo 'Use pnpm here.' >&2; exit 2; fi`,
  '~/notify.sh',
  'bash "$HOME/notify.sh"',
  'export PATH="$PATH:./bin"',
])('%s is harmless', async (line) => {
  expect(await isHarmless(line)).toBe(true);
});

test.each([
  './format.sh',
  'sh format.sh',
  'sh <format.sh',
  'cat format.sh | sh',
  '. ./format.sh',
  '"$CLAUDE_PROJECT_DIR"/format.sh',
  'echo "$(npx prettier .)"',
  'echo `make`',
  'cat <<END\n$(make)\nEND',
  'jq -r .tool_input.file_path | xargs prettier --write',
  '$(jq -r .command)',
  'git status',
  'cat notes.md',
  'cat *.md',
  'cat >/dev/null notes.md; echo "',
  'cat "$(jq -r .tool_input.file_path)"',
  'echo done >> log',
  'echo done | tee "$CLAUDE_PROJECT_DIR/log"',
  'tee >/dev/null log',
  'PATH=. notify-send',
  'osascript notify.scpt',
  `osascript -e 'do shell script "make"'`,
  '~/lint.sh',
  '~/guard.py',
  '~/linked.sh',
  '~/again.sh',
])('%s is not', async (line) => {
  expect(await isHarmless(line)).toBe(false);
});
