package gitsync

import (
	"context"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"github.com/crumbs-tracker/crumbs/pkg/crumb"
)

// address is where a remote is, less any user name and password.
type address struct {
	Protocol string `json:"protocol,omitempty"`
	Host     string `json:"host,omitempty"`
	Port     string `json:"port,omitempty"`
	Path     string `json:"path"`
}

// parseAddress reads the forms in git-fetch(1), under "GIT URLS".
func parseAddress(text string) address {
	var a address
	host, path, hasColon := strings.Cut(text, ":")
	u, err := url.Parse(text)
	switch {
	case err == nil && u.Scheme == "file":
		return address{Path: filepath.Clean(u.Path)}
	case err == nil && strings.HasPrefix(path, "//"):
		a = address{u.Scheme, u.Hostname(), u.Port(), u.Path}
	case hasColon && !strings.Contains(host, "/"):
		a = address{Protocol: "ssh", Host: host[strings.LastIndexByte(host, '@')+1:], Path: path}
	default:
		return address{Path: filepath.Clean(text)}
	}
	a.Host, a.Path = strings.ToLower(a.Host), strings.TrimSuffix(strings.Trim(a.Path, "/"), ".git")
	return a
}

// same reports whether two addresses differ in no more than their protocol, and the port that goes with it.
func (a address) same(b address) bool {
	return a.Host == b.Host && a.Path == b.Path && (a.Protocol != b.Protocol || a.Port == b.Port)
}

func (a address) String() string {
	switch {
	case a.Host == "":
		return a.Path
	case a.Port != "":
		return a.Host + ":" + a.Port + "/" + a.Path
	}
	return a.Host + "/" + a.Path
}

// addresses returns where git fetches from a remote or, with "--push", all the places that it pushes to.
func (c *clone) addresses(ctx context.Context, remote string, flags ...string) (all []address, err error) {
	if err := checkName(c.ws, "remote", remote); err != nil {
		return nil, err
	}
	urls := c.settings["remote."+remote+".url"]
	// Git is started only where its rules for rewriting and pushing come into it.
	if c.settings["remote."+remote+".pushurl"] != nil || len(c.settings.Names("url", "insteadof"))+len(c.settings.Names("url", "pushinsteadof")) > 0 {
		list, err := c.git.Run(ctx, nil, slices.Concat([]string{"remote", "get-url", "--all"}, flags, []string{remote})...)
		if err != nil {
			return nil, err
		}
		urls = strings.Split(strings.TrimSuffix(list, "\n"), "\n")
	}
	for _, url := range urls {
		all = append(all, parseAddress(url))
	}
	return all, nil
}

func (c *clone) addressOf(ctx context.Context, remote string) (address, error) {
	all, err := c.addresses(ctx, remote)
	if err != nil {
		return address{}, err
	}
	return all[0], nil
}

// checkPushAddress refuses a remote that would send the issues to another place than they come from.
func (c *clone) checkPushAddress(ctx context.Context) error {
	if c.remote == "" {
		return nil
	}
	all, err := c.addresses(ctx, c.remote, "--push")
	if i := slices.IndexFunc(all, func(a address) bool { return !a.same(c.address) }); i >= 0 {
		return crumb.Errorf(crumb.Refused, "cannot sync with %s: it fetches from %s, but pushes to %s", c.remote, c.address, all[i]).
			WithHint("add a remote that has one address, and choose it with: cr sync --remote NAME")
	}
	return err
}
