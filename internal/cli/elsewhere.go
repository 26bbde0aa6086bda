package cli

import "slices"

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
	for ours, theirs := range map[string][]string{
		"list":                               {"issue", "ls", "query"},
		"show ID":                            {"view", "info", "get"},
		"create TITLE":                       {"new", "add", "q", "create-form", "todo"},
		"stats":                              {"status", "count", "types"},
		"log":                                {"activity", "changelog"},
		"list --idle 30d":                    {"stale"},
		`update ID --defer ""`:               {"undefer"},
		"update ID --assignee NAME":          {"assign"},
		"update ID --priority N":             {"priority"},
		"update ID --append-notes TEXT":      {"note"},
		"label add ID LABEL":                 {"tag", "labels"},
		"update ID --parent PARENT":          {"move", "refile", "transfer"},
		"update ID --status pinned":          {"pin"},
		"close ID":                           {"done"},
		"delete ID":                          {"rm", "remove"},
		"reopen ID":                          {"restore", "undelete"},
		"close ID --duplicate-of OTHER":      {"duplicate", "supersede"},
		"dep add ID OTHER --type relates_to": {"link", "relate", "dep relate"},
		"dep remove ID OTHER":                {"unrelate", "dep unrelate"},
		"audit":                              {"dep cycles", "lint", "orphans", "validate", "preflight", "duplicates"},
		"tree":                               {"epic status", "swarm"},
		"import-beads":                       {"import", "migrate"},
		"prime":                              {"onboard", "quickstart", "setup"},
		"memories":                           {"recall"},
		"doctor --fix":                       {"repair"},
		"board":                              {"browse"},
		"sync":                               {"push", "pull"},
	} {
		if slices.Contains(theirs, word) {
			return ours
		}
	}
	return ""
}
