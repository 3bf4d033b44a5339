version: "2"

run:
  allow-serial-runners: true

linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - durationcheck
    - errorlint
    - forbidigo
    - gocritic
    - misspell
    - nolintlint
    - revive
    - unconvert
    - unparam
    - usestdlibvars
    - wastedassign
  settings:
    depguard:
      rules:
        core-does-not-know-tools:
          files:
            - "${base-path}/core/**"
            - "!${base-path}/core/cmd/**"
          deny:
            - pkg: deskbridge/tools
              desc: tools import the core's interfaces, never the reverse; only core/cmd joins them
    forbidigo:
      analyze-types: true
      forbid:
        - pattern: ^(fmt\.Print(f|ln)?|os\.Stdout|print|println)$
          msg: only the protocol writes to stdout
    nolintlint:
      require-explanation: true
      require-specific: true
  exclusions:
    presets:
      - comments
      - std-error-handling
    paths:
      - node_modules
    rules:
      # Programs own their stdout.
      - path: (^|/)cmd/|(^|/)main\.go$|_test\.go$
        linters: [forbidigo]

formatters:
  enable:
    - gofmt
    - goimports
  exclusions:
    paths:
      - node_modules

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
