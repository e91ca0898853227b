#!/usr/bin/env bash
# Runs a command against a small real model, served by Ollama on a free loopback
# port for as long as the command lasts:
#
#   scripts/test-model.sh go test ./backend/core -run RealModel -v
#
# The command gets CAIRN_TEST_MODEL_URL and CAIRN_TEST_MODEL. If both are set
# already, it runs against that server and nothing is started.
# CAIRN_TEST_MODEL_REPO picks another ChatML model on Hugging Face whose weights
# are one model.safetensors, such as HuggingFaceTB/SmolLM2-360M-Instruct.
set -euo pipefail

say() { echo "test-model: $*" >&2; }
fail() { say "$@"; exit 1; }

[ $# -gt 0 ] || fail "usage: $0 COMMAND [ARG...]"
if [ -n "${CAIRN_TEST_MODEL_URL:-}" ] && [ -n "${CAIRN_TEST_MODEL:-}" ]; then
  exec "$@"
fi

repo=${CAIRN_TEST_MODEL_REPO:-HuggingFaceTB/SmolLM2-1.7B-Instruct}
model=$(basename "$repo" | tr '[:upper:]' '[:lower:]')
cache=${XDG_CACHE_HOME:-$HOME/.cache}/cairn/test-model
weights=$cache/${repo//\//--}
mkdir -p "$cache/home"

find_ollama() {
  command -v ollama && return
  if [ ! -x "$cache/env/bin/ollama" ]; then
    command -v micromamba >/dev/null ||
      fail "install Ollama (https://ollama.com/download) or micromamba, then run this again."
    say "installing Ollama from conda-forge into $cache/env"
    micromamba create --quiet --yes --prefix "$cache/env" --override-channels \
      --channel conda-forge 'ollama=*=cpu*' >&2 || fail "micromamba could not install Ollama."
  fi
  echo "$cache/env/bin/ollama"
}

# A home of its own keeps this server away from the person's models and keys.
start_server() {
  HOME=$cache/home OLLAMA_MODELS=$cache/models OLLAMA_HOST=127.0.0.1:0 OLLAMA_NO_CLOUD=1 \
    OLLAMA_CONTEXT_LENGTH=8192 OLLAMA_KEEP_ALIVE=1h "$ollama" serve >"$scratch/server.log" 2>&1 &
  server=$!
  for _ in $(seq 600); do
    address=$(sed -n 's/.*Listening on \(127\.0\.0\.1:[0-9]*\).*/\1/p' "$scratch/server.log")
    [ -z "$address" ] || return 0
    kill -0 "$server" 2>/dev/null || break
    sleep 0.1
  done
  cat "$scratch/server.log" >&2
  fail "Ollama did not start."
}

stop_server() {
  if [ -n "${server:-}" ]; then
    kill "$server" 2>/dev/null || true
    wait "$server" 2>/dev/null || true
  fi
  rm -rf "$scratch"
}

client() { HOME=$cache/home OLLAMA_HOST=$address "$ollama" "$@"; }

download_weights() {
  mkdir -p "$weights"
  for file in config.json generation_config.json special_tokens_map.json \
    tokenizer.json tokenizer_config.json model.safetensors; do
    [ ! -f "$weights/$file" ] || continue
    say "downloading $repo/$file"
    curl --fail --location --silent --show-error --output "$weights/$file.part" \
      "${HF_ENDPOINT:-https://huggingface.co}/$repo/resolve/main/$file" ||
      fail "could not download $repo. Set CAIRN_TEST_MODEL_REPO to another model."
    mv "$weights/$file.part" "$weights/$file"
  done
}

# create_model NAME [FLAG...] builds a model from the Modelfile on standard input.
create_model() {
  cat >"$scratch/Modelfile"
  client create "$@" --file "$scratch/Modelfile" >"$scratch/create.log" 2>&1 ||
    fail "Ollama could not create $1: $(tail -n 1 "$scratch/create.log")"
}

scratch=$(mktemp -d)
trap stop_server EXIT
ollama=$(find_ollama)
start_server

if ! client show "$model-weights" >/dev/null 2>&1; then
  download_weights
  say "converting $repo, once"
  echo "FROM \"$weights\"" | create_model "$model-weights" --quantize q4_K_M
  rm -rf "$weights"
fi

# The published chat template has no tools. This one lists them, and shows calls
# in the form that SmolLM2 was trained to write.
create_model "$model" <<MODELFILE
FROM $model-weights
PARAMETER temperature 0
PARAMETER stop <|im_end|>
PARAMETER stop <|im_start|>
TEMPLATE """<|im_start|>system
{{ .System }}
{{- if .Tools }}

You are an expert in composing functions. You have access to the following tools:
<tools>[{{ range \$i, \$tool := .Tools }}{{ if \$i }}, {{ end }}{{ \$tool }}{{ end }}]</tools>

To call tools, the output MUST strictly adhere to the following format, with no other text:
<tool_call>[{"name": "func_name1", "arguments": {"argument1": "value1", "argument2": "value2"}}]</tool_call>
{{- end }}<|im_end|>
{{ range .Messages }}
{{- if eq .Role "user" }}<|im_start|>user
{{ .Content }}<|im_end|>
{{ else if eq .Role "tool" }}<|im_start|>user
<tool_response>{{ .Content }}</tool_response><|im_end|>
{{ else if eq .Role "assistant" }}<|im_start|>assistant
{{ .Content }}{{ if .ToolCalls }}<tool_call>[{{ range \$i, \$call := .ToolCalls }}{{ if \$i }}, {{ end }}{"name": "{{ .Function.Name }}", "arguments": {{ .Function.Arguments }}}{{ end }}]</tool_call>{{ end }}<|im_end|>
{{ end }}
{{- end }}<|im_start|>assistant
"""
MODELFILE

say "serving $model at http://$address/v1"
CAIRN_TEST_MODEL_URL=http://$address/v1 CAIRN_TEST_MODEL=$model "$@"
