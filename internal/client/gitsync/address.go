package gitsync

import (
	"net/url"
	"path/filepath"
	"strings"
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
