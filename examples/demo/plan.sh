#!/bin/sh
# Plans an epic for Larder, a made-up shopping list app, and does the first of the work.
# Run it in a copy of this folder, with cr on PATH.
set -eu

cr init --prefix larder

cr create --id larder-off --type epic --priority 1 'Shopping lists work offline' --planning-context docs/offline.md

cr create --parent larder-off --type feature --priority 1 'Edit a list without a connection' \
	--user-story 'As a shopper, I want to tick items with no signal, so that I can finish my shopping' \
	--acceptance-criteria 'A list opens in flight mode' \
	--acceptance-criteria 'Edits survive a restart of the app' \
	--acceptance-criteria 'Edits reach the server once, in order'
cr create --parent larder-off.1 --priority 1 'Keep lists in local storage' --deliverables src/store.ts
cr create --parent larder-off.1 --priority 1 'Queue edits and replay them' --deliverables src/queue.ts \
	--depends-on larder-off.1.1 --verify 'npm test -- queue' --max-attempts 3 \
	--description 'Append each edit to a queue on the phone, and send it when the connection returns.'
cr create --parent larder-off.1 'Show a banner while offline' --deliverables src/Banner.tsx --depends-on larder-off.1.1
cr create --parent larder-off.1 'Retry with backoff' --deliverables src/retry.ts --depends-on larder-off.1.2

cr create --parent larder-off --type feature 'Merge edits from two phones' --depends-on larder-off.1 \
	--user-story 'As a flatmate, I want our edits merged, so that nobody buys the milk twice' \
	--acceptance-criteria 'A tick survives a rename of its item'
cr create --parent larder-off.2 'Merge changes field by field'

cr create --id larder-qty --type bug --priority 0 'A quantity of 0.5 is saved as 0' --label data-loss

export CRUMBS_ACTOR=agent-1
cr claim larder-off.1.1
cr phase complete larder-off.1.1 cook --payload '{"intent":"Keep lists in IndexedDB"}'
cr phase complete larder-off.1.1 serve --payload '{"verdict":"approved"}'
cr close larder-off.1.1 --reason 'Lists load from IndexedDB'

cr claim larder-off.1.2
cr phase complete larder-off.1.2 cook --payload '{"intent":"Queue edits","files_changed":["src/queue.ts"]}'
cr --actor reviewer phase complete larder-off.1.2 serve --payload '{
	"verdict": "needs_changes", "blocking_issues": 1, "summary": "An edit can be sent twice",
	"issues": [{
		"severity": "major", "file": "src/queue.ts",
		"description": "If the reply is lost, the edit is sent again",
		"suggestion": "Give each edit an id that the server remembers"
	}]
}'
cr comment add larder-off.1.2 'The server already accepts an Idempotency-Key header.'
