#!/bin/sh
# Runs the server scenarios of the MCP conformance suite: server.sh CODEMODE CONFORMANCE_BIN
# They go through codemode to the Go SDK's fixture server. It fails on any result that server-REVISION.yaml does not foresee.
set -eu
[ $# -eq 2 ] || { echo "usage: $0 CODEMODE CONFORMANCE_BIN" >&2; exit 2; }
here=$(cd "$(dirname "$0")" && pwd)
codemode=$1 suite=$2 status=0 started=
home=$(mktemp -d)
# shellcheck disable=SC2086
trap 'kill $started 2>/dev/null || true; wait; rm -rf "$home"' EXIT
trap 'exit 1' INT TERM
export CODEMODE_LOG=info FIXTURE="$home/fixture"

# await runs a command until it succeeds.
await() {
  for _ in $(seq 100); do
    "$@" && return
    sleep 0.1
  done
  echo "gave up on: $*" >&2
  cat "$home"/*/log >&2
  exit 1
}

# run REVISION ENTRY serves the fixture from a home folder of its own, and tests it.
run() {
  export CODEMODE_DIR="$home/$1" MCP_CONFIG_PATH="$home/$1/servers.json"
  mkdir "$CODEMODE_DIR" && : >"$CODEMODE_DIR/log"
  printf '{"registries": [], "mcpServers": {"fixture": {%s, "expose": true, "prefix": ""}}}' "$2" >"$MCP_CONFIG_PATH"
  # codemode waits for no server before it lists tools, so the fixture's are learnt first.
  await "$codemode" call fixture test_simple_text >/dev/null
  "$codemode" serve --http 127.0.0.1:0 --no-auth 2>>"$CODEMODE_DIR/log" &
  started="$! $started"
  url=$(await grep -o 'http://127[^ ]*/mcp' "$CODEMODE_DIR/log")
  node "$suite" server --url "$url" --requirements "$1" --expected-failures "$here/server-$1.yaml" >"$home/report" || status=1
  cat "$home/report"
  # The suite also runs scenarios that it does not score, and does not hold those to the list.
  sed -n 's/^✗ \([^ :]*\):.*/\1/p' "$home/report" >"$home/failed"
  while read -r scenario; do
    grep -Eq -- "- $scenario(:|\$)" "$here/server-$1.yaml" || { echo "unexpected failure: $scenario" >&2; status=1; }
  done <"$home/failed"
}

go build -C "$here" -o "$FIXTURE" github.com/modelcontextprotocol/go-sdk/conformance/everything-server

# The fixture speaks the revision under test: the older one on stdio, and the newer over HTTP.
# shellcheck disable=SC2016
run 2025-11-25 '"command": "${FIXTURE}"'

address=127.0.0.1:$(node -e 'const s = net.createServer().listen(0, "127.0.0.1", () => { console.log("" + s.address().port); s.close() })')
"$FIXTURE" -http "$address" &
started="$! $started"
run 2026-07-28 "\"url\": \"http://$address\""
exit "$status"
