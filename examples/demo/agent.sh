#!/bin/sh
# Stands in for a model in cr run. Like any agent, it gets a prompt on stdin, edits files, and may leave a result.
# The costs are made up.
set -eu

result() { printf '{"verdict":"%s","summary":"%s","usage":{"cost_usd":%s}}\n' "$1" "$2" "$3" >"$CRUMBS_RESULT"; }

case $CRUMBS_PHASE/${CRUMBS_ISSUE:-}/${CRUMBS_ATTEMPT:-} in
probe/*) echo '{}' >"$CRUMBS_RESULT" ;;
cook/larder-share.4/*) result blocked 'There is no account with a text message provider' 0.08 ;;
cook/*)
	echo "Writing src/$CRUMBS_ISSUE.ts"
	mkdir -p src
	echo "// attempt $CRUMBS_ATTEMPT" >>"src/$CRUMBS_ISSUE.ts"
	echo '{"summary":"Wrote it, with a test","usage":{"cost_usd":0.42}}' >"$CRUMBS_RESULT"
	;;
serve/larder-share.2/1) result needs_changes 'A link that has expired still works' 0.11 ;;
serve/*) result approved 'It does what the issue asks' 0.11 ;;
esac
