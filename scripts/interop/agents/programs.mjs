// How each agent is called, and the files in its HOME and the variables that point it at the model.
const key = 'made-up';

// In dollars for a million tokens.
export const price = { input: 3, output: 15, cache_read: 0.5 };

export const programs = {
  codex: (url) => ({
    title: 'Codex',
    command: 'codex exec --json -s workspace-write -',
    sandboxed: true,
    env: { SCRIPTED_KEY: key },
    // The project is under /tmp, which the sandbox would otherwise leave open.
    files: {
      '.codex/config.toml': `
        model = "scripted"
        model_provider = "scripted"
        check_for_update_on_startup = false
        analytics.enabled = false
        feedback.enabled = false
        sandbox_workspace_write.exclude_slash_tmp = true
        [model_providers.scripted]
        name = "Scripted"
        base_url = "${url}/v1"
        env_key = "SCRIPTED_KEY"
        wire_api = "responses"
      `,
    },
  }),
  opencode: (url) => ({
    title: 'opencode',
    command: 'opencode run --format json --title crumbs --auto',
    priced: true,
    env: { OPENCODE_DISABLE_AUTOUPDATE: '1', OPENCODE_DISABLE_MODELS_FETCH: '1', OPENCODE_DISABLE_LSP_DOWNLOAD: '1' },
    files: {
      '.config/opencode/opencode.json': JSON.stringify({
        model: 'scripted/scripted',
        autoupdate: false,
        share: 'disabled',
        provider: { scripted: { npm: '@ai-sdk/openai-compatible', options: { baseURL: `${url}/v1`, apiKey: key }, models: { scripted: { cost: price } } } },
      }),
    },
  }),
  gemini: (url) => ({
    title: 'Gemini CLI',
    command: 'gemini --skip-trust --approval-mode yolo -m scripted -o json',
    env: { GEMINI_API_KEY: key, GOOGLE_GEMINI_BASE_URL: url },
    files: {
      '.gemini/settings.json': JSON.stringify({
        security: { auth: { selectedType: 'gemini-api-key' } },
        general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
        privacy: { usageStatisticsEnabled: false },
        telemetry: { enabled: false },
      }),
    },
  }),
};
