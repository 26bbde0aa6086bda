package cmdline

import (
	"cmp"
	"io"
	"os"
	"strings"
	"unicode/utf8"

	"github.com/crumbs-tracker/crumbs/internal/codec"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
	"github.com/crumbs-tracker/crumbs/pkg/rpc"
)

// ReadText reads the file at path, or standard input for "-".
func ReadText(path string) (string, error) {
	text, err := ReadWhole(path)
	// The line ending that a file or echo adds is not part of the text.
	return strings.TrimRight(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text), "\n"), err
}

// ReadWhole is ReadText with the line endings left as they are.
func ReadWhole(path string) (string, error) {
	in := os.Stdin
	if path != "-" {
		var err error
		if in, err = os.Open(path); err != nil {
			return "", crumb.Errorf(crumb.Invalid, "cannot %v", err)
		}
		defer in.Close()
	}
	data, err := io.ReadAll(io.LimitReader(codec.Text(in), codec.MaxBytes+1))
	switch {
	case err != nil:
		return "", crumb.Errorf(crumb.Invalid, "cannot %v", err)
	case len(data) > codec.MaxBytes:
		return "", crumb.Errorf(crumb.Invalid, "%s %v", in.Name(), codec.ErrTooLong)
	case !utf8.Valid(data):
		return "", crumb.Errorf(crumb.Invalid, "%s is not UTF-8 text", in.Name()).WithHint("save it again as UTF-8")
	}
	return string(data), nil
}

// descriptionFile is the flag that takes a description from a file.
type descriptionFile struct {
	DescriptionFile string `aliases:"body-file" placeholder:"FILE" help:"Read the description from FILE, or from stdin for -."`
}

func (f descriptionFile) fill(content *rpc.Content) error {
	if f.DescriptionFile == "" {
		return nil
	}
	if content.Description != nil {
		return crumb.Errorf(crumb.Invalid, "give --description or --description-file, not both")
	}
	text, err := ReadText(f.DescriptionFile)
	if err == nil && strings.TrimSpace(text) == "" {
		return crumb.Errorf(crumb.Invalid, "the description file is empty, so nothing was changed").WithHint(`to have no description, give --description ""`)
	}
	content.Description = &text
	return err
}

// Create is the arguments of create.
type Create struct {
	Heading *string `arg:"" optional:"" name:"title" help:"The title."`
	rpc.CreateParams
	File descriptionFile `embed:""`
}

// Fill completes the params from the other arguments.
func (c *Create) Fill() error {
	if c.Heading != nil && c.Title != nil {
		return crumb.Errorf(crumb.Invalid, "the title is given twice, as an argument and with --title")
	}
	c.Title = cmp.Or(c.Heading, c.Title)
	return c.File.fill(&c.Content)
}

// Update is the arguments of update.
type Update struct {
	rpc.UpdateParams
	File descriptionFile `embed:""`
}

// Fill completes the params from the other arguments.
func (c *Update) Fill() (err error) {
	if c.AppendNotes != nil && *c.AppendNotes == "-" {
		*c.AppendNotes, err = ReadText("-")
	}
	return cmp.Or(err, c.File.fill(&c.Content))
}

// GateFlags are the flags of a command that may run gates.
type GateFlags struct {
	Timeout crumb.Duration `env:"CRUMBS_VERIFY_TIMEOUT" placeholder:"D" help:"End a gate, and all that it started, after this long; the default is 10m."`
}
