#!/bin/sh
# Runs the client scenarios of the MCP conformance suite: client.sh CODEMODE CONFORMANCE_BIN
# It fails on any result that client-expected.yaml does not foresee.
set -eu
[ $# -eq 2 ] || { echo "usage: $0 CODEMODE CONFORMANCE_BIN" >&2; exit 2; }
here=$(cd "$(dirname "$0")" && pwd)
suite=$2 status=0
export CONFORMANCE_DRIVER="$here/client.mjs" CONFORMANCE_CODEMODE="$1"

run() {
  # The suite hands the command to a shell, which expands the variables.
  # shellcheck disable=SC2016
  node --require "$here/client-loopback.cjs" "$suite" client "$@" --timeout 40000 \
    --command 'node "$CONFORMANCE_DRIVER" "$CONFORMANCE_CODEMODE"' --expected-failures "$here/client-expected.yaml" || status=1
}

run --suite backcompat
run --requirements 2025-11-25
run --requirements 2026-07-28
exit "$status"
