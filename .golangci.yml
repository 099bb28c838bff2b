version: "2"
linters:
  default: standard
  enable: [bodyclose, copyloopvar, depguard, errorlint, gocritic, misspell, nilerr, nolintlint, revive, rowserrcheck, unconvert, unparam, usestdlibvars, wastedassign]
  settings:
    errcheck:
      exclude-functions: [fmt.Fprint, fmt.Fprintf, fmt.Fprintln]
    revive:
      rules: [{name: exported}, {name: package-comments}, {name: indent-error-flow}, {name: receiver-naming}, {name: unused-parameter}, {name: var-naming, arguments: [[], [], [{skip-package-name-checks: true}]]}]
    # Imports point one way: cmd, then runtime, then proxy, store and typesgen.
    depguard:
      rules:
        below-cmd:
          files: ["**/runtime/**"]
          deny: [{pkg: codemode/cmd}]
        proxy:
          files: ["**/proxy/**"]
          deny: [{pkg: codemode/cmd}, {pkg: codemode/runtime}, {pkg: codemode/store$, desc: "declare a small interface, and let main supply it"}]
        store:
          files: ["**/store/**"]
          deny: [{pkg: codemode/cmd}, {pkg: codemode/runtime}, {pkg: codemode/proxy}]
        typesgen:
          files: ["**/typesgen/**"]
          deny: [{pkg: codemode/cmd}, {pkg: codemode/runtime}, {pkg: codemode/proxy}, {pkg: codemode/store}]
        executors:
          files: ["**/runtime/js/**", "**/runtime/star/**", "**/runtime/worker/**", "**/runtime/script/**"]
          list-mode: lax
          allow: [codemode/proxy/pipe]
          deny:
            - {pkg: codemode/runtime$, desc: "an executor reaches the world through script.Host alone"}
            - {pkg: codemode/runtime/gate}
            - {pkg: codemode/proxy}
            - {pkg: codemode/store}
  exclusions:
    rules:
      - {linters: [errcheck], source: '^\s*defer .*(Close|RemoveAll|Rollback)\('}
      - {linters: [revive], text: 'exported method .*\.(Error|Unwrap|String) should have comment'}
formatters:
  enable: [gofmt]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
