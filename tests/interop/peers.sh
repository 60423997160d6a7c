# shellcheck shell=bash
# Usage: . peers.sh DIR
# Installs the peers in DIR (once), and sets this shell up to run them on loopback.
# shellcheck source=bench/n8n.sh
. "$(dirname "${BASH_SOURCE[0]}")/../../bench/n8n.sh" "$1"
[ -x "$peer/python312/bin/python" ] ||
  micromamba create -y -q -p "$peer/python312" -c conda-forge python=3.12 pip
[ -d "$peer/python312/lib/python3.12/site-packages/graphon" ] ||
  "$peer/python312/bin/pip" install --quiet graphon==0.8.0
[ -d "$peer/flowgram/node_modules/jsdom" ] ||
  npm install --prefix "$peer/flowgram" --ignore-scripts --save-exact \
    @flowgram.ai/runtime-js@1.0.9 mermaid@11.12.0 jsdom@26.1.0
export PEERS=$peer NODES_EXCLUDE='[]' N8N_USER_FOLDER=$peer/interop-home
