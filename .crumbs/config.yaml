format: 1
prefix: gen
storage: branch
sync_branch: crumbs-sync
remote: origin
hierarchy: strict
