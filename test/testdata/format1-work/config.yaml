format: 1
prefix: w
storage: branch
sync_branch: crumbs-sync
remote: origin
hierarchy: strict
max_failures: 2
workflows:
  task:
    - phase: draft
    - phase: check
      reviews: draft
