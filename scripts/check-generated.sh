#!/usr/bin/env bash
# Fails if generating changes a file, and leaves the fresh files in place.
set -euo pipefail
cd "$(dirname "$0")/.."

checksums() { find frontend/src -name '*.gen.*' -exec cksum {} + | sort; }

before=$(checksums)
go run ./backend/cmd/gen
if [ "$before" != "$(checksums)" ]; then
  echo "Generated files were stale. They are fresh now: commit them." >&2
  exit 1
fi
