format: 1
prefix: f
storage: branch
sync_branch: crumbs-sync
remote: origin
hierarchy: strict
