package cli

// foreignCommands are the importers for formats other than beads.
func foreignCommands() []command { return nil }
