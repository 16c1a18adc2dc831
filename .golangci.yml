version: "2"
run:
  tests: true
linters:
  default: standard
  enable:
    - errorlint
    - nilerr
    - unconvert
    - wastedassign
  exclusions:
    presets:
      - std-error-handling
formatters:
  enable:
    - gofmt
