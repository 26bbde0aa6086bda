package cli

import "context"

// The scripts know no command and no flag: they ask cr, so they never go out of
// date. Where cr has nothing to offer, they complete file names.
const (
	bashCompletion = `# Load with: source <(cr completion bash)
_cr() {
  local line=${COMP_LINE:0:COMP_POINT} words word
  # COMP_WORDS splits --flag=value in three, so the line is split again here.
  read -ra words <<<"$line"
  [[ $line == *[[:space:]] ]] && words+=("")
  COMPREPLY=()
  while IFS=$'\t' read -r word _; do
    [[ $COMP_WORDBREAKS == *=* ]] && word=${word#--*=}
    COMPREPLY+=("$word")
  done < <(command cr __complete "${words[@]:1}" 2>/dev/null)
}
complete -o default -F _cr cr
`
	zshCompletion = `#compdef cr
# Load after compinit with: source <(cr completion zsh)
_cr() {
  local -a choices
  local word meaning
  command cr __complete "${(@Q)words[2,CURRENT]}" 2>/dev/null | while IFS=$'\t' read -r word meaning; do
    choices+=("$word${meaning:+:$meaning}")
  done
  if (( $#choices )); then _describe -V cr choices; else _files; fi
}
if [[ $funcstack[1] == _cr ]]; then _cr; else compdef _cr cr; fi
`
	fishCompletion = `# Load with: cr completion fish | source
function __cr_complete
    set -l typed (commandline -ct)
    set -l choices (command cr __complete (commandline -opc)[2..] "$typed" 2>/dev/null)
    if set -q choices[1]
        printf '%s\n' $choices
    else
        __fish_complete_path "$typed"
    end
end
complete -c cr -f -k -a '(__cr_complete)'
`
)

type completionCmd struct {
	Shell string `arg:"" enum:"bash,zsh,fish" help:"bash, zsh or fish."`
}

func (c *completionCmd) run(_ context.Context, a *app) error {
	script := map[string]string{"bash": bashCompletion, "zsh": zshCompletion, "fish": fishCompletion}[c.Shell]
	return a.print(script, func() { a.out.Text(script) })
}
