// Package build names the build that is running.
package build

import "runtime/debug"

// version is set by the linker; see the Makefile.
var version string

// Version is the release, or else the commit that the program was built from.
// cr uses a daemon only if their versions are equal.
func Version() string {
	if version != "" {
		return version
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" && info.Main.Version != "(devel)" {
		return info.Main.Version
	}
	return "dev"
}
