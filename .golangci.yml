version: "2"
linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - errorlint
    - gocritic
    - gocyclo
    - misspell
    - nilerr
    - nolintlint
    - revive
    - unconvert
    - unparam
    - usestdlibvars
    - wastedassign
  settings:
    gocyclo:
      min-complexity: 25
    errcheck:
      # Closing what was only read, or what is being given up on, has no error worth acting on.
      exclude-functions:
        - (*os.File).Close
        - (net.Conn).Close
        - (*net.conn).Close
        - (*github.com/fsnotify/fsnotify.Watcher).Close
        - (*github.com/gofrs/flock.Flock).Close
        - (*github.com/sourcegraph/jsonrpc2.Conn).Close
        - (*github.com/crumbs-tracker/crumbs/pkg/rpc.Client).Close
        - os.RemoveAll
    depguard:
      # Imports run one way: cmd → cli, mcp, daemon → connect → service → store → index, jsonl, event → crumb.
      rules:
        vocabulary:
          files: ["**/pkg/crumb/*.go", "**/internal/codec/*.go", "**/internal/parallel/*.go", "!$test"]
          list-mode: lax
          allow: [github.com/crumbs-tracker/crumbs/internal/codec]
          deny:
            - { pkg: github.com/crumbs-tracker/crumbs, desc: this is the bottom layer }
        engine:
          files: ["**/internal/index/*.go", "**/internal/event/*.go", "**/internal/jsonl/*.go", "!$test"]
          list-mode: lax
          allow:
            - github.com/crumbs-tracker/crumbs/internal/codec
            - github.com/crumbs-tracker/crumbs/internal/erase
            - github.com/crumbs-tracker/crumbs/internal/event
            - github.com/crumbs-tracker/crumbs/internal/memory
            - github.com/crumbs-tracker/crumbs/internal/parallel
            - github.com/crumbs-tracker/crumbs/pkg/crumb
          deny:
            - { pkg: github.com/crumbs-tracker/crumbs, desc: the engine knows no workspace and no API }
        store:
          files: ["**/internal/store/*.go", "**/internal/workspace/*.go", "!$test"]
          deny:
            - { pkg: github.com/crumbs-tracker/crumbs/internal/service, desc: the store knows no rule }
            - { pkg: github.com/crumbs-tracker/crumbs/pkg/rpc, desc: the store knows no API }
        service:
          files: ["**/internal/service/*.go", "!$test"]
          deny:
            - { pkg: github.com/crumbs-tracker/crumbs/internal/connect, desc: the service does not know how it is reached }
            - { pkg: github.com/crumbs-tracker/crumbs/internal/render, desc: the service prints nothing }
        adapters:
          files: ["**/internal/cli/*.go", "**/internal/mcp/*.go", "**/internal/daemon/*.go", "**/internal/render/*.go", "!$test"]
          deny:
            - { pkg: github.com/crumbs-tracker/crumbs/internal/index, desc: rules about issues belong in service }
        start-up:
          files: ["**/internal/cli/*.go", "**/internal/connect/*.go", "**/internal/service/*.go", "**/pkg/**/*.go", "!$test"]
          deny:
            - { pkg: go.uber.org/zap, desc: cr would pay for it at every start }
            - { pkg: github.com/modelcontextprotocol, desc: cr would pay for it at every start }
            - { pkg: github.com/crumbs-tracker/crumbs/internal/daemon, desc: cr would pay for it at every start }
formatters:
  enable: [gofmt]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
