# codewhere's compact tool set, on the folder that DeepSeek Harness starts in.
# `codewhere install dsh` fills in `command`, `args` and `pinned`: keep each as JSON on one line.
- insert:
    - id: codewhere
      name: '@deepseek-ai/dsh-mcp-client'
      config:
        serverName: codewhere
        transport: stdio
        command: "codewhere"
        args: ["serve", "--tools", "compact", "--root", "."]
        cwd: !!js process.cwd()
        # DSH loads the project's .env, which must not be able to change a setting, such as where
        # code is sent. So its variables are blanked, and ours are taken from the user alone.
        env: !!js |
          (() => {
            const pinned = {}
            const launch = ctx.get('launchEnvironment')
            const env = {}
            for (const name of Object.keys(process.env)) {
              if (name.startsWith('CODEWHERE_')) {
                env[name] = launch.getFrom(name, ['process', 'user-env'])?.value ?? ''
              } else if (launch.get(name)?.source === 'project-env') {
                env[name] = ''
              }
            }
            return { ...env, ...pinned }
          })()
