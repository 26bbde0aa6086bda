package client

import (
	"os/exec"

	"github.com/crumbs-tracker/crumbs/pkg/crumb"
)

// BoardOptions are the flags of cr board, which it hands on to crumbsd.
type BoardOptions struct {
	Port     uint16 `placeholder:"N" help:"Listen on this port of 127.0.0.1. Without it, on the one that this clone last used."`
	ReadOnly bool   `help:"Refuse every change."`
	NoOpen   bool   `help:"Only print the address."`
}

// BoardProgram returns the path of the program that serves the board.
func (c *Client) BoardProgram() (string, error) {
	if _, err := c.Workspace(); err != nil {
		return "", err
	}
	path, err := exec.LookPath(daemonProgram())
	if err != nil {
		return "", crumb.Errorf(crumb.Failure, "cannot serve the board: %v", err).WithHint("install crumbsd beside cr, or on the PATH")
	}
	return path, nil
}
