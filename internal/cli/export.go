package cli

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"github.com/google/renameio/v2"

	"github.com/crumbs-tracker/crumbs/internal/codec"
	"github.com/crumbs-tracker/crumbs/pkg/rpc"
)

type exportCmd struct {
	rpc.ExportParams
	Output string `short:"o" placeholder:"FILE" help:"Replace FILE with the export once it is whole, in place of printing it."`
}

func (c *exportCmd) run(ctx context.Context, a *app) error {
	if c.Output == "" || c.Output == "-" {
		return call(ctx, a, rpc.Export, &c.ExportParams, nil, func(records []codec.Raw) {
			for _, record := range records {
				a.out.JSON(rpc.JSON{record})
			}
		})
	}
	records, err := rpc.Export.Call(ctx, a.client(), &c.ExportParams)
	if err != nil {
		return err
	}
	var lines []byte
	for _, record := range records {
		lines = append(append(lines, record...), '\n')
	}
	if err := replaceFile(c.Output, lines); err != nil {
		return fmt.Errorf("cannot write %s: %w", c.Output, err)
	}
	return a.print(struct {
		File   string `json:"file"`
		Issues int    `json:"issues"`
	}{c.Output, len(records)}, func() { a.out.Done("Exported "+amount(len(records), "issue", "issues")+" to", c.Output) })
}

// replaceFile writes through a symlink and into a device, where a rename would replace them.
func replaceFile(path string, data []byte) error {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return os.WriteFile(path, data, 0o666)
	}
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	return renameio.WriteFile(path, data, 0o666, renameio.WithTempDir(filepath.Dir(path)))
}
