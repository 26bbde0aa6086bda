package cli

// ourWord returns the command that does what one of bd's or gh's does, or "".
func ourWord(words []string) string {
	word := words[0]
	if word == "issue" && len(words) > 1 {
		word = words[1]
	}
	if len(words) > 1 && words[0] == "label" {
		return map[string]string{"list-all": "label list", "create": "label add ID LABEL", "delete": "label remove ID LABEL"}[words[1]]
	} else if len(words) > 1 && words[0] != "issue" {
		word += " " + words[1]
	}
	if cmd, _ := commands().Find([]string{word}, nil); cmd != nil {
		return cmd.Name
	}
	switch word {
	case "issue", "ls", "query":
		return "list"
	case "view", "info", "get":
		return "show ID"
	case "new", "add", "q", "create-form", "todo":
		return "create TITLE"
	case "status", "count", "types":
		return "stats"
	case "activity", "changelog":
		return "log"
	case "stale":
		return "list --idle 30d"
	case "undefer":
		return `update ID --defer ""`
	case "assign":
		return "update ID --assignee NAME"
	case "priority":
		return "update ID --priority N"
	case "note":
		return "update ID --append-notes TEXT"
	case "tag", "labels":
		return "label add ID LABEL"
	case "move", "refile", "transfer":
		return "update ID --parent PARENT"
	case "pin":
		return "update ID --status pinned"
	case "done":
		return "close ID"
	case "rm", "remove":
		return "delete ID"
	case "restore", "undelete":
		return "reopen ID"
	case "duplicate", "supersede":
		return "close ID --duplicate-of OTHER"
	case "link", "relate", "dep relate":
		return "dep add ID OTHER --type relates_to"
	case "unrelate", "dep unrelate":
		return "dep remove ID OTHER"
	case "dep cycles", "lint", "orphans", "validate", "preflight", "duplicates":
		return "audit"
	case "epic status", "swarm":
		return "tree"
	case "import", "migrate":
		return "import-beads"
	case "onboard", "quickstart", "setup":
		return "prime"
	case "recall":
		return "memories"
	case "repair":
		return "doctor --fix"
	case "browse":
		return "board"
	case "push", "pull":
		return "sync"
	}
	return ""
}
