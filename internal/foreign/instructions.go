package foreign

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/crumbs-tracker/crumbs/internal/codec"
)

// instructionFiles are where agents are told how to work: the common places, and those that bd setup writes to.
const instructionFiles = `AGENTS.md AGENT.md CLAUDE.md CLAUDE.local.md GEMINI.md .cursorrules .windsurfrules .clinerules .aider.conf.yml .aider/*.md
	.claude/CLAUDE.md .claude/settings*.json .claude/agents/*.md .claude/commands/*.md .claude/rules/*.md .claude/skills/*/SKILL.md
	.agents/skills/*/SKILL.md .codex/hooks.json .gemini/settings.json .github/copilot-instructions.md .github/instructions/*.md .copilot-plugin/plugin.json
	.junie/guidelines.md .cursor/rules/* .windsurf/rules/* .kilocode/rules/* .cody/rules/* .clinerules/*`

// Instructions returns the first place, as FILE:LINE, at which each of a project's files for agents names a program.
func Instructions(root, program string) []string {
	word, places := regexp.MustCompile(`(^|[^\w./-])`+program+`($|[^\w./-]|\.(\s|$))`), []string{}
	for pattern := range strings.FieldsSeq(instructionFiles) {
		names, _ := fs.Glob(os.DirFS(root), pattern) // the patterns are sound
		for _, name := range names {
			data, _ := codec.ReadFile(filepath.Join(root, name)) // what cannot be read instructs no agent
			if at := word.FindIndex(data); at != nil {
				places = append(places, fmt.Sprintf("%s:%d", name, 1+strings.Count(string(data[:at[0]+1]), "\n")))
			}
		}
	}
	return places
}
