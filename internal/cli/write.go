package cli

import (
	"cmp"
	"context"
	"io"
	"os"
	"strings"
	"unicode/utf8"

	"github.com/crumbs-tracker/crumbs/internal/codec"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
	"github.com/crumbs-tracker/crumbs/pkg/rpc"
)

// changeOne runs a write that returns one issue, and prints it after the verb.
func changeOne[P any](ctx context.Context, a *app, method rpc.Method[P, crumb.View], params *P, verb string) error {
	return call(ctx, a, method, params, a.out.ListFields(), func(v crumb.View) { a.out.Changed(verb, v) })
}

// changeAll is changeOne for a write that takes several ids.
func changeAll[P any](ctx context.Context, a *app, method rpc.Method[P, rpc.OneOrMany[crumb.View]], params *P, verb string) error {
	return call(ctx, a, method, params, a.out.ListFields(), func(views rpc.OneOrMany[crumb.View]) { a.out.Changed(verb, views...) })
}

// readText reads the file at path, or standard input for "-".
func readText(path string) (string, error) {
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
	// The line ending that a file or echo adds is not part of the text.
	return strings.TrimRight(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(data)), "\n"), nil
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
	text, err := readText(f.DescriptionFile)
	content.Description = &text
	return err
}

type createCmd struct {
	Heading *string `arg:"" optional:"" name:"title" help:"The title."`
	rpc.CreateParams
	File descriptionFile `embed:""`
}

func (c *createCmd) run(ctx context.Context, a *app) error {
	if c.Heading != nil && c.Title != nil {
		return crumb.Errorf(crumb.Invalid, "the title is given twice, as an argument and with --title")
	}
	c.Title = cmp.Or(c.Heading, c.Title)
	if err := c.File.fill(&c.Content); err != nil {
		return err
	}
	return changeOne(ctx, a, rpc.Create, &c.CreateParams, "Created")
}

type updateCmd struct {
	rpc.UpdateParams
	File descriptionFile `embed:""`
}

func (c *updateCmd) run(ctx context.Context, a *app) error {
	if err := c.File.fill(&c.Content); err != nil {
		return err
	}
	return changeAll(ctx, a, rpc.Update, &c.UpdateParams, "Updated")
}

type reopenCmd struct{ rpc.IssuesParams }

func (c *reopenCmd) run(ctx context.Context, a *app) error {
	return changeAll(ctx, a, rpc.Reopen, &c.IssuesParams, "Reopened")
}

type deleteCmd struct{ rpc.IssuesParams }

func (c *deleteCmd) run(ctx context.Context, a *app) error {
	return changeAll(ctx, a, rpc.Delete, &c.IssuesParams, "Deleted")
}
