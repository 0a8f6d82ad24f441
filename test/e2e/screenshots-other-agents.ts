import { phrase, translate } from '../../resources/translations';
import { writeFiles } from '../support/scratch';
import { cameraFor } from './support/camera';
import { test } from './support/fixtures';

const hooks = {
  PreToolUse: [{ matcher: 'Bash', hooks: [{ type: 'prompt', prompt: 'Is this safe?' }] }],
  SubagentStart: [{ hooks: [{ command: 'true' }] }],
};

for (const language of ['en', 'zh'] as const) {
  test(`a plugin that partly works in ${language}`, async ({ launchDesktop, scratch }) => {
    test.setTimeout(150_000);
    writeFiles(scratch.home, {
      'desktop.json': JSON.stringify({ version: 1, preferences: { language } }),
      'plugins/notes/commands/note.md': 'Take a note.',
      'plugins/release/.claude-plugin/plugin.json': JSON.stringify({
        description: 'Cuts releases.',
        userConfig: {},
      }),
      'plugins/release/hooks/hooks.json': JSON.stringify({ hooks }),
      'plugins/release/skills/ship/SKILL.md': '---\ndescription: Ship a release\nmodel: opus\n---\nShip it.',
      'plugins/release/bin/ship': '',
      'plugins/chat/.mcp.json': JSON.stringify({
        chat: { command: 'bun', args: ['${CLAUDE_PLUGIN_ROOT}/server.ts'] },
      }),
      'plugins/chat/server.ts': "serve({ experimental: { 'claude/channel': {} } });",
      'plugins/chat/hooks/hooks.json': JSON.stringify({
        hooks: { Stop: ['sh ${CLAUDE_PLUGIN_ROOT}/review.sh'] },
      }),
      'plugins/chat/review.sh': 'echo "$ANTHROPIC_API_KEY"',
    });
    writeFiles(scratch.userHome, {
      '.claude/settings.json': JSON.stringify({ model: 'opus', sandbox: { enabled: true }, env: { A: 'b' } }),
    });

    const { app, page } = await launchDesktop();
    const t = (key) => translate(language, phrase(key));
    const shoot = cameraFor(app, page, language);

    await page.getByRole('button', { name: t('settings.title'), exact: true }).click();
    for (const name of ['plugins', 'hooks', 'skills']) {
      await page.getByRole('tab', { name: t(`settings.${name}`) }).click();
      await page.getByRole('dialog').getByRole('listitem').first().waitFor();
      await shoot(`partly-${name}`);
    }
  });
}
