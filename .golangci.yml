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
      # Imports run down the diagram in docs/architecture.md.
      rules:
        cli:
          files: ["**/internal/cli/**", "!$test"]
          deny:
            - { pkg: github.com/crumbs-tracker/crumbs/internal/server, desc: "cli only parses, calls the client and prints" }
            - { pkg: github.com/crumbs-tracker/crumbs/internal/service, desc: "cli only parses, calls the client and prints" }
            - { pkg: github.com/crumbs-tracker/crumbs/internal/store, desc: "cli only parses, calls the client and prints" }
            - { pkg: github.com/crumbs-tracker/crumbs/internal/index, desc: "cli only parses, calls the client and prints" }
        shim:
          files: ["**/internal/cli/bd/**", "!$test"]
          deny:
            - { pkg: github.com/crumbs-tracker/crumbs/internal/cli$, desc: the shim is handed what it needs of cr }
        cli-parts:
          files: ["**/internal/cli/cmdline/**", "**/internal/cli/render/**", "!$test"]
          deny:
            - { pkg: github.com/crumbs-tracker/crumbs/internal/cli, desc: parsing and drawing know no command and call nobody }
        runner:
          files: ["**/internal/runner/**", "!$test"]
          deny:
            - { pkg: github.com/crumbs-tracker/crumbs/internal/cli$, desc: the runner is a client like any other }
            - { pkg: github.com/crumbs-tracker/crumbs/internal/cli/, desc: the runner is a client like any other }
            - { pkg: github.com/crumbs-tracker/crumbs/internal/server, desc: the runner is a client like any other }
            - { pkg: github.com/crumbs-tracker/crumbs/internal/service, desc: the runner is a client like any other }
            - { pkg: github.com/crumbs-tracker/crumbs/internal/index, desc: the runner is a client like any other }
        server:
          files: ["**/internal/server/**", "!$test"]
          deny:
            - { pkg: github.com/crumbs-tracker/crumbs/internal/cli$, desc: an adapter holds no rule about issues }
            - { pkg: github.com/crumbs-tracker/crumbs/internal/cli/, desc: an adapter holds no rule about issues }
            - { pkg: github.com/crumbs-tracker/crumbs/internal/foreign, desc: an adapter holds no rule about issues }
            - { pkg: github.com/crumbs-tracker/crumbs/internal/index, desc: an adapter holds no rule about issues }
        client:
          files: ["**/internal/client/**", "!$test"]
          deny:
            - { pkg: github.com/crumbs-tracker/crumbs/internal/cli$, desc: the client prints nothing and serves nobody }
            - { pkg: github.com/crumbs-tracker/crumbs/internal/cli/, desc: the client prints nothing and serves nobody }
            - { pkg: github.com/crumbs-tracker/crumbs/internal/server, desc: the client prints nothing and serves nobody }
        signals:
          files: ["**/internal/client/**", "!**/internal/client/shell/supervisor.go", "!$test"]
          deny:
            - { pkg: os/signal, desc: signals are for the program that uses the client }
        service:
          files: ["**/internal/service/**", "!$test"]
          deny:
            - { pkg: github.com/crumbs-tracker/crumbs/internal/cli$, desc: the service does not know how it is reached }
            - { pkg: github.com/crumbs-tracker/crumbs/internal/cli/, desc: the service does not know how it is reached }
            - { pkg: github.com/crumbs-tracker/crumbs/internal/server, desc: the service does not know how it is reached }
            - { pkg: github.com/crumbs-tracker/crumbs/internal/client, desc: the service does not know how it is reached }
            - { pkg: github.com/crumbs-tracker/crumbs/internal/cache, desc: the service does not know of the cache }
        service-parts:
          files: ["**/internal/service/present/**", "**/internal/service/prompt/**", "**/internal/service/audit/**", "**/internal/service/diagram/**", "!$test"]
          deny:
            - { pkg: github.com/crumbs-tracker/crumbs/internal/store, desc: the service hands these what it has read }
            - { pkg: github.com/crumbs-tracker/crumbs/pkg/rpc, desc: the service hands these what it has read }
        foreign:
          files: ["**/internal/foreign/**", "!$test"]
          deny:
            - { pkg: github.com/crumbs-tracker/crumbs/internal/cli$, desc: a format knows no rule and no API }
            - { pkg: github.com/crumbs-tracker/crumbs/internal/cli/, desc: a format knows no rule and no API }
            - { pkg: github.com/crumbs-tracker/crumbs/internal/server, desc: a format knows no rule and no API }
            - { pkg: github.com/crumbs-tracker/crumbs/internal/client, desc: a format knows no rule and no API }
            - { pkg: github.com/crumbs-tracker/crumbs/internal/service, desc: a format knows no rule and no API }
            - { pkg: github.com/crumbs-tracker/crumbs/pkg/rpc, desc: a format knows no rule and no API }
        merge:
          files: ["**/internal/foreign/merge/**", "!$test"]
          deny:
            - { pkg: github.com/crumbs-tracker/crumbs/internal/foreign/beads, desc: merge knows no format }
            - { pkg: github.com/crumbs-tracker/crumbs/internal/foreign/beans, desc: merge knows no format }
            - { pkg: github.com/crumbs-tracker/crumbs/internal/foreign/plan, desc: merge knows no format }
        formats:
          files: ["**/internal/foreign/beads/**", "**/internal/foreign/beans/**", "**/internal/foreign/plan/**", "!$test"]
          deny:
            - { pkg: github.com/crumbs-tracker/crumbs/internal/foreign/merge, desc: a format only yields records }
        store:
          files: ["**/internal/store/**", "!$test"]
          deny:
            - { pkg: github.com/crumbs-tracker/crumbs/internal/cli$, desc: "the store knows no rule, no format and no API" }
            - { pkg: github.com/crumbs-tracker/crumbs/internal/cli/, desc: "the store knows no rule, no format and no API" }
            - { pkg: github.com/crumbs-tracker/crumbs/internal/server, desc: "the store knows no rule, no format and no API" }
            - { pkg: github.com/crumbs-tracker/crumbs/internal/client, desc: "the store knows no rule, no format and no API" }
            - { pkg: github.com/crumbs-tracker/crumbs/internal/service, desc: "the store knows no rule, no format and no API" }
            - { pkg: github.com/crumbs-tracker/crumbs/internal/foreign, desc: "the store knows no rule, no format and no API" }
            - { pkg: github.com/crumbs-tracker/crumbs/pkg/rpc, desc: "the store knows no rule, no format and no API" }
        files:
          files: ["**/internal/copies/**", "**/internal/union/**", "**/internal/workspace/**", "**/internal/watch/**", "!$test"]
          list-mode: lax
          allow:
            - github.com/crumbs-tracker/crumbs/internal/codec
            - github.com/crumbs-tracker/crumbs/internal/parallel
            - github.com/crumbs-tracker/crumbs/internal/memory
            - github.com/crumbs-tracker/crumbs/internal/request
            - github.com/crumbs-tracker/crumbs/internal/build
            - github.com/crumbs-tracker/crumbs/pkg/crumb
            - github.com/crumbs-tracker/crumbs/internal/erase
            - github.com/crumbs-tracker/crumbs/internal/event
            - github.com/crumbs-tracker/crumbs/internal/jsonl
            - github.com/crumbs-tracker/crumbs/internal/union
            - github.com/crumbs-tracker/crumbs/internal/workflow
            - github.com/crumbs-tracker/crumbs/internal/workspace
          deny:
            - { pkg: github.com/crumbs-tracker/crumbs, desc: "these know files, and nothing of the index" }
        engine:
          files: ["**/internal/index/**", "**/internal/erase/**", "**/internal/event/**", "**/internal/jsonl/**", "!$test"]
          list-mode: lax
          allow:
            - github.com/crumbs-tracker/crumbs/internal/codec
            - github.com/crumbs-tracker/crumbs/internal/parallel
            - github.com/crumbs-tracker/crumbs/internal/memory
            - github.com/crumbs-tracker/crumbs/internal/request
            - github.com/crumbs-tracker/crumbs/internal/build
            - github.com/crumbs-tracker/crumbs/pkg/crumb
            - github.com/crumbs-tracker/crumbs/internal/erase
            - github.com/crumbs-tracker/crumbs/internal/event
            - github.com/crumbs-tracker/crumbs/internal/jsonl
          deny:
            - { pkg: github.com/crumbs-tracker/crumbs, desc: the engine knows no workspace and no API }
        cache:
          files: ["**/internal/cache/**", "!$test"]
          list-mode: lax
          allow:
            - github.com/crumbs-tracker/crumbs/internal/build
            - github.com/crumbs-tracker/crumbs/internal/codec
            - github.com/crumbs-tracker/crumbs/internal/event
            - github.com/crumbs-tracker/crumbs/internal/index
          deny:
            - { pkg: github.com/crumbs-tracker/crumbs, desc: the cache knows no workspace and no API }
        workflow:
          files: ["**/internal/workflow/**", "!$test"]
          list-mode: strict
          allow:
            - $gostd
            - go.yaml.in/yaml/v3
            - github.com/crumbs-tracker/crumbs/pkg/crumb
        base:
          files: ["**/internal/codec/**", "**/internal/parallel/**", "**/internal/memory/**", "**/internal/request/**", "**/internal/build/**", "**/pkg/crumb/**", "!$test"]
          list-mode: lax
          allow:
            - github.com/crumbs-tracker/crumbs/internal/codec
          deny:
            - { pkg: github.com/crumbs-tracker/crumbs, desc: this is the bottom layer }
        api:
          files: ["**/pkg/rpc/**", "!$test"]
          list-mode: lax
          allow:
            - github.com/crumbs-tracker/crumbs/internal/codec
            - github.com/crumbs-tracker/crumbs/internal/request
            - github.com/crumbs-tracker/crumbs/internal/workspace
            - github.com/crumbs-tracker/crumbs/pkg/crumb
          deny:
            - { pkg: github.com/crumbs-tracker/crumbs, desc: programs that link the Go client get no engine }
        start-up:
          files: ["**/internal/cli/**", "**/internal/client/**", "**/internal/service/**", "**/internal/foreign/**", "**/internal/store/**", "**/pkg/**", "!$test"]
          deny:
            - { pkg: go.uber.org/zap, desc: cr would pay for it at every start }
            - { pkg: github.com/modelcontextprotocol, desc: cr would pay for it at every start }
            - { pkg: net/http, desc: cr would pay for it at every start }
formatters:
  enable: [gofmt]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
